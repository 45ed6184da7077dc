"""What the runner needs from each format. Deadlines and forfeits are the runner's business."""

from abc import ABC, abstractmethod

from game_core import Game, IllegalMove, Mark, Rules
from net.bots.entrants import Entrant, launch_command
from net.bots.limits import Limits
from net.bots.process import Fault, Process


class Adapter(ABC):
    """Speaks to one process. Any coroutine may raise `Fault`."""

    advice = ""
    """For the author of a bot that has stopped or fallen silent."""

    def __init__(
        self, entrant: Entrant, limits: Limits, process: Process, notes: dict[str, None]
    ) -> None:
        self.entrant, self.limits, self.process = entrant, limits, process
        self.notes = notes
        """What its author should know, in order and without repeats."""

    @staticmethod
    def command(entrant: Entrant) -> list[str]:
        assert entrant.main is not None
        return launch_command(entrant.main)

    @abstractmethod
    async def start_game(self, rules: Rules, mark: Mark, seed: int) -> None: ...

    @abstractmethod
    async def choose(self, game: Game, seconds: float, bank_seconds: float) -> int:
        """A legal cell."""

    async def end_game(self) -> bool:
        """Whether the process can play another game."""
        return True


def legal_cell(game: Game, number: int, *, is_column: bool, answer: str) -> int:
    """The cell that a bot means. `answer` is what it said, in its own terms, for the `Fault`."""
    try:
        cell = game.landing_cell(number) if is_column else number
        game.play(cell)
    except IllegalMove as error:
        raise Fault(f"{answer}, which is {_WHY_NOT[error.reason]}") from None
    return cell


_WHY_NOT = {
    "invalid_cell": "off the board",
    "cell_occupied": "taken",
    "column_full": "a full column",
    "cell_unsupported": "a cell with nothing under it",
}
