"""Requests for lists: the lobby, one's own past games, and the leaderboard."""

from game_core.notation import rules_name
from net.protocol.messages import HistoryPage, LeaderboardPage, LobbyPage
from net.protocol.requests import GetHistory, GetLeaderboard, GetLobby
from net.server.handlers.seating import rules_of
from net.server.journal import ANY_ROOM
from net.server.session import Session

_DEFAULT_PAGE = 50


def lobby(session: Session, request: GetLobby) -> None:
    hub, state, limit = session.hub, request.state or "waiting", request.limit or _DEFAULT_PAGE
    rooms = hub.lobby.page(state, request.before, limit + 1)
    if request.notify:
        hub.lobby.to_notify.add(session)
    listed = [hub.audience.listing(room) for room in rooms[:limit]]
    following = listed[-1].game_id if len(rooms) > limit else None
    session.reply(request, LobbyPage(listed, hub.lobby.count(state), following), ANY_ROOM)


async def history(session: Session, request: GetHistory) -> None:
    limit = request.limit or _DEFAULT_PAGE
    await session.hub.journal.settled()
    games = await session.hub.store.past_games(session.player.id, request.before, limit + 1)
    following = games[limit - 1].game_id if len(games) > limit else None
    session.reply(request, HistoryPage(games[:limit], following))


async def leaderboard(session: Session, request: GetLeaderboard) -> None:
    store, rules = session.hub.store, rules_name(rules_of(request.rules))
    offset, limit = request.offset or 0, request.limit or _DEFAULT_PAGE
    await session.hub.journal.settled()
    players = await store.leaders(rules, offset, limit + 1)
    you = await store.standing_of(rules, session.player.id)
    following = offset + limit if len(players) > limit else None
    session.reply(request, LeaderboardPage(players[:limit], you, following))
