"""The process in which a Python bot, a Kaggle agent or the computer runs.

It answers each request with one line. What the bot prints goes to standard error.
"""

import gc
import inspect
import operator
import os
import random
import re
import reprlib
import sys
import traceback
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import msgspec

from game_core import Game, Mark
from net.bots.kinds import Kind

_BOT_MODULE = "__bot__"
_MOST_COMPUTER_SECONDS = 0.7
_LARGEST_ANSWER = 10**9


class Load(msgspec.Struct, tag=True):
    seed: int


class Choose(msgspec.Struct, tag=True):
    game: Game
    seconds: float
    bank_seconds: float


class Reply(msgspec.Struct, omit_defaults=True):
    number: int = 0
    note: str = ""
    fault: str = ""
    detail: str = ""


_Chooser = Callable[[Choose], object]


class _Unfit(Exception):
    """The file ran, and left nothing to call."""


class _Record(dict[str, Any]):
    """Kaggle's observation and configuration: a dict whose first items are attributes too."""

    def __init__(self, **items: Any) -> None:
        super().__init__(items)
        self.__dict__.update(items)

    def __setattr__(self, name: str, value: Any) -> None:
        self.__dict__[name] = self[name] = value


@cache
def _compiled(file: str) -> CodeType:
    return compile(Path(file).read_bytes(), file, "exec")


def _load_python(file: str, seed: int) -> tuple[_Chooser, str]:
    module = sys.modules[_BOT_MODULE] = ModuleType(_BOT_MODULE)
    module.__file__ = file
    exec(_compiled(file), vars(module))
    function = getattr(module, "choose_move", None)
    if not callable(function):
        raise _Unfit("has no choose_move function")
    if _wants_the_time(function):
        return lambda ask: function(
            ask.game, ask.seconds
        ), "plays with choose_move(game, time_left)"
    return lambda ask: function(ask.game), "plays with choose_move(game)"


def _wants_the_time(function: Callable[..., object]) -> bool:
    """A second parameter with a default, such as `depth=4`, is the bot's own affair."""
    return any(
        second.kind <= second.POSITIONAL_OR_KEYWORD
        and (second.default is second.empty or "time" in second.name)
        for second in list(inspect.signature(function).parameters.values())[1:2]
    )


def _load_kaggle(file: str, seed: int) -> tuple[_Chooser, str]:
    namespace: dict[str, Any] = {}
    exec(_compiled(file), namespace)
    callables = [name for name, value in namespace.items() if callable(value)]
    if not callables:
        raise _Unfit("has no function")
    agent = namespace[callables[-1]]
    wanted = agent.__code__.co_argcount if hasattr(agent, "__code__") else None

    def choose(ask: Choose) -> object:
        game, rules = ask.game, ask.game.rules
        seconds = int(ask.seconds) if ask.seconds.is_integer() else ask.seconds
        observation = _Record(
            remainingOverageTime=ask.bank_seconds,
            step=game.ply,
            board=list(map(".XO".index, game.board)),
            mark=1 if game.turn is Mark.X else 2,
        )
        configuration = _Record(
            episodeSteps=1000,
            actTimeout=seconds,
            runTimeout=1200,
            columns=rules.columns,
            rows=rules.rows,
            inarow=rules.connect,
            agentTimeout=60,
            timeout=seconds,
            __raw_path__=file,
        )
        return agent(*(observation, configuration)[:wanted])

    return choose, f"plays with {callables[-1]}, the last function in the file"


def _load_computer(level: Any, seed: int) -> tuple[_Chooser, str]:
    if level == "perfect":
        from net.perfect_play import perfect_move

        return lambda ask: perfect_move(ask.game, seed + ask.game.ply), ""
    from net.thinking import think

    def choose(ask: Choose) -> int:
        seconds = min(ask.seconds * 0.8, _MOST_COMPUTER_SECONDS)
        return think(ask.game, level, seed + ask.game.ply, seconds)

    return choose, ""


_LOADERS = {Kind.PYTHON: _load_python, Kind.KAGGLE: _load_kaggle, Kind.COMPUTER: _load_computer}


def _allow_imports_from(folder: Path) -> None:
    if (folder / "net.py").exists():
        # Many a neural network lives in a file of that name, which our own package would hide.
        sys.path.insert(sys.path.index(str(Path(__file__).parents[3])), str(folder))
        del sys.modules["net"]
    else:
        # Last, so that a classmate's random.py does not replace the real one.
        sys.path.append(str(folder))


class _Host:
    def __init__(self, kind: Kind, target: str) -> None:
        self._kind, self._target = kind, target
        self._choose: _Chooser | None = None
        self._folder = Path(target).parent
        if kind is not Kind.COMPUTER:
            _allow_imports_from(self._folder)
            sys.argv = [target]
        self._modules_seen = set(sys.modules)
        gc.freeze()

    def answer(self, request: Load | Choose) -> Reply:
        try:
            if isinstance(request, Load):
                return self._load(request.seed)
            assert self._choose is not None
            return self._judge(self._choose(request))
        except _Unfit as error:
            return Reply(fault=str(error))
        except BaseException as error:
            self._choose = None
            return _describe_error(error)

    def _load(self, seed: int) -> Reply:
        self._choose = None
        self._forget_own_modules()
        # The last game's tables must not count against this one's memory.
        gc.collect()
        random.seed(seed)
        self._choose, note = _LOADERS[self._kind](self._target, seed)
        if "numpy" in sys.modules:
            sys.modules["numpy"].random.seed(seed % 2**32)
        return Reply(note=note)

    def _forget_own_modules(self) -> None:
        """Installed libraries stay imported, and the modules beside the bot start afresh."""
        new = sys.modules.keys() - self._modules_seen
        own = {name for name in new if self._is_own(name)}
        self._modules_seen |= new - own
        for name in own:
            del sys.modules[name]

    def _is_own(self, name: str) -> bool:
        file = getattr(getattr(sys.modules[name], "__spec__", None), "origin", None) or ""
        return name == _BOT_MODULE or file.startswith(str(self._folder / name.partition(".")[0]))

    def _judge(self, value: Any) -> Reply:
        if value is None:
            return Reply(fault="returned nothing")
        if isinstance(value, bool) or not hasattr(value, "__index__"):
            shown = reprlib.repr(value)
            is_plain = re.fullmatch(r"[\w .,'()\[\]-]+", shown)
            what = shown if is_plain else f"a {type(value).__name__}"
            return Reply(fault=f"returned {what}, not an integer", detail=f"It returned {shown}")
        if abs(number := operator.index(value)) > _LARGEST_ANSWER:
            return Reply(fault="returned a huge number")
        if self._kind is Kind.KAGGLE and not isinstance(value, int):
            return Reply(number, f"returns {type(value).__name__}, which Kaggle refuses: use int()")
        return Reply(number)


def _describe_error(error: BaseException) -> Reply:
    trace = error.__traceback__
    if trace is not None:
        traceback.clear_frames(trace)
    while trace is not None and trace.tb_frame.f_globals is globals():
        trace = trace.tb_next
    detail = "".join(traceback.format_exception(type(error), error, trace))
    if isinstance(error, ModuleNotFoundError):
        fault = f"needs the module {error.name}, which is not installed"
    elif isinstance(error, MemoryError):
        fault = "ran out of memory"
    else:
        fault = f"raised {type(error).__name__}"
    return Reply(fault=fault, detail=detail[-8000:].encode(errors="replace").decode())


def _serve(kind: str, target: str) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    host, decoder = _Host(Kind(kind), target), msgspec.json.Decoder(Load | Choose)
    for line in requests:
        replies.write(msgspec.json.encode(host.answer(decoder.decode(line))) + b"\n")
        replies.flush()


if __name__ == "__main__":
    _serve(*sys.argv[1:])
