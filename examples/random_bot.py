"""A whole bot on the standard library: it joins a game, or hosts one, and plays at random.

Usage: python random_bot.py INVITE, or to host, python random_bot.py tcp://127.0.0.1:7654
"""

import hashlib
import json
import random
import socket
import ssl
import sys
from urllib.parse import urlsplit

invite = urlsplit(sys.argv[1].strip().lower())
link = socket.create_connection((invite.hostname, invite.port))
if invite.scheme != "tcp":
    tls, fingerprint = ssl.create_default_context(), invite.username or ""
    if fingerprint:  # The invite vouches for the certificate, in place of an authority.
        tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
    link = tls.wrap_socket(link, server_hostname=invite.hostname)
    if not hashlib.sha256(link.getpeercert(True)).hexdigest().startswith(fingerprint):
        sys.exit("The server's certificate is not the one in the invite.")
stream = link.makefile("rw", encoding="utf-8")


def send(**request):
    print(json.dumps(request), file=stream, flush=True)


game_id = invite.path.strip("/")
send(type="join", game_id=game_id) if game_id else send(type="create", rules="connect4")
for message in map(json.loads, stream):
    if message["type"] in ("error", "bye"):
        sys.exit(message["message"])
    if message["type"] == "game":
        me, rules = message["you"], message["rules"]
        print(f"Playing {me} in game {message['game_id']}", flush=True)
    if message.get("is_finished"):
        print(f"Winner: {message.get('winner', 'nobody')}")
        break
    if message.get("turn") == me:
        # With gravity, the free cells of the top row are the columns that can be played.
        cells = message["board"][: rules["columns"]] if rules["gravity"] else message["board"]
        choice = random.choice([n for n, content in enumerate(cells, 1) if content == "."])
        where = {"column" if rules["gravity"] else "cell": choice}
        send(type="move", game_id=message["game_id"], **where)
