"""REWRITE THIS DOCSTRING.

How a long job says where it has got to.
"""

from collections.abc import Callable

Progress = Callable[[int, int], object]  # is told the steps done, and the steps in all

# Called with the share done, from 0 to 1, and what is being done. It may raise, to cancel.
TrainingProgress = Callable[[float, str], None]


def no_progress(done: int, total: int) -> None:
    """The progress that nobody is shown."""


def no_training_progress(share: float, doing: str) -> None:
    """The progress that shows nothing."""


def progress_part(
    progress: TrainingProgress, start: float, end: float, doing: str
) -> TrainingProgress:
    """The progress of one part of a job."""
    return lambda share, _: progress(start + share * (end - start), doing)
