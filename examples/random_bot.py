"""A whole bot on the standard library: it joins a game, or hosts one, and plays at random.

Usage: python random_bot.py PORT [CODE]
"""

import json
import random
import socket
import sys

port, *code = sys.argv[1:]
stream = socket.create_connection(("127.0.0.1", int(port))).makefile("rw", encoding="utf-8")


def send(**request):
    print(json.dumps(request), file=stream, flush=True)


send(type="join", code=code[0]) if code else send(type="create", rules="connect4")
for message in map(json.loads, stream):
    if message["type"] in ("error", "bye"):
        sys.exit(message["message"])
    if message["type"] == "game":
        me, rules = message["you"], message["rules"]
        print(f"Playing {me} in room {message['code']}", flush=True)
    if message.get("is_finished"):
        print(f"Winner: {message.get('winner', 'nobody')}")
        break
    if message.get("turn") == me:
        # With gravity, the free cells of the top row are the columns that can be played.
        cells = message["board"][: rules["columns"]] if rules["gravity"] else message["board"]
        choice = random.choice([n for n, content in enumerate(cells, 1) if content == "."])
        where = {"column" if rules["gravity"] else "cell": choice}
        send(type="move", game_id=message["game_id"], **where)
