"""Where a server is."""

from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from net.protocol import DEFAULT_PORT


@dataclass(frozen=True)
class Address:
    host: str = "127.0.0.1"
    port: int = DEFAULT_PORT

    @staticmethod
    def parse(text: str, default_port: int = DEFAULT_PORT) -> "Address":
        """Reads `host`, `host:port`, `[::1]:port` or `tcp://host:port`. Raises ValueError."""
        text = text.strip().removeprefix("tcp://")
        if text.count(":") > 1 and "[" not in text:
            text = f"[{text}]"
        try:
            parts = urlsplit(f"//{text}")
            host, port = parts.hostname, parts.port
            if host and " " not in host and host.encode("idna"):
                return Address(host, port or default_port)
        except ValueError:
            pass
        raise ValueError(f"{text!r} is no address: write one like example.org or 192.0.2.1:7654.")

    @property
    def is_loopback(self) -> bool:
        try:
            return ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"
