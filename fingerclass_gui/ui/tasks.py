"""Background work whose answers arrive on the window's thread, and the waiting for it."""

import gc
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar
from weakref import WeakSet

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QProgressBar, QProgressDialog, QWidget

from fingerclass_gui.domain.progress import Progress
from fingerclass_gui.store.case import Case
from fingerclass_gui.ui.widgets import reporting_errors
from fingerclass_gui.viewmodels.list_jobs import ListJob

T = TypeVar("T")
JOBS_AHEAD = 2  # one at work, and one ready for when it ends
POLL_MS = 30
DIALOG_DELAY_S = 0.1  # work that ends this soon gets no dialog, which would only flash


THROTTLE_MS = 50  # text that changes faster cannot be read


class BackgroundWorker(QObject):
    """Runs work on one thread, and gives each result to a callback unless it was cancelled."""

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
        """Drop all work, and any answer that is snapshot on its way."""
        while self._wanted:
            self._wanted.pop().cancel()

    def wait_until_idle(self) -> None:
        """Wait until no work is running. Answers are snapshot delivered, later."""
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
    """A worker whose work reports its progress, and stops when it is cancelled."""

    progressed = Signal(int, int)
    failed = Signal()  # before the failure is reported
    _reached = Signal(object, int, int)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._cancelled = threading.Event()
        self._reached.connect(self._report_progress, Qt.ConnectionType.QueuedConnection)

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

    def _report_progress(self, cancelled: threading.Event, done: int, total: int) -> None:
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
    """Runs jobs in order, until one fails. A job returns its last step, for the window's thread.

    One job is submitted for each turn of the event loop: worker processes answer in bursts, and
    storing a whole burst at once would hold the window up.
    """

    progressed = Signal(int, int)  # jobs done, and jobs in all; equal once it stops

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._waiting: deque[ListJob] = deque()
        self._done = self._total = 0
        self._next_turn = QTimer(self, singleShot=True, interval=0)
        self._next_turn.timeout.connect(self._submit)

    @property
    def busy(self) -> bool:
        return super().busy or (bool(self._waiting) and self._next_turn.isActive())

    def start(self, jobs: Iterable[ListJob]) -> None:
        """Run these jobs in place of any others."""
        self.cancel()
        self._waiting = deque(jobs)
        self._done, self._total = 0, len(self._waiting)
        self._next_turn.start()
        self.progressed.emit(0, self._total)

    def stop(self) -> None:
        self.start(())

    def cancel(self) -> None:
        self._waiting.clear()
        super().cancel()

    def _submit(self) -> None:
        if self._waiting and len(self._wanted) < JOBS_AHEAD:
            self.run(self._waiting.popleft(), self._finish)
            self._next_turn.start()

    def _finish(self, last_step: Callable[[], object]) -> None:
        self._next_turn.start()
        try:
            last_step()
        except Exception:
            self.stop()
            raise
        self._done += 1
        self.progressed.emit(self._done, self._total)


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
    """Keeps panels in step with a drag, without refreshing them for every move of the mouse."""

    def __init__(self, parent: QObject, refresh: Callable[[], None]) -> None:
        super().__init__(parent, singleShot=True, interval=THROTTLE_MS)
        self._refresh, self._pending = refresh, False
        self.timeout.connect(self._catch_up)

    def ask(self, *, dragging: bool) -> None:
        """Refresh now, unless a drag had that done a moment ago: then once that moment is over."""
        self._pending = dragging and self.isActive()
        if not self._pending:
            if dragging:
                self.start()
            else:
                self.stop()
            self._refresh()

    def _catch_up(self) -> None:
        if self._pending:
            self.ask(dragging=True)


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
        for _ in range(2):
            if wait([future], DIALOG_DELAY_S / 2).done:
                return future.result()
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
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


def wait_for_queue(parent: QWidget, words: str, queue: JobQueue) -> None:
    """Wait, with the window blocked, until a queue is empty. Raises CancelledError."""
    if not queue.busy:
        return
    dialog = _progress_dialog(parent, words)

    def show(done: int, total: int) -> None:
        dialog.setMaximum(total)
        dialog.setValue(done)
        if done == total:
            dialog.done(bool(total))

    queue.progressed.connect(show)
    finished = dialog.exec()
    queue.progressed.disconnect(show)
    _dismiss(dialog)
    if not finished:
        queue.stop()
        raise CancelledError


def read_snapshot(parent: QWidget, words: str, case: Case, work: Callable[[Case], T]) -> T:
    """Wait for `work` on a snapshot of the case. After Cancel, it raises CancelledError."""
    snapshot = case.snapshot()

    def run(progress: Progress) -> T:
        result = work(snapshot)
        progress(1, 1)
        return result

    return wait_for(parent, words, run)


@contextmanager
def without_full_collections() -> Iterator[None]:
    """A block that makes an object for each print. Collecting them all would hold the window up."""
    thresholds = gc.get_threshold()
    gc.set_threshold(*thresholds[:2], 1_000_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def _progress_dialog(parent: QWidget, words: str) -> QProgressDialog:
    dialog = QProgressDialog(words, "Cancel", 0, 0, parent)
    dialog.setWindowTitle("FingerClass")
    dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
    dialog.setBar(QProgressBar(maximum=0, textVisible=False))  # it is too thin for a figure
    dialog.setAutoReset(False)
    return dialog


def _dismiss(dialog: QProgressDialog) -> None:
    was_active = QApplication.activeWindow() is not None  # else the examiner is in another program
    dialog.reset()  # or its own timer shows it again, four seconds after it was made
    dialog.hide()
    if was_active and (parent := dialog.parentWidget()):
        parent.activateWindow()
    dialog.deleteLater()
