"""Requests about who is on a connection: names, tokens and registration."""

import logging
from functools import partial

from msgspec.structs import replace

from net.protocol import PROTOCOL_VERSION
from net.protocol.codec import encode
from net.protocol.errors import Reason, Refused
from net.protocol.messages import Welcome
from net.protocol.requests import Hello, Register, Request, SignIn
from net.protocol.text import clean_name
from net.server.keyring import claimed_owner, hash_token, new_token
from net.server.lookalikes import name_keys
from net.server.room import Room
from net.server.session import GUEST_NAME, Session
from net.storage import PlayerRecord, Seat, writes

log = logging.getLogger("inarow")

_RESERVED_NAMES = (GUEST_NAME, "computer")


async def hello(session: Session, request: Hello) -> None:
    hub = session.hub
    known, token = session.player, session.token
    if token is None:
        offered = None if request.token is None else request.token.strip()
        owner = None if offered is None else await _owner_of(session, offered)
        # A token's owner has an allowance of their own, so a neighbour cannot lock them out.
        guesser = owner.id if owner else session.origin
        hub.keyring.check_server_password(request.server_password, guesser)
        if offered is not None:
            if owner is None:
                raise Refused(Reason.BAD_TOKEN, "That token is unknown here. Send `hello` without.")
            _check_may_become(session, owner)
            known, token = owner, offered

    player = replace(known, name=await _name_for(session, known, request.name), can_return=True)
    statements = [] if player == known else [writes.put_player(player)]
    if token is None:
        hub.limits.check_disk()
        hub.limits.new_players.spend(session.origin)
        token = new_token(player.id)
        statements.append(writes.add_token(hash_token(token), player))
    elif statements:
        hub.limits.chatter.spend(player.id)
    if statements:
        await hub.journal.write(*statements)
    if request.bot is not None:
        player = replace(player, is_bot=request.bot)
    await _welcome(session, request, player, token)


async def register(session: Session, request: Register) -> None:
    hub = session.hub
    name = session.player.name if request.name is None else clean_name(request.name)
    keys = name_keys(name)
    if session.player.is_registered and name != session.player.name:
        raise Refused(Reason.INVALID_NAME, f"You are registered as {session.player.name}.")
    if any(not set(keys).isdisjoint(name_keys(word)) for word in _RESERVED_NAMES):
        raise Refused(Reason.NAME_TAKEN, f"{name} cannot be registered. Choose another name.")
    await _check_name_is_free(session, session.player, name)
    hub.limits.chatter.spend(session.player.id)
    hub.limits.new_players.spend(session.origin)
    password_hash = await hub.keyring.hash(request.password, session.origin)
    player = replace(session.player, name=name, can_return=True, is_registered=True)
    token = session.token or new_token(player.id)
    async with hub.registering:
        await _check_name_is_free(session, player, name)
        await hub.journal.write(*writes.register(player, keys, password_hash, hash_token(token)))
    log.info("%s registered", name)
    await _welcome(session, request, player, token)
    _rename_lookalikes(session, player)


async def sign_in(session: Session, request: SignIn) -> None:
    hub = session.hub
    account = await hub.store.account_with_name(name_keys(clean_name(request.name)))
    await hub.keyring.check(
        request.password,
        account.password_hash if account else None,
        session.origin,
        "That name is not registered with that password.",
    )
    assert account is not None
    _check_may_become(session, account.player)
    hub.limits.new_players.spend(session.origin)
    token = new_token(account.player.id)
    await hub.journal.write(writes.add_token(hash_token(token), account.player))
    await _welcome(session, request, replace(account.player, is_bot=session.player.is_bot), token)


async def _owner_of(session: Session, token: str) -> PlayerRecord | None:
    if not (player_id := claimed_owner(token)).isalnum():
        return None
    return await session.hub.store.player_with_token(player_id, hash_token(token))


def _check_may_become(session: Session, player: PlayerRecord) -> None:
    if session.hub.bans.covers_player(player.id):
        raise Refused(Reason.BANNED, "You are banned from this server.")
    if player.id != session.player.id and session.hub.rooms.of_player(session.player.id):
        raise Refused(Reason.BAD_REQUEST, "Finish your games before you become another player.")


async def _name_for(session: Session, player: PlayerRecord, wanted: str | None) -> str:
    name = player.name if wanted is None else clean_name(wanted)
    if player.is_registered:
        return player.name
    try:
        await _check_name_is_free(session, player, name)
    except Refused:
        if wanted is not None:
            raise
        # Somebody registered this player's name while they were away.
        return GUEST_NAME
    return name


async def _check_name_is_free(session: Session, player: PlayerRecord, name: str) -> None:
    account = await session.hub.store.account_with_name(name_keys(name))
    if account is not None and account.player.id != player.id:
        raise Refused(
            Reason.NAME_TAKEN,
            f"{account.player.name} is registered. Sign in, or pick another name.",
        )


async def _welcome(session: Session, request: Request, player: PlayerRecord, token: str) -> None:
    hub, before = session.hub, session.player
    if player.id != before.id:
        await hub.rooms.wake_games_of(player.id)
    welcome = Welcome(PROTOCOL_VERSION, player.name, token, hub.address.url, player.is_registered)
    session.reply(request, welcome)
    session.become(player, token)
    if session.player != before:
        _take_seats(session, is_returning=player.id != before.id)


def _rename_lookalikes(owner: Session, player: PlayerRecord) -> None:
    keys = set(name_keys(player.name))
    for session in list(owner.hub.audience.online.values()):
        if session.player.id != player.id and not keys.isdisjoint(session.name_keys):
            session.become(replace(session.player, name=GUEST_NAME), session.token)
            _take_seats(session, is_returning=False)


def _take_seats(session: Session, *, is_returning: bool) -> None:
    hub = session.hub
    rooms = hub.rooms.of_player(session.player.id)

    def game_line(room: Room) -> bytes:
        if room not in hub.rooms.of_player(session.player.id):
            return b""
        return encode(hub.audience.game_view(room, room.mark_of(session.player.id)))

    def tell(room: Room) -> None:
        hub.journal.post(session.connection, game_line(room), room, partial(game_line, room))

    def tell_of_revived_games(is_stored: bool) -> None:
        """A game whose ending could not be stored is unfinished again."""
        if not is_stored:
            for room in set(hub.rooms.of_player(session.player.id)).difference(rooms):
                tell(room)

    if is_returning:
        hub.journal.after(tell_of_revived_games)
    for room in rooms:
        session.unwatch(room)
        hub.referee.relabel(room, Seat.of(session.player))
        hub.referee.note_presence(room, by=session)
        if is_returning and room.record.game.outcome is None:
            tell(room)
