"""Reviews and hints. The thinking is done in a worker process, so the screen never waits.

Only what perfect play has settled is called exact. Everything else is labelled an estimate.
"""

import asyncio
from collections.abc import Callable
from typing import NamedTuple

from game_core import Game, Mark
from game_core.game import mark_of_ply
from game_core.notation import move_name
from net.workers import Workers

_LONGER_TRIES = 30
"""The solver keeps what it has learnt, so each try of about a second goes on from the last."""
_HINT_TRIES = 3
_OUTLOOKS = {1: "It wins.", 0: "It holds the draw.", -1: "Best play beats it, like every move."}


class Judgement(NamedTuple):
    value: int | None
    """1, 0 or -1 as the side to move wins, draws or loses. None if the search cannot tell."""
    is_exact: bool
    best: int | None = None


class Hint(NamedTuple):
    cell: int
    is_exact: bool
    text: str


class Mistake(NamedTuple):
    ply: int
    """The number of the move, from 1. `better` belongs on the board of `game.at(ply - 1)`."""
    mark: Mark
    played: int
    better: int
    is_exact: bool
    text: str


class Review:
    """`mistakes` fills in from the end of the game, where the answers come soonest."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.mistakes: dict[int, Mistake] = {}
        """By ply, in order."""
        self.is_done = False
        self.task: asyncio.Task[None] | None = None
        self._judged: dict[int, Judgement] = {}

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        return len(self._judged) / (self.game.ply + 1)

    @property
    def has_failed(self) -> bool:
        return self.task is not None and self.task.done() and not self.is_done

    @property
    def is_exact(self) -> bool:
        return all(judgement.is_exact for judgement in self._judged.values())

    @property
    def summary(self) -> str:
        count = len(self.mistakes)
        found = f"{count or 'No'} {'mistake' if count == 1 else 'mistakes'}"
        if not self.is_done:
            doing = (
                f"Reviewing: {self.progress:.0%}" if self.progress < 1 else "Solving the opening"
            )
            return f"{doing}. {found} so far."
        if self.is_exact:
            return f"{found} (exact)."
        last_estimate = max(ply for ply, judged in self._judged.items() if not judged.is_exact)
        if last_estimate + 1 < self.game.ply:
            return f"{found} (an estimate up to move {last_estimate + 1}, then exact)."
        return f"{found} (an estimate)."

    def cancel(self) -> None:
        if self.task is not None:
            self.task.cancel()

    async def run(self, workers: Workers, on_change: Callable[[], None]) -> None:
        plies = range(self.game.ply, -1, -1)
        tries = 1
        for ply in plies:
            await self._take(ply, await workers.run(judge, self.game.at(ply), tries), workers)
            # What is too costly here is costlier still a move earlier, so that is left for later.
            tries = int(self._judged[ply].is_exact)
            on_change()
        if await workers.run(is_solvable, self.game):
            for ply in (ply for ply in plies if not self._judged[ply].is_exact):
                judgement = await workers.run(judge, self.game.at(ply), _LONGER_TRIES)
                await self._take(ply, judgement, workers)
                on_change()
                if not judgement.is_exact:
                    break
        self.is_done = True

    async def _take(self, ply: int, judgement: Judgement, workers: Workers) -> None:
        self._judged[ply] = judgement
        for move in (ply, ply + 1):
            mistake = await self._mistake(move, workers)
            others = {at: found for at, found in self.mistakes.items() if at != move}
            self.mistakes = dict(sorted((others | ({move: mistake} if mistake else {})).items()))

    async def _mistake(self, ply: int, workers: Workers) -> Mistake | None:
        before, after = self._judged.get(ply - 1), self._judged.get(ply)
        if before is None or after is None:
            return None
        # A position that is lost by deep play may well have been lost a move earlier too.
        if before.value is None and after.is_exact:
            return None
        had, has = before.value or 0, -(after.value or 0)
        played = self.game.moves[ply - 1]
        if has >= had or before.best == played:
            return None
        better = before.best or await workers.run(best_move, self.game.at(ply - 1))
        is_exact, mark, rules = (
            before.is_exact and after.is_exact,
            mark_of_ply(ply),
            self.game.rules,
        )
        harm = "threw away a win" if had > 0 else "threw away a draw" if is_exact else "loses"
        text = (
            f"Move {ply}: {mark}'s {move_name(rules, played)} {harm}; "
            f"{move_name(rules, better)} was better{'' if is_exact else ' (an estimate)'}."
        )
        return Mistake(ply, mark, played, better, is_exact, text)


async def hint_for(game: Game, workers: Workers) -> Hint:
    judgement = await workers.run(judge, game, _HINT_TRIES)
    cell = judgement.best or await workers.run(best_move, game)
    name = move_name(game.rules, cell)
    if judgement.is_exact and judgement.value is not None:
        return Hint(cell, True, f"Hint: {name} (exact). {_OUTLOOKS[judgement.value]}")
    return Hint(cell, False, f"Hint: {name} (an estimate).")


# The rest runs in the worker, and only there is the engine imported.


def judge(game: Game, tries: int) -> Judgement:
    from game_core.engine import Verdict, assess
    from net.perfect_play import exact_value

    if game.outcome is not None:
        return Judgement(0 if game.outcome.is_draw else -1, is_solvable(game))
    for _ in range(tries):
        if (value := exact_value(game)) is not None:
            return Judgement(value, True)
    assessment = assess(game)
    proven = {Verdict.WIN: 1, Verdict.DRAW: 0, Verdict.LOSS: -1}
    return Judgement(proven.get(assessment.verdict), False, assessment.cell)


def best_move(game: Game) -> int:
    from net.perfect_play import perfect_move

    return perfect_move(game, seed=0)


def is_solvable(game: Game) -> bool:
    from net.perfect_play import why_not_perfect

    return why_not_perfect(game.rules) is None
