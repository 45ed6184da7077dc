"""What both ends of the wire share: messages, errors and their encoding. No I/O."""

PROTOCOL_VERSION = 1
DEFAULT_PORT = 7654
