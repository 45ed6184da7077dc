"""The header in which a load balancer names the real client: HAProxy's PROXY protocol, 1 and 2."""

import asyncio
from collections.abc import Callable
from ipaddress import IPv6Address, ip_address

_V1_START = b"PROXY "
_V1_MOST_BYTES = 107
_V2_START = b"\r\n\r\n\0\r\nQUIT\n"
_V2_FIXED_BYTES = 16
_V2_PROXY_COMMAND = 0x21
_V2_ADDRESS_BYTES = {0x11: 4, 0x21: 16}


def parse_header(data: bytes) -> tuple[str | None, bytes] | None:
    """The client's host, if there is one, and the bytes that follow. None until it has all come.

    Raises ValueError if `data` does not start with a header.
    """
    if _V1_START.startswith(data[: len(_V1_START)]):
        line, found, rest = data.partition(b"\r\n")
        if len(line) > _V1_MOST_BYTES:
            raise ValueError("the header has no end")
        if not found:
            return None
        _, family, *addresses = line.decode("ascii").split(" ")
        return (None if family == "UNKNOWN" else _host("".join(addresses[:1]))), rest
    if not _V2_START.startswith(data[: len(_V2_START)]):
        raise ValueError("there is no header")
    end = _V2_FIXED_BYTES + int.from_bytes(data[14:_V2_FIXED_BYTES])
    if len(data) < end:
        return None
    size = _V2_ADDRESS_BYTES.get(data[13]) if data[12] == _V2_PROXY_COMMAND else None
    return (_host(data[_V2_FIXED_BYTES:end][:size]) if size else None), data[end:]


def _host(written: str | bytes) -> str:
    # A balancer that listens on IPv6 names IPv4 clients so, and they are not all one /64.
    ip = ip_address(written)
    return str(ip.ipv4_mapped or ip if isinstance(ip, IPv6Address) else ip)


class HeaderReader(asyncio.Protocol):
    """Reads the header, then hands the connection on with whatever came behind it."""

    def __init__(
        self,
        transport: asyncio.Transport,
        timeout: float,
        on_header: Callable[[str | None, bytes], None],
    ) -> None:
        self._transport = transport
        self._on_header = on_header
        self._data = b""
        self._timer = asyncio.get_running_loop().call_later(timeout, transport.abort)

    def data_received(self, data: bytes) -> None:
        self._data += data
        try:
            parsed = parse_header(self._data)
        except ValueError:
            self._transport.abort()
            return
        if parsed is not None:
            self._timer.cancel()
            self._on_header(*parsed)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
