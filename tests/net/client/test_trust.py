"""TLS from both ends: what the server announces, and whom the client believes."""

import asyncio
import hashlib
import re
import socket
import ssl
import stat
from dataclasses import replace

import pytest

from net.client import (
    Address,
    Client,
    ConnectFailed,
    ConnectionLost,
    Identity,
    Invite,
    UnknownCertificate,
    WrongCertificate,
    trust,
)
from net.server import Settings, StartupError
from net.server.certificate import make_certificate
from tests.harness import Peer, eventually


def unverified():
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


async def test_public_prints_a_command_whose_fingerprint_lasts(server_process):
    server = server_process("--public", "--advertise", "192.168.1.20")
    assert server.banner.startswith("listening on tls://0.0.0.0:")
    served = ssl.PEM_cert_to_DER_cert(ssl.get_server_certificate(("127.0.0.1", server.port)))
    fingerprint = hashlib.sha256(served).hexdigest()
    command = f"inarow -i tls://{fingerprint[:32]}@192.168.1.20:{server.port}"
    assert f"(this network only):\n  {command}\n" in server.banner
    async with Client(Address.parse(server.url)) as ada:
        game = await ada.create()
        assert game.invite == f"{command.split()[-1]}/{game.id}"
    server.kill()
    server.start()
    assert fingerprint in server.banner


def test_only_public_and_insecure_together_put_plain_tcp_on_the_network(server_process):
    banner = server_process("--public", "--local-port", 0).banner
    assert set(re.findall(r"listening on tcp://(.*):", banner)) <= {"127.0.0.1", "[::1]"}
    assert server_process("--public", "--insecure").banner.startswith("listening on tcp://0.0.0.0")
    with pytest.raises(StartupError, match="goes with --public"):
        Settings(data=None, insecure=True)


async def test_an_invite_is_all_that_a_friend_needs(start_server):
    server = await start_server(tls=True)
    async with Client(server.address) as ada:
        hosted = await ada.create()
        pasted = f" <{hosted.invite[:40].upper()}\r\n{hosted.invite[40:]}>."
        async with Client(Invite.parse(pasted).address) as bob:
            joined = await bob.join(pasted)
            await hosted.play(5)
            await joined.wait_until(lambda: joined.is_my_turn)
    assert joined.game.moves == (5,)


async def test_nothing_is_sent_to_the_wrong_certificate(start_server):
    server = await start_server(tls=True)
    with pytest.raises(WrongCertificate, match="new invite"):
        await Client(replace(server.address, fingerprint="0" * 32)).connect()
    assert server.hub.tally.commits == 0


async def test_a_bare_address_asks_once_and_refuses_a_change(start_server, tmp_path):
    server = await start_server(tls=True)
    bare = Address(port=server.port)
    with pytest.raises(UnknownCertificate) as unknown:
        await Client(bare).connect()
    assert unknown.value.fingerprint == server.fingerprint
    trust(unknown.value.address, unknown.value.fingerprint)
    async with Client(bare) as ada:
        game = await ada.create()
        await server.stop()
        await start_server(tls=True, port=server.port, data=tmp_path / "impostor")
        with pytest.raises(WrongCertificate, match="has changed"):
            await game.finished()
    with pytest.raises(WrongCertificate, match="has changed"):
        await Client(bare).connect()


async def test_a_certificate_that_the_system_trusts_is_accepted(
    start_server, tmp_path, monkeypatch
):
    pem = tmp_path / "own.pem"
    pem.write_bytes(make_certificate("localhost"))
    server = await start_server(cert=pem, key=pem)
    monkeypatch.setenv("SSL_CERT_FILE", str(pem))
    async with Client(Address("localhost", server.port)) as ada:
        assert ada.address.url == f"tls://localhost:{server.port}"


async def test_a_bad_certificate_file_is_named(start_server, tmp_path):
    (tmp_path / "junk.pem").write_text("junk")
    with pytest.raises(StartupError, match=r"junk\.pem.*PEM"):
        await start_server(cert=tmp_path / "junk.pem", key=tmp_path / "junk.pem")


async def test_plain_to_a_tls_port_is_explained(start_server):
    server = await start_server(tls=True)
    with pytest.raises(ConnectionLost, match="wants TLS"):
        await Client(Address(port=server.port, scheme="tcp")).connect()


async def test_a_remote_address_never_falls_back_to_plain(server, monkeypatch):
    monkeypatch.setattr(Address, "is_loopback", False)
    with pytest.raises(ConnectFailed, match="does not speak TLS"):
        await Client(Address(port=server.port)).connect()


async def test_a_silent_port_times_out(monkeypatch):
    monkeypatch.setattr("net.client.dialing.CONNECT_TIMEOUT_SECONDS", 0.1)
    with (
        socket.create_server(("127.0.0.1", 0)) as mute,
        pytest.raises(ConnectFailed, match="timed out"),
    ):
        await Client(Address(port=mute.getsockname()[1])).connect()


async def test_a_stalled_handshake_is_counted_and_ended(start_server):
    server = await start_server(tls=True, handshake_timeout=1)
    stalled = await Peer.open(server.port)
    stalled.writer.write(b"\x16\x03\x01")
    await eventually(lambda: server.hub.limits.connections == 1)
    await eventually(lambda: server.hub.limits.connections == 0)
    stalled.drop()


async def test_tls_carries_floods_farewells_and_server_full(server_process):
    server = server_process("--tls", "--max-connections", 1)
    ada = await Peer.open(server.port, ssl=unverified())
    for number in range(2000):
        ada.send("help", id=number)
    assert [(await ada.read())["id"] for _ in range(2000)] == list(range(2000))
    bob = await Peer.open(server.port, ssl=unverified())
    assert (await bob.read())["reason"] == "server_full"
    stopped = asyncio.create_task(asyncio.to_thread(server.stop))
    assert (await ada.read())["reason"] == "shutting_down"
    assert await ada.read() is None
    assert await stopped == 0


async def test_saved_tokens_are_the_owners_alone(server):
    identity = Identity.claim()
    async with Client(server.address, identity=identity):
        identity.release()
    assert {stat.S_IMODE(path.stat().st_mode) for path in identity.folder.iterdir()} == {0o600}


@pytest.mark.parametrize("text", ["tls://host:1/", "tls://abc@host:1/id", "ftp://host/id", "/"])
def test_a_broken_invite_is_refused(text):
    with pytest.raises(ValueError, match=r"invite|fingerprint|no address"):
        Invite.parse(text)
