"""Gomocup brains. Each game gets a new process, because many never answer RESTART."""

import re

from game_core import Game, Mark, Rules
from net.bots.adapters.base import Adapter, legal_cell
from net.bots.process import Fault

_UNLIMITED_MS = 2**31 - 1
_SECONDS_TO_EXIT = 1
_READY = re.compile(r"OK\b.*", re.IGNORECASE)
_MOVE = re.compile(r"(SUGGEST\s+)?(-?\d{1,9})\s*,\s*(-?\d{1,9})", re.IGNORECASE)


class Gomocup(Adapter):
    advice = "Some brains need --gomocup-crlf or --gomocup-no-info."

    async def start_game(self, rules: Rules, mark: Mark, seed: int) -> None:
        self._known: tuple[int, ...] = ()
        is_square = rules.columns == rules.rows
        self._send(
            f"START {rules.rows}" if is_square else f"RECTSTART {rules.columns},{rules.rows}"
        )
        await self._expect(_READY, f"refused a {rules.columns}x{rules.rows} board", "UNKNOWN")
        self._inform(timeout_match=0, max_memory=self.limits.memory_mb * 2**20, game_type=1, rule=0)

    async def choose(self, game: Game, seconds: float, bank_seconds: float) -> int:
        rules, moves = game.rules, game.moves
        # Brains think right up to the limit that they are told, and ours is hard.
        self._inform(timeout_turn=int(seconds * 900), time_left=_UNLIMITED_MS)
        if not moves:
            self._send("BEGIN")
        elif moves[:-1] == self._known:
            self._send(f"TURN {_point(rules, moves[-1])}")
        else:
            stones = (
                f"{_point(rules, c)},{1 if game.mark_at(c) is game.turn else 2}" for c in moves
            )
            self._send("BOARD", *stones, "DONE")
        move = await self._expect(_MOVE, "answered ERROR instead of a move")
        if move[1]:
            self._send(f"PLAY {move[2]},{move[3]}")
            move = await self._expect(_MOVE, "answered ERROR to PLAY")
        x, y = int(move[2]), int(move[3])
        is_on_board = 0 <= x < rules.columns and 0 <= y < rules.rows
        cell = rules.cell_at(x + 1, y + 1) if is_on_board else 0
        self._known = (*moves, legal_cell(game, cell, is_column=False, answer=f"answered {x},{y}"))
        return cell

    async def end_game(self) -> bool:
        self._send("END")
        await self.process.wait(_SECONDS_TO_EXIT)
        return False

    def _send(self, *lines: str) -> None:
        ending = "\r\n" if self.limits.gomocup_crlf else "\n"
        self.process.send("".join(line + ending for line in lines).encode())

    def _inform(self, **values: int) -> None:
        if not self.limits.gomocup_no_info:
            self._send(*(f"INFO {key} {value}" for key, value in values.items()))

    async def _expect(
        self, answer: re.Pattern[str], if_refused: str, *refusals: str
    ) -> re.Match[str]:
        while True:
            line = await self.process.read_line()
            text = line.decode("utf-8-sig", "replace")
            if match := answer.fullmatch(text):
                return match
            self.process.on_output(line + b"\n")
            if text.upper().startswith(("ERROR", *refusals)):
                raise Fault(if_refused)


def _point(rules: Rules, cell: int) -> str:
    return f"{rules.column_of(cell) - 1},{rules.row_of(cell) - 1}"
