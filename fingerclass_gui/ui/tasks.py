"""REWRITE THIS DOCSTRING.

Background work whose answers arrive on the window's thread.

The background work that fills the list.

Reading much of a case without holding the window up.

Keeping the panels in step with a drag, without redrawing them for every move of the mouse.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from functools import partial
from typing import Any, TypeVar
from weakref import WeakSet

from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QProgressDialog, QWidget

from fingerclass_gui.store.case import Case
from fingerclass_gui.ui.widgets import reporting_errors
from fingerclass_gui.viewmodels.list_jobs import ListJob

T = TypeVar("T")
Progress = Callable[[int, int], None]  # is told the steps done, and the steps in all
JOBS_AHEAD = 4  # jobs handed to the thread at once, so that it never waits for the window
POLL_MS = 30
DIALOG_DELAY_S = 0.1  # work that ends this soon gets no dialog, which would only flash

PACED_JOBS_AHEAD = 2  # jobs: one at work, and one ready for when it ends

THROTTLE_MS = 50  # text that changes faster cannot be read


class BackgroundWorker(QObject):
    """One thread. An answer that is no longer wanted is dropped."""

    _answered = Signal(object, object)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._owner = parent
        self._thread = ThreadPoolExecutor(1, "fingerclass")
        self._wanted: set[Future[Any]] = set()
        self._running: WeakSet[Future[Any]] = WeakSet()
        self._answered.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._wanted)

    def run(self, work: Callable[[], T], then: Callable[[T], object]) -> None:
        future = self._thread.submit(work)
        self._wanted.add(future)
        self._running.add(future)
        future.add_done_callback(lambda done: self._answered.emit(done, then))

    def cancel(self) -> None:
        """Drop all work, and any answer that is still on its way."""
        while self._wanted:
            self._wanted.pop().cancel()

    def settle(self) -> None:
        """Wait until no work is running. Answers are still delivered, later."""
        wait(list(self._running))

    def close(self) -> None:
        self.cancel()
        self._thread.shutdown()

    def _deliver(self, future: Future[T], then: Callable[[T], object]) -> None:
        if future in self._wanted:
            self._wanted.remove(future)
            with reporting_errors(self._owner):
                then(future.result())


class CancellableWorker(BackgroundWorker):
    """Work that tells of its progress, and that stops when it is cancelled."""

    progressed = Signal(int, int)
    failed = Signal()  # before the failure is reported
    _reached = Signal(object, int, int)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._cancelled = threading.Event()
        self._reached.connect(self._tell, Qt.ConnectionType.QueuedConnection)

    def start(self, work: Callable[[Progress], T], then: Callable[[T], object]) -> None:
        """Run `work(progress)` in place of any other. After `cancel`, `progress` raises."""
        self.cancel()
        cancelled = self._cancelled = threading.Event()

        def progress(done: int, total: int) -> None:
            if cancelled.is_set():
                raise CancelledError
            self._reached.emit(cancelled, done, total)

        self.run(partial(work, progress), then)

    def cancel(self) -> None:
        self._cancelled.set()
        super().cancel()

    def _tell(self, cancelled: threading.Event, done: int, total: int) -> None:
        if not cancelled.is_set():
            self.progressed.emit(done, total)

    def _deliver(self, future: Future[T], then: Callable[[T], object]) -> None:
        if future in self._wanted and future.exception():
            self._wanted.remove(future)
            self.failed.emit()
            with reporting_errors(self._owner):
                future.result()
        super()._deliver(future, then)


class JobQueue(BackgroundWorker):
    """Works through jobs in order, and stops at the first whose result cannot be kept."""

    progressed = Signal(int, int)  # jobs done, and jobs in all; equal once it stops

    def start(self, jobs: Iterable[ListJob]) -> None:
        self.cancel()
        self._waiting = deque(jobs)
        self._done, self._total = 0, len(self._waiting)
        for _ in range(JOBS_AHEAD):
            self._hand_over()
        self.progressed.emit(0, self._total)

    def stop(self) -> None:
        self.start(())

    def _hand_over(self) -> None:
        if self._waiting:
            self.run(self._waiting.popleft(), self._take)

    def _take(self, remainder: Callable[[], object]) -> None:
        self._hand_over()
        try:
            remainder()
        except Exception:
            self.stop()
            raise
        self._done += 1
        self.progressed.emit(self._done, self._total)


def wait_for(parent: QWidget, words: str, work: Callable[[Progress], T]) -> T:
    """Run `work(progress)` on a thread while the window takes no input but Cancel.

    Returns its result or raises its error. After Cancel, `progress` raises CancelledError.
    """
    cancelled, reached = threading.Event(), [0, 0]

    def progress(done: int, total: int) -> None:
        if cancelled.is_set():
            raise CancelledError
        reached[:] = done, total

    with ThreadPoolExecutor(1, "fingerclass") as thread:
        future = thread.submit(work, progress)
        if wait([future], DIALOG_DELAY_S).done:
            return future.result()
        dialog, loop = _progress_dialog(parent, words), QEventLoop()
        dialog.canceled.connect(cancelled.set)

        def poll() -> None:
            dialog.show()  # even after Cancel, until the work has stopped
            dialog.setMaximum(reached[1])
            dialog.setValue(reached[0])
            if future.done():
                loop.quit()

        timer = QTimer(dialog, interval=POLL_MS)
        timer.timeout.connect(poll)
        timer.start()
        dialog.show()
        loop.exec()
        timer.stop()
    _dismiss(dialog)
    return future.result()


def wait_for_queue(parent: QWidget, words: str, line: JobQueue) -> None:
    """Wait, with the window blocked, until a line has no more jobs. Raises CancelledError."""
    if not line.busy:
        return
    dialog = _progress_dialog(parent, words)

    def show(done: int, total: int) -> None:
        dialog.setMaximum(total)
        dialog.setValue(done)
        if done == total:
            dialog.done(bool(total))

    line.progressed.connect(show)
    finished = dialog.exec()
    line.progressed.disconnect(show)
    _dismiss(dialog)
    if not finished:
        line.stop()
        raise CancelledError


def _progress_dialog(parent: QWidget, words: str) -> QProgressDialog:
    dialog = QProgressDialog(words, "Cancel", 0, 0, parent)
    dialog.setWindowTitle("FingerClass")
    dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
    dialog.setBar(QProgressBar(maximum=0, textVisible=False))  # it is too thin for a figure
    dialog.setAutoReset(False)
    return dialog


def _dismiss(dialog: QProgressDialog) -> None:
    dialog.reset()  # or its own timer shows it again, four seconds after it was made
    dialog.hide()
    dialog.deleteLater()


class PacedJobQueue(JobQueue):
    """A line that hands over one job for each turn of the event loop.

    Worker processes answer in bursts, and storing a whole burst at once would hold the window up.
    """

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._owed = 0
        self._turn = QTimer(self, singleShot=True, interval=0)
        self._turn.timeout.connect(self._pay)

    @property
    def busy(self) -> bool:
        return super().busy or self._owed > 0

    def cancel(self) -> None:
        self._owed = 0
        self._turn.stop()
        super().cancel()

    def _hand_over(self) -> None:
        if self._owed < min(len(self._waiting), PACED_JOBS_AHEAD - len(self._wanted)):
            self._owed += 1
            self._turn.start()

    def _pay(self) -> None:
        self._owed -= 1
        super()._hand_over()
        if self._owed:
            self._turn.start()


def read_snapshot(parent: QWidget, words: str, case: Case, work: Callable[[Case], T]) -> T:
    """Wait for `work` on a snapshot of the case. After Cancel, it raises CancelledError."""
    still = case.snapshot()

    def run(progress: Progress) -> T:
        result = work(still)
        progress(1, 1)
        return result

    return wait_for(parent, words, run)


def write_in_background(
    parent: QWidget, words: str, case: Case, work: Callable[[Progress], T]
) -> T:
    """As `wait_for`, for work that gives the case commands.

    The window is not repainted meanwhile, since its queries would wait for the work's transaction.
    """
    window = parent.window()
    window.setUpdatesEnabled(False)
    try:
        with case.telling_listeners_afterwards():
            return wait_for(parent, words, work)
    finally:
        window.setUpdatesEnabled(True)


class Throttle(QTimer):
    def __init__(self, parent: QObject, refresh: Callable[[], None]) -> None:
        super().__init__(parent, singleShot=True, interval=THROTTLE_MS)
        self._refresh, self._owed = refresh, False
        self.timeout.connect(self._catch_up)

    def ask(self, *, dragging: bool) -> None:
        """Refresh now, unless a drag had that done a moment ago: then once that moment is over."""
        self._owed = dragging and self.isActive()
        if not self._owed:
            if dragging:
                self.start()
            else:
                self.stop()
            self._refresh()

    def _catch_up(self) -> None:
        if self._owed:
            self.ask(dragging=True)
