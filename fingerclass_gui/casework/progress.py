"""How a long job says where it has got to."""

from collections.abc import Callable

Progress = Callable[[int, int], object]  # is told the steps done, and the steps in all


def unwatched(done: int, total: int) -> None:
    """The progress that nobody is shown."""
