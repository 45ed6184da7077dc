"""What has happened at a table since the player was last told, as lines of text."""

from collections.abc import Iterator
from itertools import takewhile

from game_core import Game, Mark
from game_core.game import EMPTY, mark_of_ply
from game_core.notation import column_label, is_numbered, move_name, row_label
from net.protocol.messages import Chat
from tui_client import wording
from tui_client.table import Table


class Narrator:
    def __init__(self, table: Table) -> None:
        self.table = table
        self._ply = 0
        self._last_chat: Chat | None = None
        self._told: dict[str, object] = {}

    def news(self) -> Iterator[str]:
        table, remote = self.table, self.table.remote
        if self._is_new("game", remote.id):
            self._ply = table.game.ply
        if self._is_new("room", (remote.id, remote.has_started)):
            yield from self._introduction()
            if remote.has_started:
                yield from self.board()
        yield from self._moves()
        yield from self._chat()
        if self._is_new("link", bool(trouble := wording.link_trouble(table)), at_first=False):
            yield trouble or "Connected again."
        yield from self._status()
        yield from self._review()
        if table.notice:
            yield f"Error: {table.notice}"
            table.notice = ""

    def board(self) -> Iterator[str]:
        table, shown = self.table, self.table.shown
        if table.is_stepped_back or table.is_replay:
            last = f": {self._move(shown.ply)}" if shown.ply else "."
            yield f"Move {shown.ply} of {table.game.ply}{last}"
        yield from _diagram(shown)
        if table.review and (mistake := table.review.mistakes.get(shown.ply)):
            yield mistake.text

    def _is_new(self, topic: str, state: object, at_first: object = None) -> bool:
        before, self._told[topic] = self._told.get(topic, at_first), state
        return before != state

    def _introduction(self) -> Iterator[str]:
        table, remote = self.table, self.table.remote
        players = (f"{remote.players[m].name} ({m})" for m in Mark if m in remote.players)
        yield f"{wording.game_title(remote)}: {' against '.join(players)}."
        if score := wording.score(table):
            yield f"Rematch. The score is {score}."
        if remote.you is None and not table.is_replay:
            yield "You are watching."
        elif remote.you is not None and not table.is_two_players:
            yield f"You play {remote.you}."
        if remote.code and table.is_playing and not (remote.has_started or table.is_queued):
            yield f"The code is {remote.code}."
            if invitation := wording.invitation(table):
                yield " ".join(invitation)
            else:
                command = wording.join_command(remote.code, table.client.address)
                yield f"In another terminal: {command}"

    def _moves(self) -> Iterator[str]:
        told, self._ply = self._ply, self.table.game.ply
        yield from map(self._move, range(told + 1, self._ply + 1))
        if self._ply > told and not self.table.is_stepped_back:
            yield from _diagram(self.table.game)

    def _move(self, ply: int) -> str:
        game, mark = self.table.game, mark_of_ply(ply)
        name = self.table.remote.players[mark].name
        return f"{name} ({mark}) plays {move_name(game.rules, game.moves[ply - 1])}."

    def _chat(self) -> Iterator[str]:
        unread = list(takewhile(lambda c: c is not self._last_chat, reversed(self.table.chat)))
        for chat in reversed(unread):
            self._last_chat = chat
            yield f"{chat.name} ({chat.mark or 'watching'}) says: {chat.text}"

    def _status(self) -> Iterator[str]:
        table, remote = self.table, self.table.remote
        status, offer = wording.status(table), wording.offer(table)
        # A countdown is told once, and not each time that its figure changes.
        away = [mark for mark in Mark if remote.grace_left(mark) is not None]
        was_offered = self._told.get("offer")
        if self._is_new("offer", offer) and was_offered and not offer and self._is_same_moment():
            yield "The offer is off."
        self._told["moment"] = self._moment()
        if self._is_new("status", (self._moment(), status.text, offer, away)):
            yield " ".join(filter(None, (f"{status.text}.", status.detail, self._clocks())))
        if remote.outcome and table.score and self._is_new("ended", remote.id):
            yield f"The score is {wording.score(table)}."

    def _moment(self) -> object:
        return self.table.remote.id, self.table.game

    def _is_same_moment(self) -> bool:
        return self._told.get("moment") == self._moment()

    def _clocks(self) -> str:
        remote = self.table.remote
        if remote.turn is None or remote.time_left(Mark.X) is None:
            return ""
        faces = (f"{mark} {wording.clock_face(remote.time_left(mark) or 0)}" for mark in Mark)
        return f"Time left: {', '.join(faces)}."

    def _review(self) -> Iterator[str]:
        review = self.table.review
        if self._is_new("review", review and (review, review.is_done)) and review:
            if review.is_done:
                yield from (mistake.text for mistake in review.mistakes.values())
            yield review.summary if review.is_done else "Reviewing."


def _diagram(game: Game) -> Iterator[str]:
    rules = game.rules
    if is_numbered(rules) and not rules.gravity:
        # A free cell shows the number that plays it.
        cells = [str(cell) if held == EMPTY else held for cell, held in enumerate(game.board, 1)]
        for start in range(0, rules.cells, rules.columns):
            yield " ".join(cells[start : start + rules.columns])
        return
    columns = [column_label(rules, column) for column in range(1, rules.columns + 1)]
    width = len(columns[-1])
    margin = 0 if rules.gravity else len(str(rules.rows)) + 1

    def line(label: str, cells: list[str]) -> str:
        return label[:margin].rjust(margin) + " ".join(cell.rjust(width) for cell in cells)

    for row, marks in enumerate(str(game).split("\n"), 1):
        yield line(f"{row_label(rules, row)} ", marks.split())
    yield line("", columns)
