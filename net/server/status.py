"""What a running server says of itself. No code, game id or chat is in it."""

import datetime
import sys
from itertools import islice

from net.server.hub import Hub

_MOST_PLAYERS_LISTED = 200


def count_games(hub: Hub) -> dict[str, int]:
    playing = sum(room.record.has_started for room in hub.rooms.unfinished)
    return {"playing": playing, "waiting": len(hub.rooms.unfinished) - playing}


def status_lines(hub: Hub) -> list[str]:
    games, online = count_games(hub), hub.audience.online
    most = hub.limits.max_connections
    lines = [
        f"address: {hub.address.url}",
        f"up: {datetime.timedelta(seconds=hub.uptime.now_ms() // 1000)}",
        f"storage: {'failing' if hub.journal.is_failing else 'ok'}",
        f"connections: {hub.limits.connections}" + (f" of {most}" if most < sys.maxsize else ""),
        f"games: {games['playing']} playing, {games['waiting']} waiting",
        f"banned: {', '.join(hub.bans.labels.values()) or 'nobody'}",
    ]
    for session in islice(online.values(), _MOST_PLAYERS_LISTED):
        lines.append(f"player {session.player.id} from {session.host}: {session.player.name}")
    if len(online) > _MOST_PLAYERS_LISTED:
        lines.append(f"and {len(online) - _MOST_PLAYERS_LISTED} more players")
    return lines
