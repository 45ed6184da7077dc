import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from net.protocol.codec import BadLine, decode_message, decode_request, encode, with_id
from net.protocol.messages import Error, Pong
from net.protocol.requests import Ping, Request

FIELDS = ["type", "id", "name", "game_id", "cell", "rules", "clock", "code", "text", "mark"]
VALUES = st.recursive(
    st.sampled_from([None, True, "hello", "create", "move", "chat"]) | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(FIELDS), inner),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=500, deadline=None, database=None)
@given(st.binary() | VALUES.map(lambda value: json.dumps(value).encode()))
@example(b"[" * 8000)
@example(b'{"type":"ping","x":' + b"[" * 4000 + b"]" * 4000 + b"}")
@example(b'{"type":"hello","name":"\xff"}')
@example(b'{"type":"hello","name":"\\ud800"}')
@example(b'{"type":"ping","\xff":1}')
@example(b'{"type":"ping","id":' + b"9" * 5000 + b"}")
def test_any_bytes_give_a_request_or_an_error_that_can_be_sent(line):
    try:
        result = decode_request(line)
    except BadLine as bad:
        result = json.loads(with_id(encode(Error.of(bad)), bad.request_id))["reason"]
    assert isinstance(result, Request) or result in ("bad_json", "bad_request")


def test_a_byte_order_mark_and_cr_lf_are_harmless():
    assert decode_request(b'\xef\xbb\xbf {"type":"ping"} \r\n') == Ping()


def test_clients_skip_what_they_do_not_know():
    assert decode_message(b'{"type":"fireworks","colour":"red"}') is None
    assert decode_message(b'{"type":"pong","server_id":"s","new":1}') == Pong("s")


@pytest.mark.parametrize("line", [b"HTTP/1.1 400 Bad Request", b"{}", b'{"type":"pong"}'])
def test_clients_refuse_what_is_no_message(line):
    with pytest.raises(ValueError, match=r"."):
        decode_message(line)
