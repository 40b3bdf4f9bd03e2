"""Checks that tell a reader what is wrong with an answer to an exercise."""

from collections.abc import Callable
from typing import Any


def exercise_check(assertions: Callable[..., None]) -> Callable[..., None]:
    """Turn a function of `assert` statements into a check that prints its verdict.

    An answer that raises NotImplementedError is not done yet. A worked solution is checked with
    `solution=True`, which lets every failure through, so that it stops the tests and the build.

    Examples
    --------
    >>> @exercise_check
    ... def check_double(double):
    ...     assert double(0) == 0, "your function moves zero"
    >>> check_double(lambda x: x + 2)
    Not right yet: your function moves zero
    >>> check_double(lambda x: 2 * x, solution=True)
    Correct.
    """

    def check(*answers: Any, solution: bool = False) -> None:
        try:
            assertions(*answers)
        except (NotImplementedError, AssertionError) as failure:
            if solution:
                raise
            if isinstance(failure, NotImplementedError):
                print("Not done yet: write your answer, then run this cell again.")
            else:
                print(f"Not right yet: {failure}")
        else:
            print("Correct.")

    return check
