import pytest

from net.server import Server, Settings
from tests.harness import Peer, ServerProcess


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
async def start_server(tmp_path, caplog):
    """Starts a server on this test's loop, on real sockets and a real database."""
    started = []

    async def start(**settings):
        settings = {"data": tmp_path / "server", "port": 0} | settings
        started.append(await Server.start(Settings(**settings)))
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
