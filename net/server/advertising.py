"""The address that others should use, and what the server prints about it."""

import shlex
from dataclasses import replace
from ipaddress import IPv4Address, IPv6Address, ip_address

import ifaddr

from net.protocol.address import Address, short_fingerprint
from net.server.settings import Settings, StartupError


def advertised_address(settings: Settings, port: int, fingerprint: str | None) -> Address:
    try:
        named = Address.parse(settings.advertise, port) if settings.advertise else None
    except ValueError as error:
        raise StartupError(f"--advertise: {error}") from None
    address = named or Address(_own_host() if settings.public else "127.0.0.1", port)
    if fingerprint is None:
        return replace(address, scheme="tcp", fingerprint=None)
    return replace(address, scheme="tls", fingerprint=short_fingerprint(fingerprint))


def directions(address: Address, fingerprint: str | None, *, is_public: bool) -> list[str]:
    """How to let people in."""
    if address.is_loopback and fingerprint is None and not is_public:
        return ["Only this machine can connect. To let friends in, add --public."]
    reach = _reach(address, is_public)
    lines = [f"Players connect with{reach}:", f"  inarow -i {shlex.quote(address.url)}"]
    if fingerprint is None:
        return [*lines, "This is plain TCP: anyone on the way can read tokens and passwords."]
    return [*lines, f"Certificate fingerprint (SHA-256): {fingerprint}"]


def _reach(address: Address, is_public: bool) -> str:
    if address.is_loopback:
        advice = "name another address with --advertise" if is_public else "add --public"
        return f" (this machine only; {advice} to let friends in)"
    return " (this network only)" if address.is_private else ""


def _own_host() -> str:
    """The address of this machine that the most people can reach."""
    candidates = [
        ip_address(ip.ip if isinstance(ip.ip, str) else ip.ip[0])
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
    ]
    return str(min(candidates, key=_rank, default="127.0.0.1"))


def _rank(ip: IPv4Address | IPv6Address) -> tuple[bool, ...]:
    # At home a public IPv6 address is usually firewalled, so the network's IPv4 one is of more use.
    return ip.is_loopback or ip.is_link_local, ip.version == 6, not ip.is_global, ip.is_link_local
