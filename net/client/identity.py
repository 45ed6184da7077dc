"""Who a client is: its name, its tokens and the games it has to get back to.

One running client holds one identity, so two terminals never take each other's seats.
"""

import itertools
import random
from pathlib import Path
from typing import BinaryIO

import msgspec

from net.folders import user_folder
from net.private_files import make_folder, try_lock, write_whole
from net.protocol.address import Address

_MOODS = "brave calm clever cosy eager gentle jolly keen lucky merry nimble quiet sunny swift witty"
_ANIMALS = "badger crane finch fox gecko hare heron koala lynx newt otter panda robin seal wren yak"


def made_up_name() -> str:
    return f"{random.choice(_MOODS.split())} {random.choice(_ANIMALS.split())}"


class Account(msgspec.Struct):
    """What an identity has on one server."""

    address: Address
    token: str
    live_games: set[str] = msgspec.field(default_factory=set)


class _Saved(msgspec.Struct):
    name: str = msgspec.field(default_factory=made_up_name)
    accounts: dict[str, Account] = msgspec.field(default_factory=dict)


class Identity:
    """`Identity()` lasts as long as the process. `Identity.claim()` is kept on disk."""

    def __init__(self, folder: Path | None = None, lock: BinaryIO | None = None) -> None:
        self.folder = folder
        """This identity's own folder, which no other running client uses."""
        self._lock = lock
        self._saved = _read(folder) if folder else _Saved()

    @staticmethod
    def claim(
        root: Path | None = None, *, name: str | None = None, resume: bool = True
    ) -> "Identity":
        """Lock a saved identity, or make one if all are in use. Raises OSError.

        It prefers one with a live game. Asked for a `name`, it prefers that one, and leaves
        alone the live games of any other. Without `resume` it leaves all live games alone.
        """
        root = root or user_folder("players")
        make_folder(root)
        saved = {folder: _read(folder) for folder in sorted(root.iterdir()) if folder.is_dir()}
        is_busy = {
            folder: any(account.live_games for account in identity.accounts.values())
            for folder, identity in saved.items()
        }
        suitable = sorted(
            (f for f in saved if not is_busy[f] or (resume and name in (None, saved[f].name))),
            key=lambda folder: (saved[folder].name != name, not is_busy[folder]),
        )
        new = (root / str(number) for number in itertools.count(1))
        for folder in itertools.chain(suitable, (f for f in new if f not in saved)):
            make_folder(folder)
            if lock := try_lock(folder / "lock"):
                return Identity(folder, lock)
        raise AssertionError("there is always another number")

    @property
    def name(self) -> str:
        return self._saved.name

    @property
    def servers_with_live_games(self) -> list[Address]:
        return [account.address for account in self._saved.accounts.values() if account.live_games]

    def has_live_games_on(self, server_id: str) -> bool:
        accounts = self._saved.accounts
        return any(accounts[key].live_games for key in accounts if key.endswith(f" {server_id}"))

    def account(self, server_key: str) -> Account | None:
        return self._saved.accounts.get(server_key)

    def remember(self, server_key: str, address: Address, *, name: str, token: str) -> Account:
        account = self._saved.accounts.get(server_key)
        if account is None or account.token != token:
            account = self._saved.accounts[server_key] = Account(address, token)
        account.address = address
        self._saved.name = name
        self.save()
        return account

    def save(self) -> None:
        if self.folder is not None:
            write_whole(self.folder / "identity.json", msgspec.json.encode(self._saved))

    def release(self) -> None:
        if self._lock is not None:
            self._lock.close()


def _read(folder: Path) -> _Saved:
    path = folder / "identity.json"
    try:
        return msgspec.json.decode(path.read_bytes(), type=_Saved)
    except FileNotFoundError:
        return _Saved()
    except msgspec.DecodeError as error:
        raise OSError(f"{path} is damaged ({error}). Mend it, or move it away.") from None
