"""A finished game between two bots: the protocol's `game` message, with a few fields more."""

from collections import defaultdict
from collections.abc import Iterable

import msgspec

from game_core import Mark
from net.bots.elo import Pair
from net.protocol.messages import GameView


class Record(GameView, frozen=True, kw_only=True, tag="game"):
    """Everything in it is fit to publish."""

    round: int
    """Two bots play one opening a round, once from each side."""
    digests: dict[Mark, str]
    """Of each bot's files."""
    forfeit: str | None = None
    """What the loser did wrong. To the server, a forfeit is a resignation."""

    def name(self, mark: Mark) -> str:
        return self.players[mark].name

    def mark_of(self, name: str) -> Mark:
        return Mark.X if self.name(Mark.X) == name else Mark.O

    def points(self, mark: Mark) -> float:
        return float(self.winner == mark) if self.winner else 0.5


def as_lines(records: Iterable[Record]) -> bytes:
    return msgspec.json.Encoder().encode_lines(records)


def pairs_of(name: str, records: Iterable[Record]) -> list[Pair]:
    """That bot's games against one opponent, round by round."""
    rounds: defaultdict[int, list[Record]] = defaultdict(list)
    for record in records:
        rounds[record.round].append(record)
    return [
        Pair(
            sum(game.points(game.mark_of(name)) for game in games),
            len(games),
            frozenset((game.mark_of(name), *game.moves) for game in games),
        )
        for games in rounds.values()
    ]
