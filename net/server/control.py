"""The operator's commands, over a socket in the data folder that only its owner can open."""

import asyncio
import logging
import socket
from contextlib import chdir, suppress
from ipaddress import ip_address
from pathlib import Path
from typing import Literal

import msgspec

from net.protocol.errors import Refused
from net.protocol.messages import Farewell
from net.protocol.text import clean
from net.server.bans import as_network
from net.server.folder import CONTROL_SOCKET_NAME
from net.server.hub import Hub
from net.server.lookalikes import name_keys
from net.server.session import Session
from net.server.status import status_lines
from net.storage import StorageError, writes

log = logging.getLogger("inarow")

_PATIENCE_SECONDS = 30


class ControlError(Exception):
    """The order was not carried out. The message says why."""


class Order(msgspec.Struct):
    verb: Literal["status", "kick", "ban", "unban"]
    target: str = ""


class Answer(msgspec.Struct):
    is_done: bool
    text: str


def send_order(folder: Path, order: Order) -> Answer:
    """What the server that is using `folder` answers. Raises `ControlError`."""
    try:
        with socket.socket(socket.AF_UNIX) as link:
            link.settimeout(_PATIENCE_SECONDS)
            # A socket's path may have only about 100 bytes, so it is named from inside its folder.
            with chdir(folder):
                link.connect(CONTROL_SOCKET_NAME)
            link.sendall(msgspec.json.encode(order) + b"\n")
            return msgspec.json.decode(link.makefile("rb").read(), type=Answer)
    except (FileNotFoundError, ConnectionRefusedError):
        raise ControlError(f"No server is running on {folder}. Name its --data.") from None
    except PermissionError:
        raise ControlError(f"Only the owner of {folder} may do that.") from None
    except (OSError, msgspec.DecodeError) as error:
        raise ControlError(f"The server on {folder} did not answer: {error}.") from None


class Control:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub

    async def serve(self, folder: Path) -> asyncio.Server:
        path = folder / CONTROL_SOCKET_NAME
        path.unlink(missing_ok=True)
        listener = socket.socket(socket.AF_UNIX)
        with chdir(folder):
            listener.bind(CONTROL_SOCKET_NAME)
        # Nobody can connect until it listens, so there is no gap before this.
        path.chmod(0o600)
        return await asyncio.start_unix_server(self._answer, sock=listener)

    async def obey(self, order: Order) -> Answer:
        try:
            return Answer(True, await self._carry_out(order))
        except (ControlError, Refused, StorageError) as error:
            return Answer(False, str(error))

    async def _answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, ValueError, msgspec.DecodeError):
            line = await asyncio.wait_for(reader.readline(), _PATIENCE_SECONDS)
            writer.write(
                msgspec.json.encode(await self.obey(msgspec.json.decode(line, type=Order)))
            )
        writer.close()

    async def _carry_out(self, order: Order) -> str:
        if order.verb == "status":
            return "\n".join(status_lines(self._hub))
        actions = {"kick": self._kick, "ban": self._ban, "unban": self._unban}
        outcome = await actions[order.verb](clean(order.target))
        log.info("by the operator: %s", outcome)
        return outcome

    async def _kick(self, target: str) -> str:
        sessions = self._sessions_of(target)
        if not sessions:
            raise ControlError(f"Nobody is connected as or from {target}.")
        for session in sessions:
            session.dismiss(Farewell.KICKED, "The server's operator has disconnected you.")
        return f"Kicked {_describe(sessions)}."

    async def _ban(self, target: str) -> str:
        hub = self._hub
        if network := as_network(target):
            labels = {str(network): str(network)}
        else:
            players = [s.player for s in self._sessions_of(target) if s.player.can_return]
            if account := await hub.store.account_with_name(name_keys(target)):
                players.append(account.player)
            labels = {player.id: player.name for player in players}
        if not labels:
            raise ControlError(f"No player is called {target}. Ban a guest by address.")
        await hub.journal.write(*(writes.add_ban(*ban) for ban in labels.items()))
        for ban in labels.items():
            hub.bans.add(*ban)
        sessions = self._sessions_of(target)
        for session in sessions:
            session.dismiss_as_banned()
        return f"Banned {target}." + (f" Kicked {_describe(sessions)}." if sessions else "")

    async def _unban(self, target: str) -> str:
        bans = self._hub.bans
        wanted = str(as_network(target) or target).casefold()
        lifted = [key for key, label in bans.labels.items() if wanted in (key, label.casefold())]
        if not lifted:
            raise ControlError(f"{target} is not banned.")
        await self._hub.journal.write(*map(writes.remove_ban, lifted))
        for key in lifted:
            bans.remove(key)
        return f"Unbanned {target}."

    def _sessions_of(self, target: str) -> list[Session]:
        sessions = self._hub.audience.online.values()
        if network := as_network(target):
            return [session for session in sessions if ip_address(session.host) in network]
        wanted = target.casefold()
        return [s for s in sessions if wanted in (s.player.id, s.player.name.casefold())]


def _describe(sessions: list[Session]) -> str:
    return ", ".join(f"{session.player.name} ({session.host})" for session in sessions)
