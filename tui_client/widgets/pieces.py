"""Pieces of any size. A character is two square pixels, one above the other."""

from collections.abc import Callable
from functools import cache
from math import hypot

Shape = Callable[[int, int, int], bool]
"""Whether a pixel, counted from the centre, is inside a piece of the given radius."""


def disc(x: int, y: int, radius: int) -> bool:
    return hypot(x, y) <= radius + 0.4


def ring(x: int, y: int, radius: int) -> bool:
    return disc(x, y, radius) and not disc(x, y, radius - 1 - radius // 5)


def cross(x: int, y: int, radius: int) -> bool:
    return max(abs(x), abs(y)) <= radius and abs(abs(x) - abs(y)) <= radius // 5


@cache
def draw(shape: Shape, radius: int, width: int, height: int, pixels: str) -> tuple[str, ...]:
    """The lines of a piece in the middle of a cell."""

    def character(x: int, y: int) -> str:
        return pixels[shape(x, y, radius) + 2 * shape(x, y + 1, radius)]

    return tuple(
        "".join(character(column - width // 2, 2 * line - height) for column in range(width))
        for line in range(height)
    )
