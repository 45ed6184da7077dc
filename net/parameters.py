"""Command-line arguments that are read by the project's own parsers."""

from collections.abc import Callable
from typing import Any

import click

from net.protocol.errors import Refused


class Parsed(click.ParamType):  # type: ignore[type-arg]
    """An argument read by one of the project's parsers, whose errors are fit to show."""

    name = "text"

    def __init__(self, parse: Callable[[str], object]) -> None:
        self._parse = parse

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value)
        except (ValueError, Refused) as error:
            self.fail(str(error), param, ctx)
