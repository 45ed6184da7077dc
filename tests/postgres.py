"""A real PostgreSQL of the tests' own, on loopback, which they may stop and start."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from net.server import Settings


def find_programs():
    """The folder of `initdb`, which Debian keeps off the PATH."""
    found = [shutil.which("initdb"), *Path("/usr/lib/postgresql").glob("*/bin/initdb")]
    return next((Path(path).resolve().parent for path in found if path), None)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class PostgresServer:
    def __init__(self, programs):
        self._programs = programs
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        self._folder = Path(tempfile.mkdtemp(prefix="inarow-postgres-"))
        if self._user:
            shutil.chown(self._folder, self._user)
        self._numbers = itertools.count()
        self.port = free_port()
        self._run("initdb", "--no-sync", "--auth=trust", "--username=inarow", "-E", "UTF8", "data")
        self.start()

    @property
    def pid(self):
        return int((self._folder / "data" / "postmaster.pid").read_text().split()[0])

    def new_database(self):
        """The URL of an empty schema, which is quicker to make than a database."""
        url, schema = (
            f"postgresql://inarow@127.0.0.1:{self.port}/postgres",
            f"s{next(self._numbers)}",
        )
        self._run("psql", url, "-c", f"CREATE SCHEMA {schema}")
        return f"{url}?search_path={schema}"

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k ''"
        self._run("pg_ctl", "-D", "data", "-l", "log", "-o", options, "--wait", "start")

    def crash(self):
        self._run("pg_ctl", "-D", "data", "--mode=immediate", "--wait", "stop")

    def remove(self):
        self.crash()
        shutil.rmtree(self._folder)

    def _run(self, program, *arguments):
        subprocess.run(
            [self._programs / program, *arguments],
            cwd=self._folder,
            user=self._user,
            env={"LC_ALL": "C"},
            stdout=subprocess.DEVNULL,
            check=True,
        )


class TwoNodes:
    """Passes for one server, and like a load balancer gives each new client the other node."""

    @classmethod
    async def start(cls, settings: Settings):
        from net.cluster.node import Node

        cluster = cls()
        cluster.nodes = [await Node.start(settings) for _ in range(2)]
        cluster._turns = itertools.cycle(cluster.nodes)
        return cluster

    @property
    def port(self):
        return next(self._turns).port

    @property
    def address(self):
        return next(self._turns).address

    @property
    def hub(self):
        return next(node.hub for node in self.nodes if node.hub)

    async def stop(self):
        for node in reversed(self.nodes):
            await node.stop()
