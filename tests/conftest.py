import os

import pytest

from net.server import Server, Settings
from tests.harness import Peer, ServerProcess
from tests.postgres import PostgresServer, TwoNodes, find_programs

PROTOCOL_TESTS = {
    "test_access",
    "test_framing",
    "test_lobby",
    "test_offers",
    "test_playing",
    "test_presence",
    "test_records",
    "test_seating",
}


def pytest_generate_tests(metafunc):
    """The protocol's tests run, unchanged, against a single server and against a cluster."""
    path = metafunc.definition.path
    is_protocol_test = path.parent.name == "server" and path.stem in PROTOCOL_TESTS
    if is_protocol_test and "backend" in metafunc.fixturenames:
        metafunc.parametrize("backend", ["sqlite", "two nodes"])


@pytest.fixture
def backend():
    return "sqlite"


@pytest.fixture(scope="session")
def postgres():
    programs = find_programs()
    if programs is None:
        give_up = pytest.fail if os.environ.get("TESTS_MAY_SKIP") == "no" else pytest.skip
        give_up("the cluster's tests need PostgreSQL's initdb, which is not installed")
    server = PostgresServer(programs)
    yield server
    server.remove()


@pytest.fixture
def database(postgres):
    return postgres.new_database()


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's own files."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    return home


@pytest.fixture
def server_process(tmp_path_factory):
    """Starts the real `inarow-server` with the given flags. None may print a traceback."""
    started = []

    def start(*flags, **options):
        started.append(ServerProcess(tmp_path_factory.mktemp("server"), flags, **options))
        started[-1].start()
        return started[-1]

    yield start
    for process in started:
        process.kill()
    for process in started:
        assert "Traceback" not in process.log, process.log


@pytest.fixture
async def start_server(tmp_path, caplog, backend, request):
    """Starts a server on this test's loop, on real sockets and a real database."""
    started = []

    kind, defaults = Server, {"data": tmp_path / "server", "port": 0}
    if backend == "two nodes":
        kind, defaults["database"] = TwoNodes, request.getfixturevalue("database")

    async def start(**settings):
        started.append(await kind.start(Settings(**defaults | settings)))
        return started[-1]

    yield start
    for server in started:
        await server.stop()
    assert not [record for record in caplog.get_records("call") if record.exc_info]


@pytest.fixture
async def server(start_server):
    return await start_server()


@pytest.fixture
async def connect():
    """Opens a raw connection to a server. With fields, it says hello with them."""
    peers = []

    async def open_peer(server, **hello):
        peers.append(peer := await Peer.open(server.port))
        if hello:
            await peer.hello(**hello)
        return peer

    yield open_peer
    for peer in peers:
        peer.drop()
