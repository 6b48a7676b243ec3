"""The callbacks by which a long job says how far it has got."""

from collections.abc import Callable

Progress = Callable[[int, int], object]  # is told the steps done, and the steps in all

# Training's is told the share done, from 0 to 1, and what is being done. It may raise, to cancel.
TrainingProgress = Callable[[float, str], None]


def no_progress(done: int, total: int) -> None:
    """The progress that nobody is shown."""


def no_training_progress(share: float, doing: str) -> None:
    """The progress of a training that nobody is shown."""
