"""A server inside the client, for a player who has none. It keeps a folder of its own."""

from typing import TYPE_CHECKING

from net.client import Client, ConnectFailed, Identity
from net.folders import user_folder
from net.private_files import write_whole
from net.protocol.messages import Pong
from net.protocol.requests import Ping

if TYPE_CHECKING:
    from net.server import Server


class HostedServer:
    def __init__(self, port: int) -> None:
        self._port = port
        self._folder = user_folder("hosted", str(port))
        self._id_file = self._folder / "server-id"
        self._server: Server | None = None

    @property
    def is_running(self) -> bool:
        return self._server is not None

    def holds_games_of(self, identity: Identity) -> bool:
        """False for games on an `inarow-server` that is down: its port must stay free for it."""
        return self._id_file.exists() and identity.has_live_games_on(self._id_file.read_text())

    async def start_and_connect(self, client: Client) -> None:
        from net.server import Server, Settings, StartupError

        try:
            self._server = await Server.start(Settings(port=self._port, data=self._folder))
        except StartupError as error:
            try:
                # Another terminal may have started one at the same moment.
                await client.connect()
            except ConnectFailed:
                raise ConnectFailed(str(error)) from None
        else:
            await client.connect()
            pong = await client.request(Ping(), Pong)
            write_whole(self._id_file, pong.server_id.encode())

    async def stop(self) -> None:
        if self._server is not None:
            await self._server.stop()
