"""Stands between us and one bot, and leaves nothing of it running.

    keeper.py LIFELINE MEMORY_BYTES COMMAND...

LIFELINE is the reading end of a pipe, which closes when we let go of the bot or are killed.
This is run as a script, once for each process, so it imports as little as it can.
"""

import _thread
import ctypes
import os
import resource
import signal
import sys
from contextlib import suppress

CANNOT_RUN = 127
SIGNALLED = 128

_PR_SET_CHILD_SUBREAPER = 36


def _become(command: list[str], memory_bytes: int) -> None:
    try:
        os.setsid()
        for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(ignored_by_python, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if memory_bytes and sys.platform == "linux":
            # Not RLIMIT_AS: Node and Java reserve far more addresses than they ever use.
            resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))
        os.execvp(command[0], command)
    except (OSError, ValueError) as error:
        print(f"Cannot run {command[0]}: {error}", file=sys.stderr, flush=True)
    finally:
        os._exit(CANNOT_RUN)


def _kill(pid: int) -> None:
    for kill in (os.kill, os.killpg):
        with suppress(OSError):
            kill(pid, signal.SIGKILL)


def _kill_when_cut(lifeline: int, bot: int) -> None:
    os.read(lifeline, 1)
    _kill(bot)


def _kill_orphans() -> None:
    """Linux hands us the descendants that left the bot's group, a generation at a time."""
    with suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0]:
                continue
            for pid in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208
                with suppress(OSError), open(f"/proc/{pid}/stat", "rb") as stat:  # noqa: PTH123
                    if int(stat.read().rpartition(b")")[2].split()[1]) == os.getpid():
                        _kill(int(pid))
            os.wait()


def _keep(lifeline: int, memory_bytes: int, command: list[str]) -> None:
    os.set_inheritable(lifeline, False)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    if (bot := os.fork()) == 0:
        _become(command, memory_bytes)
    _thread.start_new_thread(_kill_when_cut, (lifeline, bot))
    while (ended := os.wait())[0] != bot:
        pass
    with suppress(OSError):
        os.killpg(bot, signal.SIGKILL)
    _kill_orphans()
    code = os.waitstatus_to_exitcode(ended[1])
    os._exit(code if code >= 0 else SIGNALLED - code)


if __name__ == "__main__":
    _keep(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
