"""Connect Four load on raw lines, with the same seeded moves as the peers' driver."""

import asyncio
import gc
import itertools
import ssl
import time
from collections.abc import Callable, Sequence
from typing import Any

import msgspec

from benchmarks.rig import Rig

_AT_ONCE = 50
_COLUMNS = 7
_WORD = 0xFFFFFFFF


class _Message(msgspec.Struct, gc=False):
    type: str
    game_id: str = ""
    you: str = ""
    mark: str = ""
    cell: int = 0
    board: str = ""
    turn: str = ""
    is_finished: bool = False
    message: str = ""


_decode_lines = msgspec.json.Decoder(_Message).decode_lines


class Score:
    def __init__(self) -> None:
        self.moves = self.games = 0
        self.latencies: list[float] = []
        self.failure: str | None = None


class _Seat(asyncio.Protocol):
    def __init__(self, table: "Table", mark: str) -> None:
        self._table, self.mark = table, mark
        self._partial = b""

    def connection_made(self, transport: Any) -> None:
        self.transport = transport
        transport.write(b'{"type":"hello","name":"player %b"}\n' % self.mark.encode())

    def data_received(self, data: bytes) -> None:
        whole, _, self._partial = (self._partial + data).rpartition(b"\n")
        for message in _decode_lines(whole):
            self._table.hear(self, message)


class Table:
    """Two players. After `play`, each moves on seeing the other's move, or `pace` seconds apart."""

    def __init__(
        self, index: int, score: Score, create: dict[str, object], pace: float = 0
    ) -> None:
        self.on_end: Callable[[], object] = self._create
        self._score = score
        self._pace = pace
        self._create_line = msgspec.json.encode({"type": "create", "rules": "connect4", **create})
        self._dice = (index + 1) * 0x9E3779B1 & _WORD
        self._loop = asyncio.get_running_loop()
        self._started = self._loop.create_future()
        self._is_playing = False
        self._x, self._o = _Seat(self, "X"), _Seat(self, "O")

    async def open(self, ports: Sequence[int], tls: ssl.SSLContext | None = None) -> "Table":
        for seat, port in ((self._x, ports[0]), (self._o, ports[-1])):
            await self._loop.create_connection(lambda seat=seat: seat, "127.0.0.1", port, ssl=tls)
        self._create()
        await self._started
        return self

    def play(self) -> None:
        self._is_playing = True
        self._move(self._x, "." * _COLUMNS)

    def close(self) -> None:
        self._is_playing = False
        self._x.transport.close()
        self._o.transport.close()

    def hear(self, seat: _Seat, message: _Message) -> None:
        if message.type == "moved":
            if message.mark != seat.mark:
                self._see_move(seat, message)
        elif message.type == "game" and seat is self._x and not message.is_finished:
            self._game_id = message.game_id.encode()
            if not message.turn:
                self._o.transport.write(b'{"type":"join","game_id":"%b"}\n' % self._game_id)
            elif self._is_playing:
                self._move_in_time(seat, message.board)
            elif not self._started.done():
                self._started.set_result(None)
        elif message.type == "error":
            self._score.failure = message.message

    def _see_move(self, seat: _Seat, message: _Message) -> None:
        score = self._score
        score.moves += 1
        score.latencies.append(time.perf_counter() - self._sent_at)
        if (message.cell - 1) % _COLUMNS != self._column:
            score.failure = "the server and the driver disagree"
        if message.is_finished:
            score.games += 1
            self.on_end()
        else:
            self._move_in_time(seat, message.board)

    def _create(self) -> None:
        self._x.transport.write(self._create_line + b"\n")

    def _move_in_time(self, seat: _Seat, board: str) -> None:
        if self._pace:
            wait = self._sent_at + self._pace - time.perf_counter()
            self._loop.call_later(max(wait, 0), self._move, seat, board)
        else:
            self._move(seat, board)

    def _move(self, seat: _Seat, board: str) -> None:
        if not self._is_playing:
            return
        dice = self._dice
        while True:
            dice ^= dice << 13 & _WORD
            dice ^= dice >> 17
            dice ^= dice << 5 & _WORD
            if board[dice % _COLUMNS] == ".":
                break
        self._dice, self._column = dice, dice % _COLUMNS
        self._sent_at = time.perf_counter()
        line = b'{"type":"move","game_id":"%b","column":%d}\n' % (self._game_id, self._column + 1)
        seat.transport.write(line)


async def open_tables(
    ports: Sequence[int],
    count: int,
    score: Score,
    *,
    pace: float = 0,
    tls: ssl.SSLContext | None = None,
    **create: object,
) -> list[Table]:
    slots = asyncio.Semaphore(_AT_ONCE)

    async def open_one(index: int) -> Table:
        async with slots:
            return await Table(index, score, create, pace).open(ports, tls)

    return await asyncio.gather(*map(open_one, range(count)))


async def measure(
    cpu_seconds: Callable[[], float], score: Score, warm_up: float, seconds: float
) -> dict[str, float]:
    await asyncio.sleep(warm_up)
    # The driver's own collections would pass for the server's latency.
    gc.disable()
    score.moves = score.games = 0
    score.latencies.clear()
    before = cpu_seconds()
    await asyncio.sleep(seconds)
    spent_us = (cpu_seconds() - before) * 1e6
    gc.enable()
    if score.failure or not score.moves:
        raise RuntimeError(score.failure or "no moves were played")
    latencies = sorted(score.latencies)
    return {
        "moves_per_s": score.moves / seconds,
        "cpu_us_per_move": spent_us / score.moves,
        "cpu_us_per_game": spent_us / max(score.games, 1),
        "p50_ms": latencies[len(latencies) // 2] * 1000,
        "p99_ms": latencies[len(latencies) * 99 // 100] * 1000,
        "max_ms": latencies[-1] * 1000,
    }


async def moves(
    rig: Rig, rooms: int, warm_up: float, seconds: float, *, pace: float = 0, **options: Any
) -> dict[str, float]:
    """Rooms that play game after game on the same two connections."""
    score = Score()
    tables = await open_tables([rig.port], rooms, score, pace=pace, **options)
    for index, table in enumerate(tables):
        asyncio.get_running_loop().call_later(pace * index / rooms, table.play)
    try:
        return await measure(lambda: rig.cpu_seconds, score, warm_up, seconds)
    finally:
        for table in tables:
            table.close()


async def whole_games(rig: Rig, lanes: int, warm_up: float, seconds: float) -> dict[str, float]:
    """Each game on two new connections, with two new players and a new room."""
    score, indexes = Score(), itertools.count()

    async def lane() -> None:
        while True:
            table = await Table(next(indexes), score, {}).open([rig.port])
            ended = asyncio.Event()
            table.on_end = ended.set
            table.play()
            try:
                await ended.wait()
            finally:
                table.close()

    tasks = [asyncio.create_task(lane()) for _ in range(lanes)]
    try:
        return await measure(lambda: rig.cpu_seconds, score, warm_up, seconds)
    finally:
        for task in tasks:
            task.cancel()


async def idle_rooms(rig: Rig, rooms: int, tls: ssl.SSLContext | None = None) -> dict[str, float]:
    await asyncio.sleep(1)
    empty_kb = rig.resident_kb
    tables = await open_tables([rig.port], rooms, Score(), tls=tls)
    await asyncio.sleep(3)
    kb_per_room = (rig.resident_kb - empty_kb) / rooms
    for table in tables:
        table.close()
    return {"kb_per_room": kb_per_room}
