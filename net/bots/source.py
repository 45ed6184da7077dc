"""What kind of bot a Python file is, judged from its text. None of it is run."""

import ast
import re
import warnings
from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

from net.bots.kinds import Kind, NotABot

_Function = ast.FunctionDef | ast.Lambda
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_MAYBE_CALLABLE = (ast.Lambda, ast.Call, ast.Name, ast.Attribute)
_KAGGLE_ARGUMENTS = 2


class Reading(NamedTuple):
    kind: Kind
    warning: str | None = None
    is_doubtful: bool = False
    """It counts as a Kaggle agent only for want of anything better."""


def read_python(source: bytes) -> Reading:
    """Raises `NotABot`."""
    try:
        tree = _parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        fault = f"is not valid Python: {error}"
        if re.search(rb"def\s+choose_move", source):
            return Reading(Kind.PYTHON, fault)
        return Reading(Kind.KAGGLE, fault, not re.search(rb"def\s+\w+\s*\(obs", source))
    # Like a namespace, a dict keeps a redefined name in its first place.
    names = dict(_callables(tree))
    agents = [name for name, node in names.items() if _is_like_an_agent(name, node)]
    observers = [name for name in agents if _first_parameter(names[name]).startswith("obs")]
    if "choose_move" in names and (
        not observers or _first_parameter(names["choose_move"]) == "game"
    ):
        return Reading(Kind.PYTHON)
    candidates = _possibly_last(names)
    if set(candidates) & set(observers):
        return Reading(Kind.KAGGLE)
    if not observers:
        _refuse_near_misses(names, source)
    if set(candidates) & set(agents):
        return Reading(Kind.KAGGLE)
    if b"stdin" in source and re.search(rb"""["']hello["']""", source):
        return Reading(Kind.PROGRAM)
    if not candidates:
        raise NotABot("has no choose_move, and no other function")
    last = candidates[-1]
    doubt = (
        f"has `{last}` after `{agents[-1]}`, and Kaggle calls the last function in a file"
        if agents
        else f"has no choose_move, and `{last}` does not look like a Kaggle agent(obs, config)"
    )
    return Reading(Kind.KAGGLE, doubt, is_doubtful=True)


def imported_names(source: bytes) -> set[str]:
    """The top-level modules that the file imports, or none if it is not valid Python."""
    try:
        nodes = list(ast.walk(_parse(source)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return set()
    modules = [alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names]
    modules += [n.module for n in nodes if isinstance(n, ast.ImportFrom) and n.module]
    return {module.partition(".")[0] for module in modules}


def _parse(source: bytes) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source, "the file")


def _callables(scope: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    """Each global that may be callable, with what defines it."""
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, _SCOPES):
            yield node.name, node
        elif isinstance(node, ast.ImportFrom):
            yield from ((alias.asname or alias.name, alias) for alias in node.names)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            if isinstance(node.value, _MAYBE_CALLABLE):
                yield from ((t.id, node.value) for t in targets if isinstance(t, ast.Name))
        elif isinstance(node, ast.If) and "__main__" in ast.dump(node.test):
            continue
        elif not isinstance(node, ast.expr):
            yield from _callables(node)


def _possibly_last(names: dict[str, ast.AST]) -> list[str]:
    """Those that could be the last callable, latest first, down to one that surely is callable."""
    candidates = []
    for name, node in reversed(names.items()):
        candidates.append(name)
        if isinstance(node, (*_SCOPES, ast.Lambda)):
            break
    return candidates


def _parameters(node: ast.AST) -> list[str]:
    if not isinstance(node, _Function):
        return []
    return [parameter.arg.lower() for parameter in node.args.posonlyargs + node.args.args]


def _first_parameter(node: ast.AST) -> str:
    return next(iter(_parameters(node)), "").lstrip("_")


def _is_like_an_agent(name: str, node: ast.AST) -> bool:
    has_the_name = re.search("agent|^act$", name, re.IGNORECASE) is not None
    if not isinstance(node, _Function):
        return has_the_name and not isinstance(node, ast.ClassDef)
    parameters, first = _parameters(node), _first_parameter(node)
    if len(parameters) - len(node.args.defaults) > _KAGGLE_ARGUMENTS or first == "game":
        return False
    reads_the_board = re.search(rf"\b{first}(\.board|\['board'\])", ast.unparse(node))
    return has_the_name or first == "o" or first.startswith("obs") or bool(reads_the_board)


def _refuse_near_misses(names: dict[str, ast.AST], source: bytes) -> None:
    for name in names:
        if get_close_matches(name.lower(), ["choose_move"], cutoff=0.8):
            raise NotABot(f"has `{name}`, which looks like a misspelling of choose_move")
    if re.search(rb"def\s+choose_move\b", source):
        raise NotABot("has choose_move inside something else; it must be at the top level")
