"""Trouble with the link, as opposed to a refusal. Each message is fit to show to a player."""

from net.protocol.address import Address


class NetworkError(Exception):
    """The server could not be asked, or its answer never came."""


class ConnectFailed(NetworkError):
    """No connection could be made."""


class NobodyListening(ConnectFailed):
    """The machine answered, and no server has that port."""


class UnknownCertificate(ConnectFailed):
    """Nobody vouches for the server. Ask the user, call `trust` if they agree, and try again."""

    def __init__(self, address: Address, fingerprint: str) -> None:
        super().__init__(
            f"{address} is new to you. If its operator confirms the fingerprint, connect to "
            f"{Address(address.host, address.port, 'tls', fingerprint).url}"
        )
        self.address = address
        self.fingerprint = fingerprint


class WrongCertificate(ConnectFailed):
    """The certificate is not the one in the invite, or the one accepted before."""


class ConnectionLost(NetworkError):
    """The connection ended. A request under way may or may not have been carried out."""

    def __init__(self, message: str, reason: str | None = None) -> None:
        super().__init__(message)
        self.reason = reason
        """From the server's `bye`, if it sent one."""
