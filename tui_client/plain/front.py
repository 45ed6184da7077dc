"""Plain mode's side of the typed commands, and its loop."""

import asyncio
import logging
import signal
from collections.abc import Callable, Coroutine
from contextlib import suppress

import click

from net.client import Status
from tui_client import commands
from tui_client.admission import Declined
from tui_client.intents import Intent, Options
from tui_client.listings import Listing
from tui_client.plain.console import Console
from tui_client.plain.narrator import Narrator
from tui_client.session import TROUBLES, Session
from tui_client.table import Table

_RESUME_SECONDS = 3
_GOODBYE_SECONDS = 2
_SCRIPT_PATIENCE_SECONDS = 60


class Plain:
    def __init__(self, session: Session, console: Console) -> None:
        self.session = session
        self.asker = console
        self._console = console
        self._narrator: Narrator | None = None
        self._wants_to_quit = False
        self._changed = asyncio.Event()
        session.on_change = self._narrate

    @property
    def table(self) -> Table | None:
        return self._narrator.table if self._narrator else None

    def sit_at(self, table: Table) -> None:
        if self.table is not None and self.table is not table:
            self.session.leave(self.table)
        self._narrator = Narrator(table)
        self._narrate()

    def go_home(self) -> None:
        if self.table is not None:
            self.session.leave(self.table)
        self._narrator = None
        self.tell(f"You are {self.session.name}. Try computer, host or join CODE, or type help.")

    def show_listing(self, listing: Listing) -> None:
        # `open 3` must mean the line that was printed.
        listing.is_live = False
        lines = [
            _list_line(number, listing, row.cells) for number, row in enumerate(listing.rows, 1)
        ]
        can_open = any(row.intent for row in listing.rows)
        advice = ["Type open NUMBER to open one."] * can_open + ["Type more."] * listing.has_more
        last = " ".join([listing.note, *advice]).strip()
        self.tell_lines(listing.title, (lines or [listing.when_empty]) + [last] * bool(last))

    def show_board(self) -> None:
        if self._narrator is not None:
            self._console.write(*self._narrator.board())

    def tell(self, text: str) -> None:
        self._console.write(text)

    def tell_lines(self, title: str, lines: list[str]) -> None:
        self._console.write(f"{title}:", *lines)

    def apply_theme(self) -> None:
        """Plain mode has no colours. The theme is kept for the full screen."""

    def quit(self) -> None:
        self._wants_to_quit = True

    async def run(self, intent: Intent | None) -> None:
        """With an intent, a failure to reach its game is raised."""
        if intent is None:
            self.go_home()
            await self._resume()
        else:
            self.sit_at(await self.session.open(intent, self.asker))
        while await self._take_command():
            pass
        with suppress(*TROUBLES):
            async with asyncio.timeout(_GOODBYE_SECONDS):
                await self.session.cancel_waiting_rooms()
                # The opponent's last move could not be made once the server here has gone.
                if self.session.is_hosting and not self._console.is_terminal:
                    await self._until(self._has_nothing_to_wait_for)

    async def _resume(self) -> None:
        for address in self.session.servers_to_resume:
            try:
                async with asyncio.timeout(_RESUME_SECONDS):
                    table = await self.session.resume(address, _NoQuestions())
            except TROUBLES as trouble:
                cause = str(trouble) or f"{address} does not answer."
                self.tell(f"Cannot get back to your game. {cause} Type resume to try again.")
            else:
                if table is not None and self.table is None:
                    self.sit_at(table)

    async def _take_command(self) -> bool:
        """False when there will be no more."""
        try:
            if (line := await self._console.read()) is None:
                await self._finish_review()
                return False
            if self._console.is_terminal:
                await commands.run(self, line)
            else:
                await self._run_scripted(line)
            self._narrate()
            return not (self._wants_to_quit and await self._may_quit())
        except TROUBLES as trouble:
            self.tell(f"Error: {trouble}")
            return True

    async def _run_scripted(self, line: str) -> None:
        """A script cannot see the board, so it is kept in step with the game."""
        if (found := commands.parse(line)) and found[0].waits_in_a_script:
            await self._while_linked(self._until(self._has_nothing_to_wait_for))
        await self._while_linked(commands.run(self, line))
        self._narrate()
        if self.table is not None and self.table.remote.computer and self.table.is_playing:
            await self._while_linked(self._until(self._has_nothing_to_wait_for))
        await self._finish_review()

    async def _while_linked(self, work: Coroutine[None, None, None]) -> None:
        """Nobody is there to press Ctrl-C, so a script ends if its server stays away."""

        async def give_up() -> None:
            while True:
                await self._until(self._is_link_down)
                async with asyncio.timeout(_SCRIPT_PATIENCE_SECONDS):
                    await self._until(lambda: not self._is_link_down())

        task, watchdog = asyncio.create_task(work), asyncio.create_task(give_up())
        try:
            await asyncio.wait([task, watchdog], return_when=asyncio.FIRST_COMPLETED)
            if not task.done() and watchdog.exception():
                raise ServerGone(
                    f"The server has been away for {_SCRIPT_PATIENCE_SECONDS} seconds."
                )
            task.result()
        finally:
            task.cancel()
            watchdog.cancel()

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            await self._changed.wait()

    async def _finish_review(self) -> None:
        if self.table and self.table.review and self.table.review.task:
            await asyncio.wait([self.table.review.task])
            self._narrate()

    async def _may_quit(self) -> bool:
        self._wants_to_quit = False
        if self._console.is_terminal and (warning := self.session.quit_warning):
            return await self.asker.confirm("Quit", f"{warning} Quit?")
        return True

    def _has_nothing_to_wait_for(self) -> bool:
        table = self.table
        if table is None or table.client.status is Status.CLOSED:
            return True
        if table.remote.outcome is None:
            return table.mover is not None
        return not (table.is_queued or table.offers_rematch)

    def _is_link_down(self) -> bool:
        return self.table is not None and self.table.client.status is Status.RECONNECTING

    def _narrate(self) -> None:
        if self._narrator is not None:
            self._console.write(*self._narrator.news())
        self._changed.set()
        self._changed.clear()


class ServerGone(click.ClickException):
    """It is none of the `TROUBLES`, so that it ends the script and not just one command."""


class _NoQuestions:
    """The first lines of input are commands, and must not be taken for answers."""

    async def confirm(self, title: str, question: str) -> bool:
        raise Declined("Its server has a question for you.")

    async def ask(
        self, title: str, question: str, *, is_secret: bool = False, draft: str = ""
    ) -> str:
        raise Declined("Its server has a question for you.")


def _list_line(number: int, listing: Listing, cells: tuple[str, ...]) -> str:
    named = zip(listing.headings, cells, strict=True)
    return f"{number}. " + "; ".join(f"{h}: {cell}" if h else cell for h, cell in named if cell)


async def run_plain(options: Options, intent: Intent | None) -> None:
    session = Session.claim(options, intent)
    # With no handler at all, a hosted server's warnings would be printed among the moves.
    logging.getLogger().addHandler(logging.NullHandler())
    work: asyncio.Task[None] = asyncio.create_task(
        Plain(session, Console(lambda: work.cancel())).run(intent)
    )
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(ending, work.cancel)
    try:
        with suppress(asyncio.CancelledError):
            await work
    finally:
        session.on_change = lambda: None
        await session.close()
