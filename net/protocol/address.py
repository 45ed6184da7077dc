"""Where a server is, and an invite: `tls://FINGERPRINT@HOST:PORT/GAME_ID`."""

import hashlib
import re
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Literal, cast
from urllib.parse import urlsplit

from net.protocol import DEFAULT_PORT

Scheme = Literal["tcp", "tls"]
_FINGERPRINT_DIGITS = 32


def fingerprint_of(certificate: bytes) -> str:
    """The SHA-256 of a DER certificate, in hex."""
    return hashlib.sha256(certificate).hexdigest()


def short_fingerprint(fingerprint: str) -> str:
    """The first 128 bits: still beyond forging, and short enough for an invite to fit a line."""
    return fingerprint[:_FINGERPRINT_DIGITS]


@dataclass(frozen=True)
class Address:
    host: str = "127.0.0.1"
    port: int = DEFAULT_PORT
    scheme: Scheme | None = None
    """None leaves it to the client: TLS, except for a plain port on loopback."""
    fingerprint: str | None = None
    """The start of the SHA-256 of the only certificate to accept."""

    @staticmethod
    def parse(text: str, default_port: int = DEFAULT_PORT) -> "Address":
        """Reads `HOST[:PORT]`, alone or after `tcp://` or `tls://[FINGERPRINT@]`.

        Raises ValueError.
        """
        scheme, _, rest = text.strip().lower().rstrip("/").rpartition("://")
        fingerprint, _, place = rest.rpartition("@")
        if fingerprint and (scheme == "tcp" or not re.fullmatch("[0-9a-f]{32,64}", fingerprint)):
            raise ValueError("A fingerprint is 32 to 64 hex digits, between tls:// and the @.")
        if place.count(":") > 1 and "[" not in place:
            place = f"[{place}]"
        try:
            parts = urlsplit(f"//{place}")
            host, port = parts.hostname or "", parts.port or default_port
            is_host = re.fullmatch(r"[\w.:%-]+", host) and host.encode("idna")
            if is_host and not parts.path and scheme in ("", "tcp", "tls"):
                scheme = "tls" if fingerprint else scheme
                return Address(host, port, cast(Scheme, scheme) or None, fingerprint or None)
        except ValueError:
            pass
        raise ValueError(f"{text!r} is no address: write one like example.org or 192.0.2.1:7654.")

    @property
    def is_loopback(self) -> bool:
        try:
            return ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    @property
    def is_private(self) -> bool:
        """Whether it is an IP address that the internet cannot reach."""
        try:
            return not ip_address(self.host).is_global
        except ValueError:
            return False

    @property
    def url(self) -> str:
        """Everything that `parse` needs to give this address back."""
        scheme = f"{self.scheme}://" if self.scheme else ""
        return f"{scheme}{self.fingerprint}@{self}" if self.fingerprint else f"{scheme}{self}"

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


@dataclass(frozen=True)
class Invite:
    address: Address
    game_id: str

    @staticmethod
    def is_one(text: str) -> bool:
        """Whether `text` is meant as an invite, and not as a code or an id."""
        return "/" in text

    @staticmethod
    def parse(text: str) -> "Invite":
        """Takes what chat programs make of one: any case, wrapped or quoted. Raises ValueError."""
        address, _, game_id = "".join(text.split()).strip("<>\"'`./").lower().rpartition("/")
        if not game_id.isalnum() or address.endswith("/") or not address:
            raise ValueError("That invite is cut short: it should end with a / and the game's id.")
        return Invite(Address.parse(address), game_id)

    def __str__(self) -> str:
        return f"{self.address.url}/{self.game_id}"
