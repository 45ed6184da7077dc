"""A cluster's cost per move, and its takeovers: `python -m benchmarks.cluster`."""

import asyncio
import os
import signal
import time
from contextlib import ExitStack

import psutil
import uvloop

from benchmarks import load
from benchmarks.rig import Rig, running_server
from tests.harness import Peer, Table
from tests.postgres import PostgresServer, find_programs

_ROOMS = 1000


async def costs(nodes: list[Rig], database: psutil.Process) -> str:
    def readings() -> list[float]:
        processes = (database, *database.children())
        return [*(n.cpu_seconds for n in nodes), sum(sum(p.cpu_times()[:4]) for p in processes)]

    score = load.Score()
    tables = await load.open_tables([node.port for node in nodes], _ROOMS, score)
    for table in tables:
        table.play()
    await asyncio.sleep(3)
    before = readings()
    await load.measure(time.process_time, score, 0, 10)
    names = ["lead", *["other node"] * (len(nodes) - 1), "PostgreSQL"]
    spent = [after - earlier for earlier, after in zip(before, readings(), strict=True)]
    for table in tables:
        table.close()
    return "; ".join(
        f"{name} {seconds / score.moves * 1e6:.1f} µs ({score.moves / seconds:,.0f} a CPU-second)"
        for name, seconds in zip(names, spent, strict=True)
    )


async def takeover_seconds(lead: Rig, other: Rig, how: signal.Signals) -> float:
    async def connect(node: Rig, **hello: object) -> Peer:
        peer = await Peer.open(node.port)
        await peer.hello(**hello)
        return peer

    table = await Table.start(connect, other)
    lead.process.send_signal(how)
    await asyncio.sleep(0.005)
    started = time.monotonic()
    await table.play(5)
    return time.monotonic() - started


def main() -> None:
    postgres = PostgresServer(find_programs())
    try:
        for count in (1, 2):
            with ExitStack() as stack:
                url = postgres.new_database()
                nodes = [
                    stack.enter_context(running_server("--database", url)) for _ in range(count)
                ]
                for node in nodes:
                    os.sched_setaffinity(node.process.pid, range(os.cpu_count() or 1))
                print(f"{count} node(s): {uvloop.run(costs(nodes, psutil.Process(postgres.pid)))}")
        for how in (signal.SIGTERM, signal.SIGKILL, signal.SIGSTOP):
            url = postgres.new_database()
            with (
                running_server("--database", url) as lead,
                running_server("--database", url) as other,
            ):
                seconds = uvloop.run(takeover_seconds(lead, other, how))
                print(f"The next move after {how.name} of the lead: {seconds:.2f} s")
    finally:
        postgres.remove()


if __name__ == "__main__":
    main()
