import random

import pytest
from msgspec.structs import replace

from game_core import GOMOKU, Ending, Game, Outcome
from net.storage import GameRecord, PlayerRecord, Seat, StorageError, Store, change_log, new_id


def new_game():
    x = Seat.of(PlayerRecord(new_id(), "ada"))
    game = Game.new(GOMOKU)
    return GameRecord(id=new_id(), code="1", game=game, control=None, clock=None, x=x, created_at=0)


@pytest.mark.parametrize("seed", range(5))
async def test_reopening_gives_the_last_committed_state_of_every_game(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(change_log, "_CHANGES_KEPT", 20)
    monkeypatch.setattr(change_log, "_CHANGES_PER_TRIM", 5)
    dice, stored = random.Random(seed), {}
    store = await Store.open(tmp_path / "games")
    for _ in range(400):
        live = [record for record in stored.values() if record.game.outcome is None]
        moved, changed = [], [new_game()] * (dice.random() < 0.2)
        for record in dice.sample(live, min(len(live), dice.randint(0, 4))):
            if (chance := dice.random()) < 0.8:
                moved.append(replace(record, game=record.game.play(record.game.legal_moves[0])))
            elif chance < 0.93:
                changed.append(replace(record, o=Seat.of(PlayerRecord(new_id(), "bob"))))
            else:
                changed.append(replace(record, game=record.game.end(Outcome(Ending.EXPIRED))))
        if dice.random() < 0.1:
            with pytest.raises(StorageError):
                await store.commit(moved=moved, changed=changed, statements=[("NONSENSE", ())])
        else:
            await store.commit(moved=moved, changed=changed)
            stored.update((record.id, record) for record in moved + changed)
        assert (await store._database.fetch("SELECT count(*) FROM changes"))[0][0] < 30
        if dice.random() < 0.02:
            await store.close()
            store = await Store.open(tmp_path / "games")
            assert {key: (await store.games_with_id(key))[0] for key in stored} == stored
    await store.close()
