"""The one way to talk to a server: the terminal client, the bots and the tests all use it."""

from net.client.client import Client, Event, Status
from net.client.errors import (
    ConnectFailed,
    ConnectionLost,
    NetworkError,
    NobodyListening,
    UnknownCertificate,
    WrongCertificate,
)
from net.client.identity import Identity
from net.client.known_servers import trust
from net.client.remote_game import RemoteGame
from net.protocol.address import Address, Invite
from net.protocol.errors import Reason, Refused

__all__ = [
    "Address",
    "Client",
    "ConnectFailed",
    "ConnectionLost",
    "Event",
    "Identity",
    "Invite",
    "NetworkError",
    "NobodyListening",
    "Reason",
    "Refused",
    "RemoteGame",
    "Status",
    "UnknownCertificate",
    "WrongCertificate",
    "trust",
]
