"""Our end of `host`: Python bots, Kaggle agents and the computer."""

import sys

import msgspec

from game_core import Game, Mark, Rules
from net.bots.adapters import host
from net.bots.adapters.base import Adapter, legal_cell
from net.bots.entrants import Entrant, Kind
from net.bots.process import Fault

_REPLIES = msgspec.json.Decoder(host.Reply)


class Hosted(Adapter):
    @staticmethod
    def command(entrant: Entrant) -> list[str]:
        target = str(entrant.level or entrant.main)
        return [sys.executable, "-P", "-m", host.__name__, entrant.kind, target]

    async def start_game(self, rules: Rules, mark: Mark, seed: int) -> None:
        await self._ask(host.Load(seed))

    async def choose(self, game: Game, seconds: float, bank_seconds: float) -> int:
        number = await self._ask(host.Choose(game, seconds, bank_seconds))
        answer = f"returned {number}"
        if self.entrant.kind is Kind.KAGGLE:
            return legal_cell(game, number + 1, is_column=True, answer=answer)
        # A cell in the top row is legal only when its column would land there, so the two agree.
        is_column = game.rules.gravity and number <= game.rules.columns
        return legal_cell(game, number, is_column=is_column, answer=answer)

    async def _ask(self, request: host.Load | host.Choose) -> int:
        self.process.send(msgspec.json.encode(request) + b"\n")
        while True:
            line = await self.process.read_line()
            try:
                reply = _REPLIES.decode(line)
                break
            except (ValueError, RecursionError):
                # A wrapping command may have things to say.
                self.process.on_output(line + b"\n")
        if reply.fault:
            raise Fault(reply.fault, reply.detail)
        if reply.note:
            self.notes[reply.note] = None
        return reply.number
