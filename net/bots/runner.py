"""Running one bot, of any kind, for game after game."""

import asyncio
import shlex
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Self, TypeVar

from game_core import Game, Mark, Rules
from game_core.notation import move_name, rules_name
from net.bots.adapters.base import Adapter
from net.bots.adapters.gomocup import Gomocup
from net.bots.adapters.hosted import Hosted
from net.bots.adapters.program import Program
from net.bots.entrants import Entrant, Kind, NotABot
from net.bots.limits import Limits, kind_option, limit_options
from net.bots.log import Log, clean_lines
from net.bots.process import Fault, Process, Silence
from net.protocol.text import clean

__all__ = ["Bot", "Forfeit", "Limits", "kind_option", "limit_options"]

Result = TypeVar("Result")

_ADAPTERS: dict[Kind, type[Adapter]] = {
    Kind.PYTHON: Hosted,
    Kind.KAGGLE: Hosted,
    Kind.COMPUTER: Hosted,
    Kind.GOMOCUP: Gomocup,
    Kind.PROGRAM: Program,
}
_MOVES_TO_PLAN_FOR = 20
_LONGEST_REASON = 200
# The computer paces itself, and the solver's first use compiles it.
_COMPUTER_LIMITS = Limits(startup_time=120, memory_mb=0)
_COMPUTER_EXTRA_SECONDS = 120


class Forfeit(Exception):
    """The bot has lost this game. Its process is gone, and `report` is already in its log."""

    def __init__(self, reason: str, report: str) -> None:
        super().__init__(reason)
        self.reason = reason
        """For anyone to see, after the bot's name: `returned 9, which is off the board`."""
        self.report = report
        """For its author: the position, the traceback and a command that reproduces it."""


class Bot:
    """Plays one game at a time. After a forfeit, the next game gets a new process.

    What it prints goes to `log_path`, which several may share, and to `echo`.
    """

    def __init__(
        self,
        entrant: Entrant,
        limits: Limits,
        log_path: Path | None = None,
        *,
        echo: Callable[[str], None] | None = None,
    ) -> None:
        self.entrant, self.limits = entrant, limits
        self.slowest_seconds = 0.0
        """Its longest move in any game so far."""
        self.notes: dict[str, None] = {}
        """What its author should know, such as which function is called."""
        self._is_computer = entrant.kind is Kind.COMPUTER
        self._process_limits = _COMPUTER_LIMITS if self._is_computer else limits
        self._log = Log(log_path, echo)
        self._adapter: Adapter | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def start_game(self, rules: Rules, mark: Mark, seed: int) -> None:
        """Raises `Forfeit`."""
        self._rules, self._mark, self._seed = rules, mark, seed
        self._bank_seconds = self.limits.bank_seconds
        self._turns = 0
        self._log.begin(f"loading, as {mark} with seed {seed}")
        seconds = self._process_limits.startup_time
        await self._guard(self._start(), None, seconds, "was not ready within {:.3g} s")

    async def choose(self, game: Game, clock_seconds: float | None = None) -> int:
        """A legal cell. `clock_seconds` is what a server's clock has left. Raises `Forfeit`.

        Cancelling it ends the process, and so the bot's part in this game.
        """
        assert self._adapter is not None, "no game has been started"
        seconds, bank = self.limits.move_seconds, self._bank_seconds
        allowed = seconds + bank + (_COMPUTER_EXTRA_SECONDS if self._is_computer else 0)
        if clock_seconds is not None:
            seconds = min(seconds, clock_seconds / _MOVES_TO_PLAN_FOR)
            bank = min(bank, clock_seconds - seconds)
        self._log.begin(f"move {game.ply + 1}, as {self._mark} with seed {self._seed}")
        started_at = time.monotonic()
        choice = self._adapter.choose(game, seconds, bank)
        cell = await self._guard(choice, game, allowed, "did not move within {:.3g} s")
        self._turns += 1
        spent = time.monotonic() - started_at
        self.slowest_seconds = max(self.slowest_seconds, spent)
        overrun = max(0, spent - self.limits.move_seconds)
        self._bank_seconds = max(0, self._bank_seconds - overrun)
        return cell

    async def end_game(self) -> None:
        """Never raises `Forfeit`, and does no harm after one."""
        if self._adapter is not None and not await self._adapter.end_game():
            await self.close()

    async def close(self) -> None:
        """End its process and all their children. Another game would start a new one."""
        adapter, self._adapter = self._adapter, None
        if adapter is not None:
            await adapter.process.kill()
        self._log.flush()

    async def _start(self) -> None:
        entrant, limits = self.entrant, self._process_limits
        if reason := entrant.why_cannot_play(self._rules):
            raise Fault(reason)
        if self._adapter is None or not self._adapter.process.is_running:
            await self.close()
            adapter_type = _ADAPTERS[entrant.kind]
            folder = entrant.main and entrant.main.parent
            try:
                command = adapter_type.command(entrant)
                process = await Process.start(command, folder, limits, self._log.printed)
            except (NotABot, FileNotFoundError, PermissionError) as error:
                raise Fault("could not be started", str(error)) from None
            self._adapter = adapter_type(entrant, limits, process, self.notes)
        await self._adapter.start_game(self._rules, self._mark, self._seed)

    async def _guard(
        self, step: Awaitable[Result], game: Game | None, seconds: float, if_late: str
    ) -> Result:
        loop = asyncio.get_running_loop()
        try:
            async with asyncio.timeout(None) as timeout:
                # If our own loop was held up, an answer that came in time is still read first.
                timer = loop.call_later(seconds, lambda: timeout.reschedule(loop.time() + 0.002))
                try:
                    return await step
                finally:
                    timer.cancel()
        except TimeoutError:
            fault: Fault = Silence(if_late.format(seconds))
        except Fault as error:
            fault = error
        except BaseException:
            await self.close()
            raise
        await self.close()
        detail = _ADAPTERS[self.entrant.kind].advice if isinstance(fault, Silence) else fault.detail
        reason = clean(fault.reason)[:_LONGEST_REASON]
        report = self._report(reason, detail, game)
        self._log.report(report)
        raise Forfeit(reason, report)

    def _report(self, reason: str, detail: str, game: Game | None) -> str:
        when = f"at move {game.ply + 1}" if game else "while loading"
        printed = self._log.recent
        parts = [
            f"{self.entrant.name} forfeits as {self._mark} {when}: it {reason}.",
            str(game or ""),
            clean_lines(detail),
            printed and f"The last that it printed:\n{printed}",
            f"To see it again:\n{clean(shlex.join(self._reproduction(game)))}",
        ]
        return "\n\n".join(filter(None, parts))

    def _reproduction(self, game: Game | None) -> list[str]:
        entrant, rules = self.entrant, self._rules
        command = ["inarow-bot", "check", str(entrant.path or entrant.name)]
        command += [] if self._is_computer else ["--kind", entrant.kind]
        command += ["--game", rules_name(rules), "--seed", str(self._seed)]
        if game is not None:
            command += ["--position", ",".join(move_name(rules, cell) for cell in game.moves)]
            if self._turns:
                command += ["--since", str(max(1, game.ply + 1 - 2 * self._turns))]
        return command + self.limits.as_arguments()
