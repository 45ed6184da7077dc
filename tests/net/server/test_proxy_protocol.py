from ipaddress import ip_address

import pytest

V2_START = b"\r\n\r\n\0\r\nQUIT\n"


def v2(family, host):
    addresses = ip_address(host).packed * 2 + bytes(4)
    return V2_START + bytes([0x21, family]) + len(addresses).to_bytes(2) + addresses


@pytest.mark.parametrize(
    ("header", "host"),
    [
        (b"PROXY TCP4 192.0.2.7 192.0.2.1 50000 7654\r\n", "192.0.2.7"),
        (b"PROXY UNKNOWN\r\n", "127.0.0.1"),
        (v2(0x11, "192.0.2.7"), "192.0.2.7"),
        (v2(0x21, "2001:db8::7"), "2001:db8::7"),
        (v2(0x21, "::ffff:192.0.2.7"), "192.0.2.7"),
        (V2_START + b"\x20\0\0\0", "127.0.0.1"),
    ],
)
async def test_a_balancers_header_names_the_client(start_server, connect, header, host):
    server = await start_server(proxies="127.0.0.0/8, ::1")
    peer = await connect(server)
    peer.writer.write(header[:9])
    await (await connect(server)).writer.drain()
    peer.writer.write(header[9:] + b'{"type":"ping"}\n')
    assert (await peer.read())["type"] == "pong"
    assert [session.host for session in server.hub.sessions] == [host]


async def test_a_balancer_must_send_it_and_nobody_else_may(start_server, connect):
    balancer = await connect(await start_server(proxies="127.0.0.1", data=None))
    balancer.send("ping")
    assert await balancer.read() is None
    stranger = await connect(await start_server(proxies="192.0.2.1", data=None))
    stranger.writer.write(b"PROXY TCP4 192.0.2.7 192.0.2.1 50000 7654\r\n")
    assert (await stranger.read())["reason"] == "bad_json"
