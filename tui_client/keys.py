"""Every key. This one table drives dispatch, the footer and the help screen."""

from dataclasses import dataclass
from enum import Enum, auto


class Context(Enum):
    """Where a key applies. The value heads its part of the help."""

    GAME = "In a game"
    MENU = "In a menu"
    FORM = "In a form"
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
    DRAW = auto()
    REMATCH = auto()
    DECLINE = auto()
    COPY = auto()
    HINT = auto()
    REVIEW = auto()
    EXPORT = auto()
    EARLIER = auto()
    LATER = auto()
    FIRST = auto()
    LATEST = auto()
    THEME = auto()
    TYPE_COMMAND = auto()
    HELP = auto()
    QUIT = auto()


@dataclass(frozen=True)
class Binding:
    """Keys go by urwid's names. `hint` is for the footer; with none, only the help tells."""

    context: Context
    label: str
    keys: dict[str, Command]
    hint: str
    help: str


def _all(command: Command, *keys: str) -> dict[str, Command]:
    return dict.fromkeys(keys, command)


def _key(context: Context, key: str, command: Command, hint: str, about: str) -> Binding:
    return Binding(context, key, {key: command}, hint, about)


def _everywhere(context: Context) -> tuple[Binding, ...]:
    return (
        _key(context, ":", Command.TYPE_COMMAND, "command", "Type a command; :help lists them"),
        _key(context, "m", Command.THEME, "", "Change the theme"),
        _key(context, "?", Command.HELP, "help", "Show this help"),
        _key(context, "q", Command.QUIT, "quit", "Quit"),
    )


_GAME, _MENU, _FORM = Context.GAME, Context.MENU, Context.FORM
_UP_DOWN = _all(Command.UP, "up", "k") | _all(Command.DOWN, "down", "j")
_ARROWS = _UP_DOWN | _all(Command.LEFT, "left", "h") | _all(Command.RIGHT, "right", "l")
_DIGITS = _all(Command.PLAY_DIGIT, *"1234567890")
_ENTER = _all(Command.ACCEPT, "enter", " ")
_STEPS = _all(Command.EARLIER, ",", "page up") | _all(Command.LATER, ".", "page down")
_ENDS = _all(Command.FIRST, "<", "home") | _all(Command.LATEST, ">", "end")
_FIELDS = _all(Command.UP, "shift tab") | _all(Command.DOWN, "tab")

# A footer that is too long for the window loses its last hints, but never help and quit.
BINDINGS = (
    Binding(_GAME, "1-9", _DIGITS, "play", "Play that column, or that tic-tac-toe cell"),
    Binding(_GAME, "arrows", _ARROWS, "", "Move the cursor, or step (h, j, k and l too)"),
    Binding(_GAME, "enter", _ENTER, "place", "Play at the cursor (space or a click too)"),
    _key(_GAME, "a", Command.REMATCH, "rematch", "Play again, with sides swapped"),
    _key(_GAME, "n", Command.DECLINE, "no", "Decline or withdraw an offer"),
    _key(_GAME, "v", Command.REVIEW, "review", "Review the game; again, go to the next mistake"),
    _key(_GAME, "i", Command.HINT, "hint", "Get a hint, against the computer"),
    Binding(_GAME, "t", _all(Command.CHAT, "t", "tab"), "chat", "Write in the chat"),
    _key(_GAME, "d", Command.DRAW, "draw", "Offer or accept a draw"),
    _key(_GAME, "r", Command.RESIGN, "resign", "Resign, or close the room"),
    _key(_GAME, "c", Command.COPY, "copy", "Copy the invite"),
    _key(_GAME, "esc", Command.BACK, "back", "Leave this screen; the game goes on"),
    Binding(_GAME, ", .", _STEPS, "step", "Step back or on by a move (the wheel too)"),
    Binding(_GAME, "< >", _ENDS, "", "Go to the start, or to the latest move"),
    _key(_GAME, "e", Command.EXPORT, "export", "Save the game in a file"),
    *_everywhere(_GAME),
    Binding(_MENU, "arrows", _ARROWS, "choose", "Choose a line or a tab (h, j, k and l too)"),
    Binding(_MENU, "enter", _ENTER, "open", "Open it (a click too)"),
    _key(_MENU, "esc", Command.BACK, "back", "Go back"),
    *_everywhere(_MENU),
    Binding(_FORM, "arrows", _ARROWS | _FIELDS, "choose", "Choose a line, and change it"),
    _key(_FORM, "enter", Command.ACCEPT, "start", "Start the game"),
    _key(_FORM, "esc", Command.BACK, "back", "Go back"),
    *_everywhere(_FORM),
    _key(Context.TYPING, "enter", Command.ACCEPT, "send", "Send the text"),
    Binding(Context.TYPING, "esc", _all(Command.BACK, "esc", "tab"), "back", "Stop typing"),
    _key(Context.QUESTION, "y", Command.ACCEPT, "yes", "Yes"),
    Binding(Context.QUESTION, "n", _all(Command.BACK, "n", "esc"), "no", "No"),
    Binding(Context.HELP, "arrows", _UP_DOWN, "scroll", "Scroll"),
    Binding(Context.HELP, "esc", _all(Command.BACK, "esc", "?", "q", "enter"), "close", "Close"),
)


def bindings_in(context: Context) -> list[Binding]:
    return [binding for binding in BINDINGS if binding.context is context]


def command_for(context: Context, key: str) -> Command | None:
    """Letters work in either case, so Caps Lock changes nothing."""
    commands = (binding.keys.get(key.lower()) for binding in bindings_in(context))
    return next(filter(None, commands), None)


def key_of(context: Context, command: Command) -> str:
    return next(k for b in bindings_in(context) for k, each in b.keys.items() if each is command)
