"""Which screen shows, the requests under way, and when the client ends."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Protocol

from tui_client import commands
from tui_client.glyphs import Look
from tui_client.intents import Intent
from tui_client.listings import History, Listing
from tui_client.preferences import THEMES
from tui_client.screens.base import Screen
from tui_client.screens.dialogs import CommandLine, DialogAsker, Help, Page, Question
from tui_client.screens.game import GameScreen
from tui_client.screens.home import HomeScreen
from tui_client.screens.listing import ListingScreen
from tui_client.screens.opening import OpeningScreen
from tui_client.session import TROUBLES, Session
from tui_client.table import Table

_GOODBYE_SECONDS = 2


class Terminal(Protocol):
    def redraw(self) -> None: ...

    def ring_bell(self) -> None: ...

    def copy(self, text: str) -> None: ...

    def use_theme(self, name: str) -> None: ...


class App:
    """It is also the `FrontEnd` of typed commands."""

    terminal: Terminal

    def __init__(self, session: Session, look: Look) -> None:
        self.session = session
        self.look = look
        self.asker = DialogAsker(self)
        self.screen: Screen = OpeningScreen(self)
        self.table: Table | None = None
        self.ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.requests_started = 0
        self._last_list: ListingScreen | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        session.on_change = self._hear_news

    def begin(self, intent: Intent | None) -> None:
        """With an intent, a failure to reach its game ends the client."""

        async def enter(intent: Intent) -> None:
            self.sit_at(await self.session.open(intent, self.asker))

        if intent is None:
            self.go_home().resume()
        else:
            self.start(enter(intent), self.exit)

    def show(self, screen: Screen) -> None:
        self.screen = screen
        self.terminal.redraw()

    def go_home(self) -> HomeScreen:
        self.session.listing = None
        self._turn_to(home := HomeScreen(self))
        return home

    def go_back(self) -> None:
        """From a game: to the list that it was opened from, or else home."""
        if self._last_list is not None and self._last_list.listing is self.session.listing:
            self._turn_to(self._last_list)
        else:
            self.go_home()

    def sit_at(self, table: Table) -> None:
        # The lobby would go on refreshing itself all through the game.
        if not (table.is_replay and isinstance(self.session.listing, History)):
            self.session.listing = None
        self._turn_to(GameScreen(self, table), table)

    def show_listing(self, listing: Listing) -> None:
        if self._last_list is None or self._last_list.listing is not listing:
            self._last_list = ListingScreen(self, listing)
        self._turn_to(self._last_list)

    def show_board(self) -> None:
        self.terminal.redraw()

    def show_help(self) -> None:
        self.show(Help(self))

    def tell(self, text: str) -> None:
        self.screen.tell(text)

    def tell_lines(self, title: str, lines: list[str]) -> None:
        parts = (line.partition(": ") for line in lines)
        self.show(Page(self, title, [[("accent", a), ("text", b + c)] for a, b, c in parts]))

    def type_command(self) -> None:
        self.show(CommandLine(self))

    def run_command(self, line: str) -> None:
        self.start(commands.run(self, line))

    def change_theme(self) -> None:
        self.run_command(f"theme {THEMES[(THEMES.index(self.session.theme) + 1) % len(THEMES)]}")

    def apply_theme(self) -> None:
        self.terminal.use_theme(self.session.theme)

    def start(
        self,
        work: Coroutine[None, None, None],
        on_trouble: Callable[[Exception], None] | None = None,
    ) -> None:
        """Do `work` without holding up the keys. Any error but a known trouble ends the client."""

        def finish(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            error = None if task.cancelled() else task.exception()
            if isinstance(error, TROUBLES):
                (on_trouble or self.screen.warn)(error)
            elif error is not None:
                self.exit(error)
            self.terminal.redraw()

        task = asyncio.create_task(work)
        task.add_done_callback(finish)
        self._tasks.add(task)
        self.requests_started += 1

    def quit(self) -> None:
        """Leave at the player's wish, asking first if that could cost a game."""
        if warning := self.session.quit_warning:
            self.show(Question(self, "Quit", f"{warning} Quit?", self._say_goodbye))
        else:
            self._say_goodbye()

    def exit(self, error: BaseException | None = None) -> None:
        """End now, and leave every game as it is."""
        if self.ended.done():
            return
        if error is None:
            self.ended.set_result(None)
        else:
            self.ended.set_exception(error)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self.session.close()

    def _turn_to(self, screen: Screen, table: Table | None = None) -> None:
        if self.table is not None and self.table is not table:
            self.session.leave(self.table)
        self.table = table
        self.show(screen)

    def _hear_news(self) -> None:
        for table in self.session.unfinished:
            if table.take_bell():
                self.terminal.ring_bell()
        self.terminal.redraw()

    def _say_goodbye(self) -> None:
        async def leave() -> None:
            async with asyncio.timeout(_GOODBYE_SECONDS):
                await self.session.cancel_waiting_rooms()
            self.exit()

        self.start(leave(), lambda trouble: self.exit())
