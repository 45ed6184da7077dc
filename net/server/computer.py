"""The server's own player. It thinks in worker processes, and moves through the referee."""

import asyncio
import logging
import os
import secrets
from collections.abc import Callable, Coroutine
from typing import Any

from game_core import TICTACTOE, Game, Mark, Rules
from net import perfect_play
from net.protocol.errors import Reason, Refused
from net.protocol.requests import Level
from net.server.room import Room
from net.server.uptime import Uptime
from net.thinking import think
from net.workers import WorkerFailed, Workers

log = logging.getLogger("inarow")

_MOST_WORKERS = 4
_MOST_SECONDS = 0.7
_FEWEST_SECONDS = 0.005
_MOVES_TO_PLAN_FOR = 20
_RETRY_SECONDS = 1


def check_level(level: Level, rules: Rules) -> None:
    if level == "perfect" and (why_not := perfect_play.why_not_perfect(rules)):
        raise Refused(Reason.LEVEL_UNAVAILABLE, why_not)


class Computer:
    def __init__(self, uptime: Uptime, play: Callable[[Room, Game, Mark], object]) -> None:
        self._uptime = uptime
        self._play = play
        # One core is left for the loop.
        self._size = min(max(1, (os.cpu_count() or 1) - 1), _MOST_WORKERS)
        self._slots = asyncio.Semaphore(self._size)
        self._searchers = Workers(self._size)
        # The solver's table is large, so there is only one.
        self._solver = Workers(1)
        self._is_solver_warm = False
        self._rooms: set[Room] = set()
        self._tasks: set[asyncio.Task[None]] = set()

    def consider(self, room: Room) -> None:
        """Start thinking, if it is the computer's turn in that room."""
        record = room.record
        is_solved = record.computer == "perfect" and record.game.rules != TICTACTOE
        if is_solved and not self._is_solver_warm and record.turn is not None:
            self._is_solver_warm = True
            self._start(self._warm_solver())
        if record.is_computers_turn and room not in self._rooms:
            self._rooms.add(room)
            self._start(self._take_turn(room))

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._searchers.close()
        await self._solver.close()

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _take_turn(self, room: Room) -> None:
        try:
            while room.exists and room.record.is_computers_turn:
                game = room.record.game
                cell = None if self._uptime.is_paused else await self._choose(room, game)
                if cell is None:
                    await asyncio.sleep(_RETRY_SECONDS)
                elif room.exists and room.record.game is game and game.turn is not None:
                    self._play(room, game.play(cell), game.turn)
        finally:
            self._rooms.discard(room)

    async def _choose(self, room: Room, game: Game) -> int | None:
        level, seed = room.record.computer, secrets.randbits(32)
        try:
            if level == "perfect":
                return await self._solver.run(perfect_play.perfect_move, game, seed)
            async with self._slots:
                if room.record.game is not game:
                    return None
                return await self._searchers.run(think, game, level, seed, self._seconds_for(room))
        except (WorkerFailed, OSError) as error:
            log.error("the computer could not move in game %s: %s", room.record.id, error)
            return None

    def _seconds_for(self, room: Room) -> float:
        """Less when many games are waiting, so that each is still answered within a second."""
        seconds = _MOST_SECONDS * min(1, self._size / len(self._rooms))
        clock, mark = room.record.clock, room.record.turn
        if clock is not None and mark is not None:
            left_ms = clock.remaining_ms(mark, now_ms=self._uptime.now_ms())
            share_ms = min(left_ms / _MOVES_TO_PLAN_FOR + clock.increment_ms / 2, left_ms / 3)
            seconds = min(seconds, share_ms / 1000)
        return max(seconds, _FEWEST_SECONDS)

    async def _warm_solver(self) -> None:
        # The first use after an install compiles for seconds. That happens in a worker of its
        # own, while the solver's worker plays the opening from the book.
        compiler = Workers(1)
        try:
            await compiler.run(perfect_play.warm_up)
            await self._solver.run(perfect_play.warm_up)
        except (WorkerFailed, OSError) as error:
            log.error("the solver could not be loaded: %s", error)
        finally:
            await compiler.close()
