"""Every key. This one table drives dispatch, the footer and the help screen."""

from dataclasses import dataclass
from enum import Enum, auto


class Context(Enum):
    """Where a key applies. The value heads its part of the help."""

    GAME = "In a game"
    MENU = "In a menu"
    TYPING = "While typing"
    QUESTION = "When asked"
    HELP = "In the help"


class Command(Enum):
    UP = auto()
    DOWN = auto()
    LEFT = auto()
    RIGHT = auto()
    ACCEPT = auto()
    BACK = auto()
    PLAY_DIGIT = auto()
    CHAT = auto()
    RESIGN = auto()
    HELP = auto()
    QUIT = auto()


@dataclass(frozen=True)
class Binding:
    """Keys go by urwid's names. `hint` is for the footer."""

    context: Context
    label: str
    keys: dict[str, Command]
    hint: str
    help: str


def _all(command: Command, *keys: str) -> dict[str, Command]:
    return dict.fromkeys(keys, command)


_UP_DOWN = _all(Command.UP, "up", "k") | _all(Command.DOWN, "down", "j")
_ARROWS = _UP_DOWN | _all(Command.LEFT, "left", "h") | _all(Command.RIGHT, "right", "l")
_DIGITS = _all(Command.PLAY_DIGIT, *"1234567890")
_ENTER = _all(Command.ACCEPT, "enter", " ")
_ESCAPE = _all(Command.BACK, "esc")
_HELP = _all(Command.HELP, "?")
_QUIT = _all(Command.QUIT, "q")

BINDINGS = (
    Binding(Context.GAME, "1-9", _DIGITS, "play", "Play that column, or that tic-tac-toe cell"),
    Binding(Context.GAME, "arrows", _ARROWS, "move", "Move the cursor (h, j, k and l too)"),
    Binding(Context.GAME, "enter", _ENTER, "place", "Play at the cursor (space too)"),
    Binding(Context.GAME, "t", _all(Command.CHAT, "t", "tab"), "chat", "Write in the chat"),
    Binding(Context.GAME, "r", _all(Command.RESIGN, "r"), "resign", "Resign, or close the room"),
    Binding(Context.GAME, "esc", _ESCAPE, "home", "Go to the home screen; the game goes on"),
    Binding(Context.GAME, "?", _HELP, "help", "Show this help"),
    Binding(Context.GAME, "q", _QUIT, "quit", "Quit"),
    Binding(Context.MENU, "arrows", _UP_DOWN, "choose", "Choose a line (j and k too)"),
    Binding(Context.MENU, "enter", _ENTER, "open", "Open it"),
    Binding(Context.MENU, "?", _HELP, "help", "Show this help"),
    Binding(Context.MENU, "q", _QUIT, "quit", "Quit"),
    Binding(Context.TYPING, "enter", _all(Command.ACCEPT, "enter"), "send", "Send the text"),
    Binding(Context.TYPING, "esc", _all(Command.BACK, "esc", "tab"), "back", "Stop typing"),
    Binding(Context.QUESTION, "y", _all(Command.ACCEPT, "y"), "yes", "Yes"),
    Binding(Context.QUESTION, "n", _all(Command.BACK, "n", "esc"), "no", "No"),
    Binding(Context.HELP, "esc", _all(Command.BACK, "esc", "?", "q", "enter"), "close", "Close"),
)


def bindings_in(context: Context) -> list[Binding]:
    return [binding for binding in BINDINGS if binding.context is context]


def command_for(context: Context, key: str) -> Command | None:
    """Letters work in either case, so Caps Lock changes nothing."""
    commands = (binding.keys.get(key.lower()) for binding in bindings_in(context))
    return next(filter(None, commands), None)
