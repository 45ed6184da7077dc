"""The formats that a bot can have."""

from enum import StrEnum


class Kind(StrEnum):
    PYTHON = "python"
    KAGGLE = "kaggle"
    GOMOCUP = "gomocup"
    PROGRAM = "program"
    COMPUTER = "computer"


FILE_KINDS = [kind.value for kind in Kind if kind is not Kind.COMPUTER]
"""What `--kind` accepts."""


class NotABot(ValueError):
    """The message says why, and names no folder."""
