"""An exact Connect Four solver, compiled by numba. Importing it needs the `solver` extra."""

from game_core.engine.solver.solver import Solver

__all__ = ["Solver"]
