"""Listening sockets, set up so that a dead link is noticed without the client's help."""

import errno
import socket
from collections.abc import Sequence

from net.server.settings import StartupError

LOOPBACK = ("127.0.0.1", "::1")
ANYWHERE = ("0.0.0.0", "::")
BACKLOG = 4096

# Accepted sockets inherit these. A silent link is given up after about 35 seconds.
_TCP_OPTIONS = {
    "TCP_KEEPIDLE": 20,
    "TCP_KEEPALIVE": 20,  # The same option, by its name on macOS.
    "TCP_KEEPINTVL": 5,
    "TCP_KEEPCNT": 3,
    "TCP_USER_TIMEOUT": 35_000,
}
_NO_IPV6 = (errno.EAFNOSUPPORT, errno.EADDRNOTAVAIL, errno.EPROTONOSUPPORT)
_TRIES_FOR_A_SHARED_PORT = 10


def listen(hosts: Sequence[str], port: int) -> list[socket.socket]:
    """One socket per host, all on one port. Hosts after the first are skipped if absent."""
    tries_left = _TRIES_FOR_A_SHARED_PORT if port == 0 else 1
    while True:
        try:
            return _listen_on_each(hosts, port)
        except OSError as error:
            tries_left -= 1
            if error.errno != errno.EADDRINUSE:
                cause = (error.strerror or str(error)).partition(" (while")[0]
                raise StartupError(f"Cannot listen on {hosts[0]} port {port}: {cause}.") from None
            if not tries_left:
                raise StartupError(
                    f"Port {port} is in use. Choose another, or stop what has it."
                ) from None


def _listen_on_each(hosts: Sequence[str], port: int) -> list[socket.socket]:
    sockets = [_listen_on(hosts[0], port)]
    for host in hosts[1:]:
        try:
            sockets.append(_listen_on(host, sockets[0].getsockname()[1]))
        except OSError as error:
            if error.errno not in _NO_IPV6:
                for opened in sockets:
                    opened.close()
                raise
    return sockets


def _listen_on(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=BACKLOG)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    for name, value in _TCP_OPTIONS.items():
        if hasattr(socket, name):
            listener.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
    return listener
