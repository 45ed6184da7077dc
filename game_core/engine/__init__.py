"""How the computer chooses a move. It is handed its seed and its stop signal.

The solver and perfect play are imported from their own modules, because they are heavy.
"""

from game_core.engine.assessment import Assessment, Verdict
from game_core.engine.levels import LEVELS, Level, assess, choose_move

__all__ = ["LEVELS", "Assessment", "Level", "Verdict", "assess", "choose_move"]
