"""The certificates that this user has accepted, like ssh's `known_hosts`: a file per server."""

from pathlib import Path
from urllib.parse import quote

from net.folders import user_folder
from net.private_files import make_folder, write_whole
from net.protocol.address import Address


def path_of(address: Address) -> Path:
    return user_folder("known_servers", quote(str(address), safe=":"))


def known_fingerprint(address: Address) -> str | None:
    try:
        return path_of(address).read_text("utf-8-sig").strip().lower()
    except FileNotFoundError:
        return None


def trust(address: Address, fingerprint: str) -> None:
    """From now on accept that certificate at that address, and no other."""
    path = path_of(address)
    make_folder(path.parent)
    write_whole(path, f"{fingerprint}\n".encode())
