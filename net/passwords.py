"""Password hashes. These take tens of milliseconds, so they are run in a worker."""

import hashlib
import hmac
import secrets

from net.protocol.text import compose

_COST_BITS = 15
_BLOCK_SIZE = 8


def as_bytes(password: str) -> bytes:
    """One spelling for an accent, whichever keyboard typed it, and no stray space from a paste."""
    return compose(password.strip()).encode()


def hash_password(password: str) -> str:
    salt = secrets.token_hex(16)
    return f"scrypt${_COST_BITS}${salt}${_scrypt(password, salt, _COST_BITS)}"


def matches(password: str, stored: str) -> bool:
    _, cost_bits, salt, digest = stored.split("$")
    return hmac.compare_digest(_scrypt(password, salt, int(cost_bits)), digest)


def _scrypt(password: str, salt: str, cost_bits: int) -> str:
    cost = 2**cost_bits
    memory = 2 * 128 * _BLOCK_SIZE * cost
    return hashlib.scrypt(
        as_bytes(password), salt=salt.encode(), n=cost, r=_BLOCK_SIZE, p=1, maxmem=memory, dklen=32
    ).hex()
