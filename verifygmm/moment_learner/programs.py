"""Solving a convex program, and never trusting a doubtful solution."""

import warnings
from typing import Any


class StageError(RuntimeError):
    """A stage of the learner has no result that can be trusted."""


def solve(objective: Any, constraints: list[Any], purpose: str) -> None:
    """Minimise a CVXPY expression. Anything short of an optimal solution raises `StageError`."""
    import cvxpy

    problem = cvxpy.Problem(cvxpy.Minimize(objective), constraints)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Solution may be inaccurate")  # it becomes an error below
            problem.solve(solver=cvxpy.CLARABEL)
    except cvxpy.SolverError as error:
        raise StageError(f"The solver failed on the {purpose}: {error}") from error
    if problem.status != cvxpy.OPTIMAL:
        raise StageError(f"The solver's result for the {purpose} is {problem.status}.")
