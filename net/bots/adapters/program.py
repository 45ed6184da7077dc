"""Programs in any language: a small part of the line protocol, on standard input and output."""

import msgspec

from game_core import Game, Mark, Rules
from game_core.game import mark_of_ply
from net.bots.adapters.base import Adapter, legal_cell
from net.bots.process import Fault


class _Said(msgspec.Struct):
    type: str = "move"
    cell: int | None = None
    column: int | None = None


class Program(Adapter):
    advice = 'A program prints {"type":"hello"} when it is ready, and flushes each line.'
    _games_started = 0

    async def start_game(self, rules: Rules, mark: Mark, seed: int) -> None:
        self._mark, self._seed = mark, seed % 2**32
        if not self._games_started:
            await self._expect("hello")
        self._games_started += 1

    async def choose(self, game: Game, seconds: float, bank_seconds: float) -> int:
        self._show(game, seconds)
        said = await self._expect("move")
        if said.cell is not None:
            return legal_cell(game, said.cell, is_column=False, answer=f"played cell {said.cell}")
        if said.column is None or not game.rules.gravity:
            raise Fault("sent a move with no cell")
        return legal_cell(game, said.column, is_column=True, answer=f"played column {said.column}")

    def _show(self, game: Game, seconds: float) -> None:
        message = {
            "type": "game",
            "game_id": str(self._games_started),
            "you": self._mark,
            "rules": game.rules,
            "moves": [{"mark": mark_of_ply(n), "cell": c} for n, c in enumerate(game.moves, 1)],
            "ply": game.ply,
            "board": game.board,
            "turn": game.turn,
            "time_left": {self._mark: seconds},
            "is_finished": False,
            "seed": self._seed,
        }
        self.process.send(msgspec.json.encode(message) + b"\n")

    async def _expect(self, wanted: str) -> _Said:
        while True:
            line = await self.process.read_line()
            text = line.decode("utf-8-sig", "replace")
            if not text.startswith("{"):
                if wanted == "move":
                    advice = "Standard output is for moves. Print anything else to standard error."
                    raise Fault("sent a line that is no JSON object", f"{text[:200]}\n{advice}")
                # A launcher or a wrapping command may have things to say first.
                self.process.on_output(line + b"\n")
                continue
            try:
                said = msgspec.json.decode(text, type=_Said)
            except (ValueError, RecursionError) as error:
                raise Fault("sent a bad line", f"{text[:200]}\n{error}") from None
            if said.type != wanted:
                raise Fault(f"sent something other than `{wanted}`", text[:200])
            return said
