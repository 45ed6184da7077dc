"""Passwords, registered names, and where secrets may not appear."""

import asyncio
import os
import stat

import pytest

from tests.harness import Table


async def test_a_room_password_guards_join_watch_get_and_chat(server, connect):
    table = await Table.start(connect, server, password="sésame")
    eve = await connect(server)
    for kind in ("join", "watch", "get"):
        for password in (None, "sesame"):
            assert await eve.refusal(kind, game_id=table.id, password=password) == "wrong_password"
    assert await eve.refusal("chat", game_id=table.id, text="hi") == "not_a_player"
    assert await eve.refusal("join", code=table.code, password="sésame") == "game_full"
    assert (await eve.do("watch", code=table.code, password=" se\u0301same\r\n"))["has_password"]
    assert (await table.o.do("join", code=table.code))["you"] == "O"


async def test_a_room_password_outlasts_the_game_and_the_server(start_server, connect):
    first = await start_server()
    table = await Table.start(connect, first, password="sesame")
    await table.x.do("resign", game_id=table.id)
    await first.stop()
    eve = await connect(await start_server())
    assert await eve.refusal("get", game_id=table.id, password="guess") == "wrong_password"
    assert (await eve.do("get", game_id=table.id, password="sesame"))["winner"] == "O"


async def test_a_crowd_with_the_password_still_fills_one_seat(start_server, connect):
    first = await start_server()
    await (await connect(first, name="ada")).do("create", code=1, password="sesame")
    await first.stop()
    server = await start_server()
    crowd = [await connect(server) for _ in range(100)]
    replies = await asyncio.gather(*(p.ask("join", code=1, password="sesame") for p in crowd))
    assert sorted(r.get("you") or r["reason"] for r in replies) == ["O"] + ["game_full"] * 99


@pytest.mark.parametrize("source", ["file", "environment"])
async def test_a_server_password_guards_everything(server_process, connect, tmp_path, source):
    if source == "file":
        (tmp_path / "password").write_bytes(b"\xef\xbb\xbfopen up\r\n\r\n")
        server = server_process("--password-file", tmp_path / "password")
    else:
        server = server_process(env=os.environ | {"INAROW_SERVER_PASSWORD": "open up"})
    ada = await connect(server, server_password="open up")
    game_id = (await ada.do("create"))["game_id"]
    eve = await connect(server)
    await eve.do("ping")
    for kind, fields in [
        ("hello", {}),
        ("hello", {"server_password": "open"}),
        ("hello", {"token": ada.token}),
        ("create", {}),
        ("get", {"game_id": game_id}),
        ("register", {"name": "eve", "password": "secret"}),
        ("sign_in", {"name": "eve", "password": "secret"}),
    ]:
        assert await eve.refusal(kind, **fields) == "wrong_server_password"


async def test_a_registered_name_is_reserved_in_every_lookalike(server, connect):
    await (await connect(server)).do("register", name="Alice Moon", password="secret")
    eve = await connect(server)
    for name in [
        "alice moon",
        "ALICE  MOON",
        "Аlice Мооn",
        "AIice M00n",
        "Ａｌｉｃｅ Ｍｏｏｎ",
        "𝐀𝐥𝐢𝐜𝐞 𝐌𝐨𝐨𝐧",
        "Ali\u200dce Moon\ufe0f",
        "alice rnoon",
    ]:
        assert await eve.refusal("hello", name=name) == "name_taken", name
        assert await eve.refusal("register", name=name, password="secret") == "name_taken"
    for name in ["Alice", "Alicé Moon", "Alice Noon"]:
        assert (await eve.do("hello", name=name))["name"] == name


async def test_only_one_of_many_registers_a_name(server, connect):
    rivals = [await connect(server) for _ in range(4)]
    replies = await asyncio.gather(
        *(p.ask("register", name="ada", password="secret") for p in rivals)
    )
    assert sorted(r.get("reason", "") for r in replies) == [""] + ["name_taken"] * 3


async def test_guests_lose_a_name_that_gets_registered(server, connect):
    away = await connect(server, name="ada")
    away.drop()
    table = await Table.start(connect, server)
    await (await connect(server)).do("register", name="Ada", password="secret")
    assert (await table.o.expect("presence"))["players"]["X"]["name"] == "guest"
    assert (await (await connect(server)).do("hello", token=away.token))["name"] == "guest"


async def test_signing_in_elsewhere_brings_the_games_along(server, connect):
    table = await Table.start(connect, server)
    assert (await table.x.do("register", password="secret"))["token"] == table.x.token
    laptop = await connect(server, name="someone")
    assert await laptop.refusal("sign_in", name="ada", password="wrong") == "wrong_password"
    assert await laptop.refusal("sign_in", name="nobody", password="secret") == "wrong_password"
    welcome = await laptop.do("sign_in", name=" ADA", password="secret")
    assert (welcome["name"], welcome["registered"]) == ("ada", True)
    assert (await laptop.expect("game"))["players"]["X"]["registered"]
    assert (await table.x.expect("bye"))["reason"] == "replaced"

    await laptop.do("register", password="a new one")
    again = await connect(server)
    assert await again.refusal("hello", token=table.x.token) == "bad_token"
    assert await again.refusal("sign_in", name="ada", password="secret") == "wrong_password"
    assert (await again.do("hello", name="other", token=welcome["token"]))["name"] == "ada"


async def test_no_secret_is_in_a_file_a_log_or_anothers_messages(server_process, connect):
    environment = os.environ | {"INAROW_SERVER_PASSWORD": "server-secret"}
    server = server_process("--log-level", "debug", env=environment)
    ada = await connect(server, name="ada", server_password="server-secret")
    bob = await connect(server, name="bob", server_password="server-secret")
    await ada.do("register", password="account-secret")
    room = await ada.do("create", password="room-secret")
    heard = [
        await bob.ask("join", code=room["code"], password="wrong-secret"),
        await bob.ask("join", code=room["code"], pasword="room-secret"),
        await bob.ask("register", password=["account-secret"]),
        await bob.do("join", code=room["code"], password="room-secret"),
        await bob.events(),
    ]
    files = [path for path in server.data.iterdir() if path.is_file()]
    everything = b"".join(f.read_bytes() for f in files) + f"{server.log}{heard}".encode()
    assert b"ada" in everything
    assert b"-secret" not in everything
    assert ada.token.encode() not in everything
    modes = {stat.S_IMODE(path.stat().st_mode) for path in server.data.iterdir()}
    assert (modes, stat.S_IMODE(server.data.stat().st_mode)) == ({0o600}, 0o700)
