"""Pieces of any size, drawn in block characters."""

from collections.abc import Callable
from functools import cache
from math import hypot
from typing import NamedTuple

Shape = Callable[[float, float], bool]
"""Whether a point is inside a piece that reaches from -1 to 1 each way."""

_BARS, _POSTS = "▁▂▃▄▅▆▇", "▏▎▍▌▋▊▉"
_SAMPLES = [(x, y) for y in range(8) for x in range(8)]
_EVERY_SAMPLE = (1 << len(_SAMPLES)) - 1


class Block(NamedTuple):
    character: str
    is_inverse: bool = False
    """Whether the piece is the character's background."""


def disc(x: float, y: float) -> bool:
    return hypot(x, y) <= 1


def ring(x: float, y: float) -> bool:
    return 0.6 <= hypot(x, y) <= 1


def cross(x: float, y: float) -> bool:
    return abs(abs(x) - abs(y)) <= 0.3 and abs(x) + abs(y) <= 1.65


@cache
def smooth(shape: Shape, size: float, width: int, height: int) -> list[list[Block]]:
    """A piece `size` lines tall, in eighths of a character. It needs two colours to show."""
    # Quarters keep the smallest discs from touching, but would notch a larger edge.
    blocks = _blocks(with_corners=height == 2)

    def nearest(column: int, line: int) -> Block:
        left, top = column - width / 2, 2 * line - height
        wanted = _mask(
            lambda x, y: shape((left + (x + 0.5) / 8) / size, (top + (y + 0.5) / 4) / size)
        )
        return blocks[min(blocks, key=lambda mask: (mask ^ wanted).bit_count())]

    return [[nearest(column, line) for column in range(width)] for line in range(height)]


@cache
def coarse(shape: Shape, width: int, height: int, pixels: str) -> list[str]:
    """A piece in which each character is two square pixels, one above the other."""
    reach = (height - (0.7 if height <= 3 else 1.7)) * (1.2 if shape is cross else 1)

    def character(x: int, y: int) -> str:
        return pixels[shape(x / reach, y / reach) + 2 * shape(x / reach, (y + 1) / reach)]

    return [
        "".join(character(column - width // 2, 2 * line - height) for column in range(width))
        for line in range(height)
    ]


def _mask(covers: Callable[[int, int], bool]) -> int:
    return sum(1 << bit for bit, sample in enumerate(_SAMPLES) if covers(*sample))


@cache
def _blocks(*, with_corners: bool) -> dict[int, Block]:
    """Each block character, by the samples that it covers."""
    characters = {0: " "}
    lower = left = 0
    for eighth, (bar, post) in enumerate(zip(_BARS, _POSTS, strict=True)):
        lower |= 0xFF << 8 * (7 - eighth)
        left |= 0x0101010101010101 << eighth
        characters |= {lower: bar, left: post}
    if with_corners:
        corners = zip((0, 4, 32, 36), "▘▝▖▗", strict=True)
        characters |= {0x0F0F0F0F << shift: corner for shift, corner in corners}
    inverses = {mask ^ _EVERY_SAMPLE: Block(each, True) for mask, each in characters.items()}
    blocks = {mask: Block(each) for mask, each in characters.items()} | inverses
    # The first of two equally good blocks is drawn. This order keeps a piece symmetrical.
    order = sorted(blocks, key=lambda mask: (blocks[mask].character in _POSTS, mask.bit_count()))
    return {mask: blocks[mask] for mask in order}
