"""The panels beside the board: the invitation, the players with their clocks, and the chat."""

from collections.abc import Sequence

import urwid

from game_core import Mark
from game_core.game import mark_of_ply
from game_core.notation import move_name
from net.client import RemoteGame
from net.protocol.messages import Chat
from tui_client import wording
from tui_client.glyphs import Look
from tui_client.table import Table
from tui_client.widgets.chrome import Line, panel, spread, text

_LOW_SECONDS = 10
_MOVES_SHOWN = 6


def sidebar(table: Table, look: Look, entry: urwid.Edit | None, height: int) -> urwid.Widget:
    """`entry` is the chat's text field, while the player is typing in it."""
    remote = table.remote
    players = urwid.Pile([_player(remote, mark, look) for mark in Mark])
    panels = [panel(players, "Players", look)]
    if remote.has_started:
        panels.append(panel(_recent_moves(remote), "Moves", look))
    elif remote.code and remote.outcome is None and wording.invitation(table) is None:
        panels.append(panel(_invitation(remote.code, table), "Invite", look, is_active=True))
    chat: urwid.Widget = urwid.Frame(
        _chat_log(list(table.chat)[-height:]),
        footer=entry,
        focus_part="body" if entry is None else "footer",
    )
    chat_panel = panel(chat, "Chat", look, is_active=entry is not None)
    return urwid.Pile([*(("pack", p) for p in panels), chat_panel], focus_item=len(panels))


def _player(remote: RemoteGame, mark: Mark, look: Look) -> urwid.Widget:
    player = remote.players.get(mark)
    has_turn = remote.turn == mark
    left: Line = [("accent", look.glyphs.right_arrow if has_turn else " "), (mark, f" {mark} ")]
    right: Line = []
    if player is None:
        left.append(("quiet", "free seat"))
    else:
        left.append(("strong" if has_turn else "text", player.name))
        if player.registered:
            left.append(("accent", f" {look.glyphs.registered}"))
        if mark == remote.you:
            left.append(("quiet", " (you)"))
        elif not player.connected and remote.outcome is None:
            right.append(("warning", " away"))
    if (seconds := remote.time_left(mark)) is not None:
        style = "badge_bad" if seconds < _LOW_SECONDS else "badge" if has_turn else "quiet"
        right.append((style, f" {wording.clock_face(seconds)} "))
    return spread(left, right)


def _recent_moves(remote: RemoteGame) -> urwid.Widget:
    game = remote.game
    recent = list(enumerate(game.moves, 1))[-_MOVES_SHOWN:]
    spans: Line = [(mark_of_ply(ply), f"{move_name(game.rules, cell)} ") for ply, cell in recent]
    return text(*spans or [("quiet", "None yet")], wrap="clip")


def _invitation(code: str, table: Table) -> urwid.Widget:
    command = wording.join_command(code, table.client.address)
    return text(("quiet", "In another terminal:\n"), ("strong", command))


def _chat_log(chat: Sequence[Chat]) -> urwid.Widget:
    lines = [text((said.mark or "quiet", f"{said.name}: "), ("text", said.text)) for said in chat]
    log = urwid.ListBox(urwid.SimpleFocusListWalker([text(), *lines]))
    log.focus_position = len(lines)
    log.set_focus_valign("bottom")
    return log
