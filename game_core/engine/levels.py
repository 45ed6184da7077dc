"""The levels of play, and the assessment that shares the strongest one's search."""

from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import Literal, get_args

from msgspec import Struct

from game_core.engine.assessment import Assessment, Verdict
from game_core.engine.budget import Budget, OutOfWork
from game_core.engine.grid import each
from game_core.engine.position import Position
from game_core.engine.search import DECISIVE, Search, promising, safe_moves
from game_core.engine.threats import ThreatSearch
from game_core.errors import GameFinished
from game_core.game import Game

Level = Literal["easy", "medium", "hard"]
LEVELS: tuple[Level, ...] = get_args(Level)

_ROOT_WIDTH = 20
_CLEAR_LEAD = 5
"""A lead worth this many lines that lack one stone is called a likely win."""


class _Style(Struct, frozen=True):
    work: int
    depth: int
    """How many moves ahead it looks, if the work lasts."""
    threats: int
    """The longest run of fours and open threes that it reads."""
    whim: int
    """The most that chance adds to a move's score."""
    gravity_whim: int
    """The same with gravity, where few moves score alike and games would otherwise repeat."""


_STYLES = {
    "medium": _Style(work=300_000, depth=2, threats=0, whim=16, gravity_whim=16),
    "hard": _Style(work=3_000_000, depth=42, threats=12, whim=4, gravity_whim=16),
}
_ANALYST = _Style(work=3_000_000, depth=42, threats=12, whim=0, gravity_whim=0)


def choose_move(
    game: Game, level: Level, *, seed: int, should_stop: Callable[[], bool] = lambda: False
) -> int:
    """The cell that `level` plays. The same game and seed give the same cell, unless stopped.

    `should_stop` is asked every few milliseconds. However soon it says yes, a win in one is taken
    and the opponent's is blocked. Raises `GameFinished`.
    """
    position = _unfinished(game)
    chance = Random(f"{seed} {game.moves}")
    if level == "easy" or _is_forced(position):
        move = _casual_move(position, chance)
    else:
        move, _ = _think(position, _STYLES[level], chance, should_stop)
    return position.grid.cell_of(move)


def assess(game: Game, *, should_stop: Callable[[], bool] = lambda: False) -> Assessment:
    """What `hard` makes of the position, with nothing left to chance. Raises `GameFinished`."""
    position = _unfinished(game)
    move, verdict = _think(position, _ANALYST, Random(0), should_stop)
    return Assessment(position.grid.cell_of(move), verdict)


def _unfinished(game: Game) -> Position:
    if game.outcome is not None:
        raise GameFinished("The game is over.")
    return Position.of(game)


def _is_forced(position: Position) -> bool:
    return bool(position.their_wins & position.playable)


def _casual_move(position: Position, chance: Random) -> int:
    """Win or block if one move does it. Otherwise play anywhere near the action."""
    playable = position.playable
    nearby = position.grid.around(position.mine | position.theirs or position.grid.centre)
    wishes = position.my_wins, position.their_wins, nearby, playable
    return chance.choice(each(next(playable & wish for wish in wishes if playable & wish)))


def _think(
    position: Position, style: _Style, chance: Random, should_stop: Callable[[], bool]
) -> tuple[int, Verdict]:
    playable = position.playable
    if wins := position.my_wins & playable:
        return chance.choice(each(wins)), Verdict.WIN
    safe = safe_moves(position)
    if not safe:
        last_stand = position.their_wins & playable or playable
        return max(each(last_stand), key=position.urgency), Verdict.LOSS

    budget = Budget(style.work, should_stop)
    reads_threats = style.threats > 0 and not position.grid.gravity
    threats = ThreatSearch(budget)
    if reads_threats:
        budget.allow(0.3)
        with suppress(OutOfWork):
            for length in range(1, style.threats + 1):
                if move := threats.winning_move(position, length):
                    return move, Verdict.WIN

    moves = each(promising(position, safe, _ROOT_WIDTH))
    chance.shuffle(moves)
    moves.sort(key=position.urgency, reverse=True)
    if not position.grid.gravity:
        del moves[_ROOT_WIDTH:]
    tried_all = len(moves) == safe.bit_count()
    if reads_threats:
        moves, all_lose = _survivors(position, moves, threats, style.threats, budget)
        if all_lose:
            return moves[0], Verdict.LOSS if tried_all else Verdict.LIKELY_LOSS

    budget.allow(1)
    whim = style.gravity_whim if position.grid.gravity else style.whim
    search = Search(position, {move: chance.randint(0, whim) for move in moves}, budget)
    search.run(style.depth)
    return search.ranking[0], _verdict(position, search, tried_all)


def _survivors(
    position: Position, moves: list[int], threats: ThreatSearch, longest: int, budget: Budget
) -> tuple[list[int], bool]:
    """The moves that allow no forcing win; or, if all do, those that hold out longest and True."""
    budget.allow(0.6)
    lost: set[int] = set()
    with suppress(OutOfWork):
        for length in range(1, longest + 1):
            standing = [move for move in moves if move not in lost]
            for move in standing:
                if threats.winning_move(position.play(move), length):
                    lost.add(move)
            if len(lost) == len(moves):
                return standing, True
    return [move for move in moves if move not in lost], False


def _verdict(position: Position, search: Search, tried_all: bool) -> Verdict:
    is_proof = search.saw_every_move and tried_all
    if is_proof and abs(search.score) > DECISIVE:
        return Verdict.WIN if search.score > 0 else Verdict.LOSS
    if is_proof and search.saw_the_end:
        return Verdict.DRAW
    if abs(search.score) >= _CLEAR_LEAD * position.grid.worth[-2]:
        return Verdict.LIKELY_WIN if search.score > 0 else Verdict.LIKELY_LOSS
    return Verdict.UNCLEAR
