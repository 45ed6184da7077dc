"""Which screen shows, the requests under way, and when the client ends."""

import asyncio
from collections.abc import Callable, Coroutine

from tui_client.glyphs import Look
from tui_client.intents import Intent
from tui_client.screens.base import Screen
from tui_client.screens.dialogs import DialogAsker, Question
from tui_client.screens.game import GameScreen
from tui_client.screens.home import HomeScreen
from tui_client.screens.opening import OpeningScreen
from tui_client.session import TROUBLES, Session
from tui_client.table import Table

_GOODBYE_SECONDS = 2


class App:
    def __init__(self, session: Session, look: Look) -> None:
        self.session = session
        self.look = look
        self.asker = DialogAsker(self)
        self.screen: Screen = OpeningScreen(self)
        self.redraw: Callable[[], None] = lambda: None
        self.ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._tasks: set[asyncio.Task[None]] = set()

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
        self.redraw()

    def go_home(self) -> HomeScreen:
        self.show(home := HomeScreen(self))
        return home

    def sit_at(self, table: Table) -> None:
        self.show(GameScreen(self, table))

    def start(
        self, work: Coroutine[None, None, None], on_trouble: Callable[[Exception], None]
    ) -> None:
        """Do `work` without holding up the keys. Any error but a known trouble ends the client."""

        def finish(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            error = None if task.cancelled() else task.exception()
            if isinstance(error, TROUBLES):
                on_trouble(error)
            elif error is not None:
                self.exit(error)
            self.redraw()

        task = asyncio.create_task(work)
        task.add_done_callback(finish)
        self._tasks.add(task)

    def quit(self) -> None:
        """Leave at the player's wish, asking first if that could cost a game."""
        if not any(table.remote.has_started for table in self.session.unfinished):
            self._say_goodbye()
            return
        cost = (
            "The server runs in this window, so the game stops until you start inarow again."
            if self.session.is_hosting
            else "You forfeit it unless you start inarow again soon."
        )
        self.show(Question(self, "Quit", f"Your game is not over. {cost} Quit?", self._say_goodbye))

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

    def _say_goodbye(self) -> None:
        async def leave() -> None:
            async with asyncio.timeout(_GOODBYE_SECONDS):
                await self.session.cancel_waiting_rooms()
            self.exit()

        self.start(leave(), lambda trouble: self.exit())
