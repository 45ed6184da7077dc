"""Everything that an operator can choose. The command's flags and variables are made from this."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from net.protocol import DEFAULT_PORT


class StartupError(Exception):
    """The server cannot start. The message is one line that names the cause."""


def _flag(default: object, about: str, *, least: float = 1, most: float | None = None) -> Any:
    return field(default=default, metadata={"help": about, "least": least, "most": most})


def _port(default: int | None, about: str) -> Any:
    return _flag(default, about, least=0, most=65535)


def _seconds(default: float, about: str) -> Any:
    return _flag(default, about, least=0, most=10**8)


@dataclass(frozen=True, kw_only=True)
class Settings:
    data: Path | None
    """The folder for all of the server's files. With None, games last as long as the process."""
    database: str | None = field(default=None, repr=False)
    """The URL of a cluster's PostgreSQL."""
    password: str | None = field(default=None, repr=False)

    port: int = _port(DEFAULT_PORT, "The port to listen on; 0 picks a free one.")
    public: bool = _flag(False, "Listen on all interfaces, with TLS.")
    tls: bool = _flag(False, "Use TLS on loopback too.")
    insecure: bool = _flag(False, "With --public: plain TCP, which anyone on the way can read.")
    local_port: int | None = _port(None, "Also listen on this plain loopback port.")
    cert: Path | None = _flag(None, "A PEM certificate chain, in place of the server's own.")
    key: Path | None = _flag(None, "The private key of --cert.")
    advertise: str | None = _flag(None, "The HOST or HOST:PORT to put in invites.")
    proxies: str | None = _flag(None, "Load balancers that name each client in a PROXY header.")
    link: str | None = _flag(None, "With --database: the IP or IP:PORT for other nodes to use.")
    metrics_port: int | None = _port(None, "Serve /metrics and /health over HTTP on this port.")
    metrics_host: str = _flag("127.0.0.1", "The IP address for --metrics-port.")

    wait: float = _seconds(1800, "Seconds until a room that nobody joins expires.")
    grace: float = _seconds(120, "Seconds for which a player who has dropped keeps the seat.")
    idle: float = _seconds(86400, "Seconds without a move until a game is abandoned.")

    max_connections: int = _flag(10_000, "Connections in all.")
    max_connections_per_address: int = _flag(500, "Connections from one remote address.")
    max_new_games: int = _flag(3000, "New games, and new players, a minute per remote address.")
    max_games: int = _flag(100, "Unfinished games per player.")
    max_watched: int = _flag(1000, "Games watched per connection.")
    max_chat_length: int = _flag(500, "Characters in a line of chat.")
    max_chat_rate: int = _flag(60, "Chat lines, offers and renames a minute per player.")
    max_guesses: int = _flag(100, "Wrong codes and passwords in ten minutes per address.")
    max_output: int = _flag(1024 * 1024, "Bytes left unread before a client is dropped.")
    min_free_disk: int = _flag(100, "Megabytes of free disk that a new game needs.", least=0)
    handshake_timeout: float = _seconds(10, "Seconds for a TLS handshake.")
    first_request_timeout: float = _seconds(60, "Seconds for a first valid request.")

    def __post_init__(self) -> None:
        if self.insecure and not self.public:
            raise StartupError("--insecure goes with --public.")
        if self.insecure and (self.tls or self.cert):
            raise StartupError("--insecure turns TLS off, so it cannot go with --tls or --cert.")
        if self.link and not self.database:
            raise StartupError("--link goes with --database.")
        if (self.cert is None) != (self.key is None):
            raise StartupError("Give --cert and --key together.")

    @property
    def uses_tls(self) -> bool:
        return self.tls or self.cert is not None or (self.public and not self.insecure)
