import asyncio
import json
import random

from net.protocol.codec import MAX_LINE_BYTES
from tests.harness import Table, eventually


async def test_lines_may_be_split_joined_blank_or_end_in_cr_lf(server, connect):
    peer = await connect(server)
    for byte in b'\n \r\n{"type":"ping","id":1}\r\n':
        peer.writer.write(bytes([byte]))
        await asyncio.sleep(0.001)
    peer.writer.write(b'{"type":"ping","id":2}\n\n{"type":"ping","id":"three"}\n')
    assert [(await peer.read())["id"] for _ in range(3)] == [1, 2, "three"]


async def test_a_half_close_still_gets_every_reply_in_order(server, connect):
    peer = await connect(server)
    kinds = ["hello", "create", "ping", "hello", "nonsense", "create"]
    peer.writer.write("\n".join(json.dumps({"type": kind}) for kind in kinds).encode())
    peer.writer.write_eof()
    replies = [json.loads(line)["type"] for line in (await peer.reader.read()).splitlines()]
    assert replies == ["welcome", "game", "pong", "welcome", "error", "game"]


async def test_a_long_pipeline_is_answered_in_order(server, connect):
    peer = await connect(server)
    for number in range(3000):
        peer.send("ping", id=number) if number % 3 else peer.send("get", id=number, game_id="x")
    assert [(await peer.read())["id"] for _ in range(3000)] == list(range(3000))


async def test_text_that_is_not_json_is_shown_the_way_to_help(server, connect):
    peer = await connect(server)
    peer.writer.write(b"hello?\n")
    error = await peer.read()
    assert (error["code"], error["reason"]) == ("INVALID_ARGUMENT", "bad_json")
    assert '{"type":"help"}' in error["message"]
    assert "resign(game_id)" in (await peer.do("help"))["text"]


async def test_an_unknown_field_is_named_and_null_means_absent(server, connect):
    peer = await connect(server)
    error = await peer.ask("create", pasword="secret")
    assert error["reason"] == "bad_request"
    assert "pasword" in error["message"]
    nulls = dict.fromkeys(["rules", "mark", "code", "password", "public", "clock", "computer"])
    assert (await peer.do("create", **nulls))["you"] == "X"


async def test_the_longest_line_passes_and_one_byte_more_closes(server, connect):
    peer = await connect(server)
    peer.writer.write(b'{"type":"ping"}'.ljust(MAX_LINE_BYTES) + b"\r\n")
    assert (await peer.read())["type"] == "pong"
    peer.writer.write(b'{"type":"ping"}'.ljust(MAX_LINE_BYTES + 1) + b'\n{"type":"ping"}\n')
    assert (await peer.read())["reason"] == "line_too_long"
    assert (await peer.read())["type"] == "bye"
    assert await peer.read() is None


async def test_an_endless_line_is_refused_before_it_ends(server, connect):
    peer = await connect(server)
    peer.writer.write(b"x" * 500_000)
    assert (await peer.read())["reason"] == "line_too_long"


async def test_garbage_and_resets_do_not_disturb_another_room(server_process, connect):
    server = server_process()
    table = await Table.start(connect, server)
    dice = random.Random(2)
    for move in (1, 4, 2, 5, 3):
        for _ in range(20):
            noisy = await connect(server)
            noisy.send(dice.choice(["create", "hello", "ping"]))
            noisy.send("watch", code=table.code)
            noisy.writer.write(dice.randbytes(dice.choice([10, 1000, 40_000])))
            dice.choice([noisy.reset, noisy.drop, noisy.writer.write_eof])()
        moved = await table.play(move)
    assert moved["winner"] == "X"


async def test_a_closed_connection_leaves_nothing_behind(server, connect):
    peer = await connect(server)
    await peer.do("create")
    peer.send("hello")
    peer.reset()
    await eventually(lambda: not server.hub.sessions)
    await eventually(lambda: not server.hub.audience.online)
