"""A server inside the client, for a player who has none. It keeps a folder of its own."""

import asyncio
from collections.abc import Collection
from typing import TYPE_CHECKING

import msgspec

from net.client import Address, ConnectFailed, Identity
from net.folders import user_folder
from net.private_files import try_lock, write_whole

if TYPE_CHECKING:
    from net.server import Server


class _LastRun(msgspec.Struct):
    server_id: str
    address: Address
    advertise: str | None


class HostedServer:
    """Public and private games are kept apart, so each comes back as it was."""

    def __init__(self, port: int, *, public: bool = False, advertise: str | None = None) -> None:
        self._port = port
        self._public = public
        self._advertise = advertise
        self._folder = user_folder("hosted", f"{port}-public" if public else str(port))
        self._last_run_file = self._folder / "last-run.json"
        self._server: Server | None = None

    @staticmethod
    def with_games_of(identity: Identity, port: int) -> "HostedServer | None":
        """None for games on an `inarow-server` that is down: its port must stay free for it."""
        for public in (True, False):
            last = HostedServer(port, public=public)._last_run()
            if last is not None and identity.has_live_games_on(last.server_id):
                return HostedServer(port, public=public, advertise=last.advertise)
        return None

    @staticmethod
    def with_records_of(identity: Identity, port: int) -> "HostedServer | None":
        """Never a public one: looking up old games must not open the machine to the network."""
        server = HostedServer(port)
        last = server._last_run()
        return server if last is not None and identity.has_visited(last.server_id) else None

    @property
    def is_running(self) -> bool:
        return self._server is not None

    def games_without(self, own_ids: Collection[str]) -> int:
        """How many unfinished games and waiting rooms it holds, apart from those."""
        rooms = self._server.hub.rooms.unfinished if self._server else ()
        return sum(room.record.id not in own_ids for room in rooms)

    async def start(self) -> Address:
        """Where to connect. The same server in another window will do. Raises `ConnectFailed`."""
        from net.server import Server, Settings, StartupError

        # macOS lets a public server share its port with one on loopback, so ask first.
        if self._public and await self._is_port_taken():
            return self._address_in_another_window()
        settings = Settings(
            port=self._port, data=self._folder, public=self._public, advertise=self._advertise
        )
        try:
            server = self._server = await Server.start(settings)
        except StartupError as error:
            # Another terminal may have started one at the same moment.
            if not self._public and await self._is_port_taken():
                return Address(port=self._port)
            raise ConnectFailed(str(error)) from None
        run = _LastRun(server.hub.store.server_id, server.local_address, self._advertise)
        write_whole(self._last_run_file, msgspec.json.encode(run))
        return server.local_address

    async def stop(self) -> None:
        if self._server is not None:
            await self._server.stop()

    def _last_run(self) -> _LastRun | None:
        try:
            return msgspec.json.decode(self._last_run_file.read_bytes(), type=_LastRun)
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    def _address_in_another_window(self) -> Address:
        last = self._last_run()
        if last is not None and self._advertise in (None, last.advertise):
            if (lock := try_lock(self._folder / "lock")) is None:
                return last.address
            lock.close()
        raise ConnectFailed(
            f"Port {self._port} is in use by another server. Stop it, choose another port "
            "with -p, or leave out --public to host on that server."
        )

    async def _is_port_taken(self) -> bool:
        try:
            _, writer = await asyncio.open_connection(Address().host, self._port)
        except ConnectionRefusedError:
            return False
        writer.close()
        return True
