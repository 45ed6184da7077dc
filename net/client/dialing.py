"""Reaching a server and making sure of who it is, before a byte of the protocol is sent."""

import asyncio
import errno
import ssl
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from net.client import known_servers
from net.client.errors import (
    ConnectFailed,
    ConnectionLost,
    NobodyListening,
    UnknownCertificate,
    WrongCertificate,
)
from net.client.link import Link
from net.protocol.address import Address, fingerprint_of, short_fingerprint
from net.protocol.messages import Farewell, Pong
from net.protocol.requests import Ping

CONNECT_TIMEOUT_SECONDS = 10

LinkMaker = Callable[[], Link]


async def dial(address: Address, new_link: LinkMaker) -> tuple[Link, Address, str]:
    """A link, the address with its scheme and fingerprint settled, and the server's id.

    Plain TCP is used only when asked for, or on loopback. Raises `NetworkError`.
    """
    try:
        async with asyncio.timeout(CONNECT_TIMEOUT_SECONDS):
            if address.scheme == "tcp" or (address.scheme is None and address.is_loopback):
                try:
                    link = await _open(address, new_link, None)
                    return link, replace(address, scheme="tcp"), await _greet(link)
                except ConnectionLost as lost:
                    if address.scheme == "tcp" or lost.reason != Farewell.TLS_REQUIRED:
                        raise
            link, pin = await _open_trusted(address, new_link)
            return link, replace(address, scheme="tls", fingerprint=pin), await _greet(link)
    except TimeoutError:
        message = f"Connecting to {address} timed out. Check the address, and any firewall."
        raise ConnectFailed(message) from None
    except ssl.SSLError as error:
        raise ConnectFailed(
            f"{address} does not speak TLS ({error.reason}). "
            f"If you accept that others can read the game, connect to tcp://{address}."
        ) from None
    except OSError as error:
        # With several addresses for one name, asyncio merges their errors into one text.
        if error.errno == errno.ECONNREFUSED or f"[Errno {errno.ECONNREFUSED}]" in str(error):
            message = f"{address} refused the connection. Is a server running there?"
            raise NobodyListening(message) from None
        cause = error.strerror or str(error) or "it hung up"
        raise ConnectFailed(f"Cannot reach {address}: {cause}.") from None


async def _open_trusted(address: Address, new_link: LinkMaker) -> tuple[Link, str | None]:
    """A link, and the fingerprint that it was checked against if the system did not vouch."""
    known = known_servers.known_fingerprint(address)
    expected = address.fingerprint or known
    # What the system trusts comes before what is remembered: an authority's certificates renew.
    if address.fingerprint is None:
        try:
            return await _open(address, new_link, ssl.create_default_context()), None
        except ssl.SSLCertVerificationError:
            pass
    link = await _open(address, new_link, _pinning_context())
    actual = fingerprint_of(link.certificate)
    if expected and actual.startswith(expected):
        if not known:
            known_servers.trust(address, actual)
        return link, short_fingerprint(actual)
    link.close()
    if not expected:
        raise UnknownCertificate(address, actual)
    advice = (
        "Ask for a new invite."
        if address.fingerprint
        else f"If its operator confirms the change, delete {known_servers.path_of(address)}."
    )
    raise WrongCertificate(
        f"The certificate of {address} has changed, or someone is in between: its fingerprint is "
        f"{short_fingerprint(actual)}, not {short_fingerprint(expected)}. {advice}"
    )


async def _open(address: Address, new_link: LinkMaker, tls: ssl.SSLContext | None) -> Link:
    loop = asyncio.get_running_loop()
    return (await loop.create_connection(new_link, address.host, address.port, ssl=tls))[1]


async def _greet(link: Link) -> str:
    try:
        return (await link.ask(Ping(), Pong)).server_id
    except BaseException:
        link.close()
        raise


@cache
def _pinning_context() -> ssl.SSLContext:
    """It checks nothing, so whoever uses it must compare the fingerprint."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context
