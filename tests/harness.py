"""Real servers and raw clients for the tests to drive."""

import asyncio
import json
import os
import re
import socket
import struct
import subprocess
import sys
import time
from collections import deque
from pathlib import Path

ROOT = Path(__file__).parent.parent
PATIENCE_SECONDS = 20


def command(name):
    return str(Path(sys.executable).with_name(name))


async def eventually(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        await asyncio.sleep(0.01)


class ServerProcess:
    def __init__(self, folder, flags, program=None, **popen_options):
        self._program = program or [command("inarow-server")]
        self.data = folder / "data"
        self.port = 0
        self._log_path = folder / "log"
        self._flags = [str(flag) for flag in flags]
        self._popen_options = popen_options

    @property
    def log(self):
        return self._log_path.read_text()

    def start(self):
        """Starts it, on the same port and folder as before if this is a restart."""
        arguments = ["--port", str(self.port), "--data", str(self.data), *self._flags]
        with self._log_path.open("a") as log:
            self.process = subprocess.Popen(
                [*self._program, *arguments],
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                **self._popen_options,
            )
        # Everything that it has to say comes in one write.
        self.banner = os.read(self.process.stdout.fileno(), 65536).decode()
        assert self.banner.startswith("listening on "), self.log
        self.port = int(self.banner.splitlines()[0].rsplit(":", 1)[1])

    @property
    def url(self):
        """Its address on loopback, with the fingerprint if it has one."""
        pinned = re.search(r"tls://\w+@", self.banner)
        return f"{pinned[0] if pinned else 'tcp://'}127.0.0.1:{self.port}"

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def stop(self):
        self.process.terminate()
        return self.process.wait(PATIENCE_SECONDS)


class Peer:
    """A client that knows only JSON lines, so that tests see exactly what is on the wire."""

    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer
        self._events = deque()
        self._next_id = 0

    @classmethod
    async def open(cls, port, **options):
        return cls(*await asyncio.open_connection("127.0.0.1", port, limit=2**22, **options))

    def send(self, kind, **fields):
        self.writer.write(json.dumps({"type": kind, **fields}).encode() + b"\n")

    async def read(self):
        """The next line that has not been looked at, or None once the server has closed."""
        return self._events.popleft() if self._events else await self._read_line()

    async def ask(self, kind, **fields):
        """The reply to a request, without its id. Events on the way are kept for `read`."""
        self._next_id += 1
        self.send(kind, id=self._next_id, **fields)
        return await self.expect_reply(self._next_id)

    async def do(self, kind, **fields):
        reply = await self.ask(kind, **fields)
        assert reply["type"] != "error", reply
        return reply

    async def refusal(self, kind, **fields):
        reply = await self.ask(kind, **fields)
        assert reply["type"] == "error", reply
        return reply["reason"]

    async def hello(self, **fields):
        self.token = (await self.do("hello", **fields))["token"]

    async def expect(self, kind, **fields):
        """Skips ahead to the next line of that type with those values."""
        while True:
            message = await self.read()
            assert message is not None, f"the server closed before a {kind} with {fields}"
            if message["type"] == kind and fields.items() <= message.items():
                return message

    async def expect_reply(self, request_id):
        """Like the second half of `ask`, for a request that has been sent."""
        while True:
            message = await self._read_line()
            assert message is not None, "the server closed instead of answering"
            if message.pop("id", None) == request_id:
                return message
            self._events.append(message)

    async def events(self):
        """Everything that the server has told this peer by now and it has not looked at."""
        await self.do("ping")
        events, self._events = list(self._events), deque()
        return events

    def drop(self):
        self.writer.transport.abort()

    def reset(self):
        linger = struct.pack("ii", 1, 0)
        self.writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
        self.drop()

    async def _read_line(self):
        async with asyncio.timeout(PATIENCE_SECONDS):
            line = await self.reader.readline()
        return json.loads(line) if line else None


class Table:
    """A started game between two peers: ada plays X and bob plays O."""

    def __init__(self, x, o, view):
        self.x, self.o = x, o
        self.id, self.code = view["game_id"], view["code"]
        self._ply = 0

    @classmethod
    async def start(cls, connect, server, **create):
        x, o = await connect(server, name="ada"), await connect(server, name="bob")
        view = await x.do("create", **create)
        await o.do("join", code=view["code"], password=create.get("password"))
        await x.expect("game", turn="X")
        return cls(x, o, view)

    async def play(self, *moves, by="cell"):
        """Plays the moves in turn, sees each reach the opponent, and returns the last `moved`."""
        for move in moves:
            mover, other = (self.x, self.o) if self._ply % 2 == 0 else (self.o, self.x)
            moved = await mover.do("move", game_id=self.id, **{by: move})
            self._ply += 1
            assert await other.expect("moved") == moved
        return moved


class Relay:
    """Stands between a client and a server, and can fail as real networks do."""

    def __init__(self, target_port):
        self.forwards_requests = self.forwards_replies = True
        self.hang_up_after = None
        """Bytes of a request that gets through, on a connection that is then lost. Once only."""
        self.hang_after = None
        """Bytes of a request from which on no reply gets through, until `cut`."""
        self._target_port = target_port
        self._writers = []
        self._tasks = set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *exception):
        self._server.close()
        self.cut()
        await asyncio.gather(*self._tasks)

    def cut(self):
        """Ends the connections there are, and forwards everything on new ones."""
        self.forwards_requests = self.forwards_replies = True
        while self._writers:
            self._writers.pop().transport.abort()

    async def _serve(self, reader, writer):
        self._tasks.add(asyncio.current_task())
        self._writers.append(writer)
        try:
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._target_port)
        except ConnectionError:
            writer.close()
            return
        self._writers.append(far_writer)
        await asyncio.gather(
            self._pump(reader, far_writer, lambda: self.forwards_requests),
            self._pump(far_reader, writer, lambda: self.forwards_replies),
            return_exceptions=True,
        )

    async def _pump(self, reader, writer, is_open):
        try:
            while data := await reader.read(65536):
                if is_open():
                    writer.write(data)
                if self.hang_after and self.hang_after in data:
                    self.hang_after, self.forwards_replies = None, False
                if self.hang_up_after and self.hang_up_after in data:
                    self.hang_up_after, self.forwards_replies = None, False
                    asyncio.get_running_loop().call_later(0.2, self.cut)
        finally:
            writer.close()
