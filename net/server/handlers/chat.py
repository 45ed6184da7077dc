"""Chat. It goes to whoever is in the room at the time, and is not stored."""

from net.protocol.codec import encode
from net.protocol.errors import Reason, Refused
from net.protocol.messages import Chat
from net.protocol.requests import Say
from net.protocol.text import clean
from net.server.session import Session


async def say(session: Session, request: Say) -> None:
    room = await session.hub.rooms.with_id(request.game_id)
    mark = room.mark_of(session.player.id)
    if mark is None and room not in session.watching:
        raise Refused(Reason.NOT_A_PLAYER, "Join or watch a game to chat in it.")
    text = clean(request.text)
    longest = session.hub.settings.max_chat_length
    if not 1 <= len(text) <= longest:
        raise Refused(Reason.BAD_REQUEST, f"Chat `text` has 1 to {longest} characters.")
    session.hub.limits.chatter.spend(session.player.id)
    line = encode(Chat(room.record.id, session.player.name, text, mark))
    session.reply_with_line(request, line, room)
    # A watcher's advice must not reach the players while it could help.
    is_kibitz = mark is None and room.record.turn is not None
    for listener in room.watchers if is_kibitz else session.hub.audience.members(room):
        if listener is not session:
            session.hub.journal.post(listener.connection, line, room)
