import pytest
from msgspec.structs import replace

from game_core import CONNECT4, GOMOKU, TICTACTOE, Ending, Game, Mark, Outcome, Rules
from tui_client import preferences
from tui_client.glyphs import ASCII, UNICODE, Look
from tui_client.theme import DARK, THEMES
from tui_client.widgets.board import Board
from tui_client.widgets.board_layout import fit

BOARDS = [TICTACTOE, CONNECT4, GOMOKU, Rules(32, 32, 5, True), Rules(1, 32, 2, False)]
LOOKS = [Look(UNICODE, 256), Look(UNICODE, 16), Look(UNICODE, 1), Look(ASCII, 256)]


def drawn(game, size, look, cursor=None):
    layout = fit(game.rules, *size, cursor or 1, is_rich=look.is_rich)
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


@pytest.mark.parametrize("rules", [TICTACTOE, CONNECT4, GOMOKU], ids=str)
@pytest.mark.parametrize("size", [(24, 12), (52, 21), (116, 45)], ids=str)
@pytest.mark.parametrize("look", LOOKS[1:], ids=["16 colours", "no colour", "ascii"])
def test_every_state_of_a_cell_has_its_own_characters_without_colour(rules, size, look):
    cell, beside = rules.cells, rules.cells - 1
    layout = fit(rules, *size, cell, is_rich=False)
    blank = Game.new(rules)

    def with_piece(mark, **changes):
        return replace(blank, board=blank.board[:-1] + mark, **changes)

    boards = [
        Board(blank, layout, look),
        Board(blank, layout, look, cursor=cell),
        Board(blank, layout, look, cursor=beside),
        Board(blank, layout, look, hint=cell),
        Board(with_piece("X"), layout, look),
        Board(with_piece("O"), layout, look),
        Board(with_piece("X", trail=chr(cell)), layout, look),
        Board(with_piece("X", outcome=Outcome(Ending.LINE, Mark.X, (cell,))), layout, look),
    ]
    assert len({tuple(board.widget().render(size).text) for board in boards}) == len(boards)


def test_a_falling_disc_is_drawn_where_it_passes_and_not_where_it_lands():
    look = Look(ASCII, 1)
    layout = fit(CONNECT4, 24, 8, 1, is_rich=False)
    board = Board(Game.new(CONNECT4).drop(4), layout, look, falling_row=2)
    assert [b"X" in line for line in board.widget().render((24, 8)).text[1:7]] == [0, 1, 0, 0, 0, 0]


def test_every_theme_that_can_be_chosen_has_every_style():
    assert tuple(THEMES) == preferences.THEMES
    assert len({tuple(entry[0] for entry in theme.palette()) for theme in THEMES.values()}) == 1


def test_a_board_grows_with_the_window():
    sizes = [(24, 12), (52, 21), (116, 45)]
    heights = [fit(CONNECT4, *size, 1, is_rich=True).cell_height for size in sizes]
    assert heights == [1, 3, 7]


def test_sides_cursor_and_last_move_differ_without_colour():
    _, canvas = drawn(Game.new(GOMOKU, [1, 2]), (52, 21), Look(UNICODE, 1), cursor=3)
    assert " X (O)[·] · " in b"".join(canvas.text).decode()
