import pytest

from game_core import CONNECT4, GOMOKU, TICTACTOE, Game, Rules
from tui_client.glyphs import ASCII, UNICODE, Look
from tui_client.theme import DARK
from tui_client.widgets.board import Board
from tui_client.widgets.board_layout import fit

BOARDS = [TICTACTOE, CONNECT4, GOMOKU, Rules(32, 32, 5, True), Rules(1, 32, 2, False)]
LOOKS = [Look(UNICODE, True), Look(UNICODE, False), Look(ASCII, True)]


def drawn(game, size, look, cursor=None):
    layout = fit(game.rules, *size, cursor or 1)
    return layout, Board(game, layout, look, cursor).widget().render(size)


@pytest.mark.parametrize("rules", BOARDS, ids=str)
@pytest.mark.parametrize("size", [(24, 12), (52, 21), (116, 45)], ids=str)
def test_a_board_fits_its_space_and_shows_the_cursor_in_known_styles(rules, size):
    game = Game.new(rules, [rules.cells])
    styles = {None, *(entry[0] for entry in DARK.palette())}
    for look in LOOKS:
        layout, canvas = drawn(game, size, look, cursor=rules.cells)
        assert layout.width <= size[0]
        assert layout.height <= size[1]
        assert (layout.columns[-1], layout.rows[-1]) == (rules.columns, rules.rows)
        assert {span[0] for line in canvas.content() for span in line} <= styles


def test_a_board_grows_with_the_window():
    heights = [fit(CONNECT4, *size, 1).cell_height for size in [(24, 12), (52, 21), (116, 45)]]
    assert heights == [1, 3, 7]


def test_sides_cursor_and_last_move_differ_without_colour():
    _, canvas = drawn(Game.new(GOMOKU, [1, 2]), (52, 21), Look(UNICODE, False), cursor=3)
    assert " X (O)[·] · " in b"".join(canvas.text).decode()
