"""The game server, and the `inarow-server` command."""

from net.server.server import Server
from net.server.settings import Settings, StartupError

__all__ = ["Server", "Settings", "StartupError"]
