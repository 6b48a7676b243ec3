"""Reading much of a case without holding the window up."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from fingerclass_gui.store.case import Case
from fingerclass_gui.ui.worker import Progress, wait_for

T = TypeVar("T")


def read_aside(parent: QWidget, words: str, case: Case, work: Callable[[Case], T]) -> T:
    """Wait for `work` on a snapshot of the case. After Cancel, it raises CancelledError."""
    still = case.snapshot()

    def run(progress: Progress) -> T:
        result = work(still)
        progress(1, 1)
        return result

    return wait_for(parent, words, run)
