"""What each request does. A handler checks everything before it changes anything."""

from collections.abc import Mapping

from net.protocol import requests
from net.server.handlers import accounts, chat, greeting, listings, offers, playing, seating
from net.server.session import Handler

HANDLERS: Mapping[type[requests.Request], Handler] = {
    requests.Hello: accounts.hello,
    requests.Register: accounts.register,
    requests.SignIn: accounts.sign_in,
    requests.Ping: greeting.ping,
    requests.Help: greeting.explain,
    requests.Create: seating.create,
    requests.QuickMatch: seating.quick_match,
    requests.Join: seating.join,
    requests.Watch: seating.watch,
    requests.Unwatch: seating.unwatch,
    requests.Get: seating.get,
    requests.Move: playing.move,
    requests.Resign: playing.resign,
    requests.Draw: offers.draw,
    requests.Rematch: offers.rematch,
    requests.Decline: offers.decline,
    requests.Say: chat.say,
    requests.GetLobby: listings.lobby,
    requests.GetHistory: listings.history,
    requests.GetLeaderboard: listings.leaderboard,
}
