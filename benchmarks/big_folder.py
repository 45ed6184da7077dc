"""A data folder with years of play in it, written through the real store."""

import random
from pathlib import Path

from msgspec.structs import replace

from game_core import CONNECT4, Game
from net.private_files import make_folder
from net.server.folder import DATABASE_NAME
from net.server.keyring import hash_token
from net.storage import GameRecord, PlayerRecord, Seat, Store, new_id, writes

_REGULARS_ID = "regular"
REGULARS_TOKEN = f"{_REGULARS_ID}-who is in a tenth of all games"
_PLAYERS = 100_000
_RATED_GAMES = 200_000
_BATCH = 10_000


async def fill(folder: Path, finished: int, live: int) -> None:
    make_folder(folder)
    store = await Store.open(folder / DATABASE_NAME)
    dice = random.Random(7)
    games = [_random_game(dice) for _ in range(1000)]
    players = [PlayerRecord(new_id(), f"player {n}", is_registered=True) for n in range(_PLAYERS)]
    players[0] = replace(players[0], id=_REGULARS_ID)
    token = writes.add_token(hash_token(REGULARS_TOKEN), players[0])
    await store.commit(statements=[*map(writes.put_player, players), token])

    def record(number: int, game: Game, first: PlayerRecord) -> GameRecord:
        return GameRecord(
            id=new_id(),
            code=str(number),
            game=game,
            control=None,
            clock=None,
            x=Seat.of(first),
            o=Seat.of(players[1 + number % (_PLAYERS - 1)]),
            created_at=number,
            ended_at=number if game.outcome else None,
        )

    for start in range(0, finished, _BATCH):
        batch = [
            record(n, dice.choice(games), players[0] if n % 10 == 0 else dice.choice(players))
            for n in range(start, min(start + _BATCH, finished))
        ]
        await store.commit(changed=batch, ended=batch if start < _RATED_GAMES else ())
    long_games = [game for game in games if game.ply > 20]
    playing = [
        (record(n, Game.new(CONNECT4), players[-1 - n]), dice.choice(long_games))
        for n in range(live)
    ]
    await store.commit(changed=[started for started, _ in playing])
    for ply in range(12, 21):
        await store.commit(moved=[replace(started, game=game.at(ply)) for started, game in playing])
    await store.close()


def _random_game(dice: random.Random) -> Game:
    game = Game.new(CONNECT4)
    while game.outcome is None:
        game = game.drop(dice.choice(game.legal_columns))
    return game
