import signal
import socket
import subprocess

import pytest

from net.folders import user_folder
from tests.harness import Table, command


def failure_of(*arguments):
    result = subprocess.run(
        [command("inarow-server"), *map(str, arguments)], capture_output=True, text=True, timeout=30
    )
    assert result.returncode != 0
    [line] = result.stderr.splitlines()
    return line


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
async def test_stopping_tells_the_clients_and_forfeits_nothing(server_process, connect, number):
    server = server_process("--grace", 0)
    table = await Table.start(connect, server)
    server.process.send_signal(number)
    for peer in (table.x, table.o):
        assert (await peer.read())["reason"] == "shutting_down"
        peer.drop()
    assert server.process.wait(20) == 0
    server.kill()
    server.start()
    assert (await (await connect(server)).do("get", game_id=table.id))["turn"] == "X"


def test_a_port_in_use_is_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in failure_of("-p", port, "--data", tmp_path)


def test_a_second_server_on_one_folder_is_refused(server_process):
    assert "Another server is using" in failure_of("-p", 0, "--data", server_process().data)


def test_an_unwritable_folder_is_one_line(tmp_path):
    (tmp_path / "file").touch()
    assert "Cannot write to the folder" in failure_of("-p", 0, "--data", tmp_path / "file" / "data")


def test_by_default_it_is_on_loopback_with_its_files_in_the_users_folder():
    arguments = [command("inarow-server"), "-p", "0"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
        first = process.stdout.readline()
        process.terminate()
        others = process.stdout.read().splitlines()
    port = int(first.removeprefix("listening on tcp://127.0.0.1:"))
    assert others[:-1] in ([], [f"listening on tcp://[::1]:{port}"])
    assert "To let friends in, add --public" in others[-1]
    assert user_folder("server", "games.sqlite3").exists()
