"""Stored, then told: no line leaves the server before the changes ahead of it are on disk.

Changes that arrive together share a commit. If it fails, their rooms are put back, and
every line that spoke of those rooms is withdrawn or replaced.
"""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Final

from net.protocol.codec import encode, with_id
from net.protocol.errors import Reason, Refused
from net.protocol.messages import Error
from net.protocol.requests import Request
from net.server.connection import Wire
from net.server.outbox import Fallback, Letter, Outbox, Subject
from net.server.room import Room
from net.server.tally import Tally
from net.server.uptime import Uptime
from net.storage import GameRecord, Statement, StorageError, Store, writes

log = logging.getLogger("inarow")

_GATHERING_SECONDS = 0.003
_GATHERING_SECONDS_PER_ROOM = 0.00003
_PROBE_SECONDS = 0.5
_HUNG_COMMIT_MS = 1000
_MOST_WAITING_LINES = 4096
_FEWEST_BUSY_ROOMS = 8
ANY_ROOM: Final = "any room"


def storage_failed() -> Refused:
    return Refused(
        Reason.STORAGE_FAILED, "The server cannot store anything just now. Try again shortly."
    )


@dataclass(slots=True)
class _Batch:
    moves: int = 0
    before: dict[Room, GameRecord | None] = field(default_factory=dict)
    beyond_moves: set[Room] = field(default_factory=set)
    statements: list[Statement] = field(default_factory=list)
    lines: list[Letter] = field(default_factory=list)
    callbacks: list[Callable[[bool], object]] = field(default_factory=list)
    undos: list[tuple[Room, Callable[[], object]]] = field(default_factory=list)

    @property
    def gathering_seconds(self) -> float:
        """Time spent on the batch's own rooms is not waiting, so each of them adds to it."""
        return _GATHERING_SECONDS + len(self.before) * _GATHERING_SECONDS_PER_ROOM


class Journal:
    restore: Callable[[Room, GameRecord | None], None]
    """Puts a room back to its stored record, or to never having existed."""

    def __init__(self, store: Store, uptime: Uptime, tally: Tally) -> None:
        self.may_postpone_replies = True
        self._outbox = Outbox()
        self._tally = tally
        self._store = store
        self._uptime = uptime
        self._batch = _Batch()
        self._committing = _Batch()
        self._has_work = asyncio.Event()
        self._probe: asyncio.TimerHandle | None = None
        self._committer = asyncio.create_task(self._commit_for_ever())

    @property
    def is_failing(self) -> bool:
        return self._probe is not None or self._uptime.stalled_ms > _HUNG_COMMIT_MS

    @property
    def is_crowded(self) -> bool:
        """Whether so many lines are waiting that those who ask for more should wait too."""
        return len(self._batch.lines) > _MOST_WAITING_LINES

    def is_unstored(self, room: Room) -> bool:
        return room in self._batch.before or room in self._committing.before

    def note_move(self, room: Room) -> None:
        """Call before a move. Its lines must follow."""
        self._batch.moves += 1
        self._batch.before.setdefault(room, room.record)

    def note_change(self, room: Room, *, is_new: bool = False) -> None:
        """Call before any other change to the room."""
        self._batch.before.setdefault(room, None if is_new else room.record)
        self._batch.beyond_moves.add(room)
        self._has_work.set()

    def post(
        self, to: Wire, line: bytes, subject: Subject = None, fallback: Fallback = None
    ) -> None:
        lines = self._batch.lines
        if not lines:
            self._has_work.set()
        lines.append((to, line, subject, fallback))

    def after(self, callback: Callable[[bool], object]) -> None:
        """Call back once everything so far is in the outbox, saying whether it was stored."""
        self._batch.callbacks.append(callback)
        self._has_work.set()

    def close_after_lines(self, connection: Wire) -> None:
        # Any further line, even an empty one, takes a postponed reply along.
        self.post(connection, b"")
        self.after(lambda _: connection.close())

    def on_rollback(self, room: Room, undo: Callable[[], object]) -> None:
        """Call back if the lines now being posted about that room are withdrawn."""
        self._batch.undos.append((room, undo))
        self._has_work.set()

    async def settled(self) -> bool:
        """Wait for everything so far, and say whether it was stored."""
        stored: asyncio.Future[bool] = asyncio.get_running_loop().create_future()

        def settle(is_stored: bool) -> None:
            if not stored.cancelled():
                stored.set_result(is_stored)

        self.after(settle)
        return await stored

    async def write(self, *statements: Statement) -> None:
        """Return once the statements are on disk. Raises `Refused` if they cannot be."""
        self._batch.statements += statements
        if not await self.settled():
            raise storage_failed()

    async def stop(self) -> None:
        await self.settled()
        self._committer.cancel()
        if self._probe is not None:
            self._probe.cancel()

    async def _commit_for_ever(self) -> None:
        batch = _Batch()
        while True:
            if not self._outbox.postponed:
                await self._has_work.wait()
            await self._gather()
            self._has_work.clear()
            quick_rooms = self._quick_rooms(previous=batch)
            batch, self._batch = self._batch, _Batch()
            self._committing = batch
            is_stored = not (batch.before or batch.statements) or await self._commit(batch)
            self._committing = _Batch()
            if not is_stored:
                self._roll_back(batch)
            self._outbox.send(batch.lines, quick_rooms)
            for callback in batch.callbacks:
                try:
                    callback(is_stored)
                except Exception:
                    log.exception("a step after a commit failed")

    async def _gather(self) -> None:
        """While requests keep coming, let them join: a commit costs as much as ten moves."""
        started, quiet_turns, batch = time.monotonic(), 0, self._batch
        if not (batch.before or batch.statements or self._outbox.postponed):
            return
        while quiet_turns < 2 and time.monotonic() - started < batch.gathering_seconds:
            size = len(batch.lines) + len(batch.callbacks)
            await asyncio.sleep(0)
            quiet_turns = quiet_turns + 1 if len(batch.lines) + len(batch.callbacks) == size else 0

    def _quick_rooms(self, previous: _Batch) -> set[Room]:
        """On a busy server, the rooms that have a move in one commit after another."""
        if not self.may_postpone_replies or len(self._batch.before) < _FEWEST_BUSY_ROOMS:
            return set()
        return previous.before.keys() - self._batch.beyond_moves

    async def _commit(self, batch: _Batch) -> bool:
        tally, started = self._tally, time.monotonic()
        changed = [room.record for room in batch.beyond_moves]
        self._uptime.set_committing(True)
        ended = [r.record for r in batch.beyond_moves if _has_just_ended(r, batch.before[r])]
        try:
            await self._store.commit(
                moved=[room.record for room in batch.before if room not in batch.beyond_moves],
                changed=changed,
                ended=ended,
                statements=batch.statements,
            )
        except Exception as error:
            self._note_failure(error)
            return False
        finally:
            self._uptime.set_committing(False)
            tally.commits += 1
            tally.commit_seconds += time.monotonic() - started
        tally.moves += batch.moves
        tally.endings.update(r.game.outcome.ending for r in ended if r.game.outcome)
        if self._probe is not None:
            log.warning("storage works again")
            self._probe.cancel()
            self._probe = None
            self._uptime.set_paused("storage", False)
        return True

    def _note_failure(self, error: Exception) -> None:
        if self._probe is None:
            is_our_bug = not isinstance(error, StorageError)
            log.error("storage failed, so play is paused: %s", error, exc_info=is_our_bug)
            self._uptime.set_paused("storage", True)
        else:
            self._probe.cancel()
        self._probe = asyncio.get_running_loop().call_later(_PROBE_SECONDS, self._try_a_write)

    def _try_a_write(self) -> None:
        self._batch.statements.append(writes.probe())
        self._has_work.set()

    def _roll_back(self, batch: _Batch) -> None:
        # Whatever came in during the commit may have been built on it, and falls with it.
        later, self._batch = self._batch, _Batch()
        before = later.before | batch.before
        batch.callbacks += later.callbacks
        for room, record in before.items():
            self.restore(room, record)
        for room, undo in reversed(batch.undos + later.undos):
            if room in before:
                undo()
        lines, batch.lines = batch.lines + later.lines, []
        for connection, line, subject, fallback in lines:
            if subject == ANY_ROOM or subject in before:
                if fallback is None:
                    continue
                if isinstance(fallback, Request):
                    line = with_id(encode(Error.of(storage_failed())), fallback.id)
                else:
                    line = fallback()
            batch.lines.append((connection, line, None, None))


def _has_just_ended(room: Room, before: GameRecord | None) -> bool:
    return room.record.game.outcome is not None and (before is None or before.game.outcome is None)
