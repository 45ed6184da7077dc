"""Prometheus metrics and a health check, served from the loop so that a stalled loop shows."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from http import HTTPStatus

from prometheus_client import CollectorRegistry, Metric, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from net.server.frontage import Frontage
from net.server.status import count_games

_REQUEST_SECONDS = 5
_MOST_AT_ONCE = 16


class Metrics(Collector):
    def __init__(self, server: Frontage) -> None:
        self._server = server
        self._open_requests = 0
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)

    def collect(self) -> Iterable[Metric]:
        yield GaugeMetricFamily("inarow_connections", "Open connections.", self._server.connections)
        if (hub := self._server.hub) is None:
            return
        tally = hub.tally
        yield GaugeMetricFamily(
            "inarow_storage_failing", "1 while commits fail.", int(hub.journal.is_failing)
        )
        yield CounterMetricFamily("inarow_moves", "Moves stored.", tally.moves)
        yield CounterMetricFamily("inarow_commits", "Commits tried.", tally.commits)
        yield CounterMetricFamily("inarow_commit_seconds", "Time in commits.", tally.commit_seconds)
        for family, counts in (
            (
                GaugeMetricFamily("inarow_games", "Unfinished games.", labels=["state"]),
                count_games(hub),
            ),
            (
                CounterMetricFamily("inarow_endings", "Games ended.", labels=["ending"]),
                tally.endings,
            ),
            (
                CounterMetricFamily("inarow_refusals", "Errors sent.", labels=["reason"]),
                tally.refusals,
            ),
        ):
            for label, count in counts.items():
                family.add_metric([label], count)
            yield family

    async def answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._open_requests += 1
        if self._open_requests <= _MOST_AT_ONCE:
            with suppress(OSError, EOFError, asyncio.LimitOverrunError, IndexError):
                head = await asyncio.wait_for(reader.readuntil(b"\r\n\r\n"), _REQUEST_SECONDS)
                status, body = self._page(head.split()[1].partition(b"?")[0])
                writer.write(
                    f"HTTP/1.0 {status.value} {status.phrase}\r\n"
                    "Content-Type: text/plain; version=0.0.4; charset=utf-8\r\n"
                    f"Content-Length: {len(body)}\r\n\r\n".encode()
                    + body
                )
        self._open_requests -= 1
        writer.close()

    def _page(self, path: bytes) -> tuple[HTTPStatus, bytes]:
        if path == b"/metrics":
            return HTTPStatus.OK, generate_latest(self._registry)
        if path not in (b"/health", b"/healthz"):
            return HTTPStatus.NOT_FOUND, b"Try /metrics or /health.\n"
        if trouble := self._server.trouble:
            return HTTPStatus.SERVICE_UNAVAILABLE, f"{trouble}\n".encode()
        return HTTPStatus.OK, b"ok\n"
