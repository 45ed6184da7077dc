"""Ratings, per kind of game. They change in the same transaction as the result that moves them."""

from openskill.models import PlackettLuce

from game_core.notation import rules_name
from net.protocol.messages import Standing
from net.storage.database import Database, Transaction
from net.storage.records import GameRecord

_MODEL = PlackettLuce()
_FIRST_RATING = 1000
_POINTS_PER_UNIT = 30

_STANDINGS = """SELECT name, rating, wins, draws, losses
    FROM ratings JOIN players ON id = player_id WHERE rules = $1"""
_ADD_RESULT = """INSERT INTO ratings VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
    ON CONFLICT (rules, player_id) DO UPDATE SET mu = $3, sigma = $4, rating = $5,
        wins = ratings.wins + $6, draws = ratings.draws + $7, losses = ratings.losses + $8"""


async def rate(transaction: Transaction, record: GameRecord) -> None:
    """Count a game that has just ended, between registered players, if it has a result."""
    outcome = record.game.outcome
    if outcome is None or not (outcome.winner or outcome.is_draw):
        return
    rules, seats = rules_name(record.game.rules), record.seats
    teams = []
    for seat in seats.values():
        sql = "SELECT mu, sigma FROM ratings WHERE rules = $1 AND player_id = $2"
        rows = await transaction.fetch(sql, rules, seat.player_id)
        teams.append([_MODEL.rating(*rows[0]) if rows else _MODEL.rating()])
    ranks: list[float] = [outcome.winner == mark.opponent for mark in seats]
    for (mark, seat), [skill] in zip(seats.items(), _MODEL.rate(teams, ranks=ranks), strict=True):
        # The ordinal is a cautious estimate, so that one lucky game tops no leaderboard.
        rating = round(_FIRST_RATING + _POINTS_PER_UNIT * skill.ordinal())
        tallies = (int(outcome.winner == winner) for winner in (mark, None, mark.opponent))
        await transaction.fetch(
            _ADD_RESULT, rules, seat.player_id, skill.mu, skill.sigma, rating, *tallies
        )


async def leaders(database: Database, rules: str, offset: int, limit: int) -> list[Standing]:
    # The page is cut from the index first, so the rows that it skips cost no look-up of a name.
    rows = await database.fetch(
        f"""{_STANDINGS} AND player_id IN (
            SELECT player_id FROM ratings WHERE rules = $1
            ORDER BY rating DESC, player_id LIMIT $2 OFFSET $3
        ) ORDER BY rating + 0 DESC, player_id""",
        *(rules, limit, offset),
    )
    return [Standing(*row) for row in rows]


async def standing_of(database: Database, rules: str, player_id: str) -> Standing | None:
    rows = await database.fetch(f"{_STANDINGS} AND player_id = $2", rules, player_id)
    return Standing(*rows[0]) if rows else None
