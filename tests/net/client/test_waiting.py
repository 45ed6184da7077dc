import asyncio

from net.client import Address, Client


async def test_a_request_made_just_as_the_link_drops_waits_for_the_next(server):
    async with Client(Address(port=server.port)) as client:
        client._link.close()
        assert (await client.create()).you == "X"


async def test_waiting_for_a_password_hash_is_not_taken_for_a_dead_link(server):
    async with Client(Address(port=server.port), name="ada", heartbeat_seconds=0.3) as client:
        async with server.hub.keyring._queue_of("loopback"):
            registering = asyncio.create_task(client.register("a password"))
            await asyncio.sleep(1)
        await registering
        assert client.is_registered
