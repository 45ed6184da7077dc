"""Everything that an operator can choose, with the defaults."""

from dataclasses import dataclass
from pathlib import Path

from net.protocol import DEFAULT_PORT


class StartupError(Exception):
    """The server cannot start. The message is one line that names the cause."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    data: Path | None
    """The folder for all of the server's files. With None, games last as long as the process."""
    port: int = DEFAULT_PORT

    wait: float = 30 * 60
    """Seconds until a room that nobody joins expires."""
    grace: float = 2 * 60
    """Seconds for which a player who has dropped keeps the seat."""
    idle: float = 24 * 60 * 60
    """Seconds without a move until a game is abandoned."""

    max_output: int = 1024 * 1024
