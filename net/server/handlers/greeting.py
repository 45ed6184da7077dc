"""Requests that need no name, seat or password."""

from net.protocol.codec import encode
from net.protocol.messages import HelpText, Pong
from net.protocol.requests import Help, Ping
from net.protocol.schema import help_text
from net.server.session import Session

_HELP_LINE = encode(HelpText(help_text()))


def ping(session: Session, request: Ping) -> None:
    session.reply(request, Pong(session.hub.store.server_id))


def explain(session: Session, request: Help) -> None:
    session.reply_with_line(request, _HELP_LINE)
