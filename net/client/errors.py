"""Trouble with the link, as opposed to a refusal. Each message is fit to show to a player."""


class NetworkError(Exception):
    """The server could not be asked, or its answer never came."""


class ConnectFailed(NetworkError):
    """No connection could be made."""


class NobodyListening(ConnectFailed):
    """The machine answered, and no server has that port."""


class ConnectionLost(NetworkError):
    """The connection ended. A request under way may or may not have been carried out."""
