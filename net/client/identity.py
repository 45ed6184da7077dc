"""Who a client is: its name, its tokens and the games it has to get back to.

One running client holds one identity, so two terminals never take each other's seats.
"""

import itertools
import random
from collections.abc import Iterable, Sequence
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
    is_registered: bool = False
    labels: dict[str, set[str]] = msgspec.field(default_factory=dict)
    """By game id."""

    @property
    def live_games(self) -> set[str]:
        return {game for account in self.accounts.values() for game in account.live_games}

    def rank(
        self, name: str | None, labels: Sequence[str] | None, or_any: bool
    ) -> tuple[int, ...] | None:
        """How well this identity suits a claim: lower is better, and None is not at all."""
        is_renamed = name is not None and name.casefold() != self.name.casefold()
        live = self.live_games
        if is_renamed and (live or self.is_registered):
            return None
        if not live:
            return 1, is_renamed, not self.is_registered
        if labels is None:
            return (0,)
        own = {label for game in live for label in self.labels.get(game, ())}
        matches = ((0, place) for place, label in enumerate(labels) if label in own)
        return next(matches, (0, len(labels)) if or_any else None)


class Identity:
    """`Identity()` lasts as long as the process. `Identity.claim()` is kept on disk."""

    def __init__(self, folder: Path | None = None, lock: BinaryIO | None = None) -> None:
        self.folder = folder
        """This identity's own folder, which no other running client uses."""
        self._lock = lock
        self._saved = _read(folder) if folder else _Saved()

    @staticmethod
    def claim(
        root: Path | None = None,
        *,
        name: str | None = None,
        labels: Sequence[str] | None = None,
        or_any: bool = False,
    ) -> "Identity":
        """Lock a saved identity, or make one if all are in use. Raises OSError.

        It prefers one with a live game. With `labels`, that game must carry one of them, the
        earlier the better, unless `or_any`. It never gives `name` to one that is registered or
        in a game.
        """
        root = root or user_folder("players")
        make_folder(root)
        saved = {folder: _read(folder) for folder in sorted(root.iterdir()) if folder.is_dir()}
        ranks = {f: rank for f in saved if (rank := saved[f].rank(name, labels, or_any))}
        suitable = sorted(ranks, key=ranks.__getitem__)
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
    def is_registered(self) -> bool:
        return self._saved.is_registered

    @property
    def servers(self) -> list[Address]:
        return [account.address for account in self._saved.accounts.values()]

    @property
    def servers_with_live_games(self) -> list[Address]:
        return [account.address for account in self._saved.accounts.values() if account.live_games]

    def has_live_games_on(self, server_id: str) -> bool:
        accounts = self._saved.accounts
        return any(accounts[key].live_games for key in accounts if key.endswith(f" {server_id}"))

    def has_visited(self, server_id: str) -> bool:
        return any(key.endswith(f" {server_id}") for key in self._saved.accounts)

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

    def label(self, game_id: str, labels: Iterable[str]) -> None:
        """Note what a later `claim` may ask for a live game by."""
        saved, live = self._saved, self._saved.live_games
        saved.labels.setdefault(game_id, set()).update(labels)
        saved.labels = {game: known for game, known in saved.labels.items() if game in live}
        self.save()

    def note_registered(self) -> None:
        self._saved.is_registered = True
        self.save()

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
