import pytest

from net.protocol.address import Address
from net.server.advertising import directions


@pytest.mark.parametrize("fingerprint", [None, "ab" * 32])
@pytest.mark.parametrize("is_public", [False, True])
def test_only_a_server_that_lacks_public_is_told_to_add_it(fingerprint, is_public):
    lines = directions(Address("127.0.0.1", 7654), fingerprint, is_public=is_public)
    assert ("add --public" in lines[0]) is not is_public
    assert any("plain TCP" in line for line in lines) is (is_public and fingerprint is None)
