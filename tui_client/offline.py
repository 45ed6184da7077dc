"""The server for games that need nobody else: against the computer, or at one keyboard.

It takes a free port, and a folder that no other running client has. Its identities are apart from
the player's own, so an unfinished game here never ties up their name on another server.
"""

from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from net.client import Address, Client, ConnectFailed, Event, Identity
from net.folders import user_folder
from net.private_files import make_folder

OFFLINE = Address("offline", 0)
"""Stands for the offline server wherever an address is asked for: its real port varies."""
_SECOND_PLAYER = "friend"


class OfflineServer:
    address: Address
    """Where any further client can connect."""
    client: Client
    """The player's."""
    second_client: Client
    """For the other chair, when two people share the keyboard."""

    def __init__(self) -> None:
        self._cleanup = AsyncExitStack()

    @staticmethod
    def has_been_used() -> bool:
        return _root().exists()

    @staticmethod
    def has_games_to_resume() -> bool:
        if not OfflineServer.has_been_used():
            return False
        identity = Identity.claim(_root())
        identity.release()
        return bool(identity.servers_with_live_games)

    @staticmethod
    async def start(
        name: str, labels: Sequence[str], hear: Callable[[Client, Event], None]
    ) -> "OfflineServer":
        """It prefers the folder that has an unfinished game with one of `labels`."""
        offline = OfflineServer()
        try:
            await offline._start(name, labels, hear)
        except BaseException:
            await offline.stop()
            raise
        return offline

    async def stop(self) -> None:
        await self._cleanup.aclose()

    async def _start(
        self, name: str, labels: Sequence[str], hear: Callable[[Client, Event], None]
    ) -> None:
        from net.server import Server, Settings, StartupError

        identity = Identity.claim(_root(), labels=labels, or_any=True)
        self._cleanup.callback(identity.release)
        assert identity.folder is not None
        try:
            server = await Server.start(Settings(port=0, data=identity.folder / "server"))
        except StartupError as error:
            raise ConnectFailed(str(error)) from None
        self._cleanup.push_async_callback(server.stop)
        self.address = server.local_address
        make_folder(second_folder := identity.folder / "second")
        new_client = partial(Client, self.address, patience_seconds=None, filed_as=OFFLINE.host)
        self.second_client = new_client(name=_SECOND_PLAYER, identity=Identity(second_folder))
        self.client = new_client(name=name, identity=identity)
        self.client.on_event = partial(hear, self.client)
        for client in (self.second_client, self.client):
            await self._cleanup.enter_async_context(client)


def _root() -> Path:
    return user_folder("offline")
