"""Lines to messages and back. Past this module there are only typed values."""

from codecs import BOM_UTF8
from typing import get_args

import msgspec

from net.protocol.errors import Reason, Refused
from net.protocol.messages import AnyMessage, Message
from net.protocol.requests import AnyRequest, Request, RequestId
from net.protocol.text import clean

MAX_LINE_BYTES = 16 * 1024
ASK_FOR_HELP = 'Send {"type":"help"} to see how to play.'

# msgspec reports deep nesting and bad UTF-8 with errors of Python's own.
_UNREADABLE = (msgspec.DecodeError, RecursionError, UnicodeDecodeError)
_MESSAGE_TYPES = {kind.__struct_config__.tag for kind in get_args(AnyMessage)}


class _Envelope(msgspec.Struct):
    """The parts that are worth reading even from a line that is otherwise wrong."""

    type: msgspec.Raw = msgspec.Raw(b"null")
    id: RequestId = None


_encode = msgspec.json.Encoder().encode
_decode_request = msgspec.json.Decoder(AnyRequest).decode
_decode_message = msgspec.json.Decoder(AnyMessage).decode
_decode_envelope = msgspec.json.Decoder(_Envelope).decode


class BadLine(Refused):
    """A line that is no request, with its `id` if that much could be read."""

    def __init__(self, reason: Reason, message: str, request_id: RequestId = None) -> None:
        super().__init__(reason, message)
        self.request_id = request_id


def encode(message: Message | Request) -> bytes:
    return _encode(message) + b"\n"


def with_id(line: bytes, request_id: RequestId) -> bytes:
    """An encoded line as a reply, so that one encoding serves the sender and the whole room."""
    if request_id is None:
        return line
    return b'%b,"id":%b}\n' % (line[:-2], _encode(request_id))


def decode_request(line: bytes) -> AnyRequest:
    """Raises `BadLine`, whatever the bytes are."""
    line = line.removeprefix(BOM_UTF8)
    try:
        request: AnyRequest = _decode_request(line)
    except _UNREADABLE as error:
        raise _diagnose(line, error) from None
    return request


def decode_message(line: bytes) -> AnyMessage | None:
    """None for a type that only a newer server knows. Raises ValueError for any other line."""
    try:
        message: AnyMessage = _decode_message(line)
    except _UNREADABLE as error:
        try:
            if msgspec.json.decode(_decode_envelope(line).type, type=str) not in _MESSAGE_TYPES:
                return None
        except _UNREADABLE:
            pass
        raise ValueError(clean(str(error))) from None
    return message


def _diagnose(line: bytes, error: Exception) -> BadLine:
    # The typed decoder stops at its first complaint, which may come before the broken JSON.
    try:
        msgspec.json.decode(line.decode(), type=msgspec.Raw)
    except _UNREADABLE:
        return BadLine(Reason.BAD_JSON, f"Each line must be JSON, in UTF-8. {ASK_FOR_HELP}")
    try:
        request_id = _decode_envelope(line).id
    except _UNREADABLE:
        request_id = None
    return BadLine(Reason.BAD_REQUEST, f"{clean(str(error))[:200]}. {ASK_FOR_HELP}", request_id)
