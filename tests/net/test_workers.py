import asyncio
import os
import signal
import time

import pytest

from net.workers import WorkerFailed, Workers


@pytest.fixture
async def workers():
    pool = Workers(2)
    yield pool
    await pool.close()


async def test_the_pool_is_bounded_and_reused(workers):
    pids = await asyncio.gather(*(workers.run(os.getpid) for _ in range(10)))
    assert len(set(pids) - {os.getpid()}) == 2


async def test_a_dead_worker_is_replaced(workers):
    pid = await workers.run(os.getpid)
    os.kill(pid, signal.SIGKILL)
    assert await workers.run(os.getpid) != pid


async def test_a_job_that_raises_or_kills_its_workers_fails_alone(workers):
    with pytest.raises(WorkerFailed, match="ValueError"):
        await workers.run(int, "x")
    with pytest.raises(WorkerFailed, match="died"):
        await workers.run(os._exit, 1)
    assert await workers.run(int, "7") == 7


async def test_cancelling_a_job_ends_its_worker(workers):
    pid = await workers.run(os.getpid)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(workers.run(time.sleep, 60), 0.1)
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


async def test_closing_in_mid_job_starts_no_new_worker():
    workers = Workers(1)
    await workers.run(abs, 1)
    job = asyncio.create_task(workers.run(time.sleep, 2))
    await asyncio.sleep(0)
    await workers.close()
    with pytest.raises(WorkerFailed, match="closed"):
        await job
