"""A background thread whose answers arrive on the window's thread."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

T = TypeVar("T")


class Worker(QObject):
    _answered = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(1, "fingerclass")
        self._wanted: set[Future[Any]] = set()
        self._answered.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._wanted)

    def run(self, work: Callable[[], T], then: Callable[[T], None]) -> None:
        future = self._thread.submit(work)
        self._wanted.add(future)
        future.add_done_callback(lambda done: self._answered.emit(done, then))

    def cancel(self) -> None:
        """Drop all work, and any answer that is still on its way."""
        while self._wanted:
            self._wanted.pop().cancel()

    def close(self) -> None:
        self.cancel()
        self._thread.shutdown()

    def _deliver(self, future: Future[T], then: Callable[[T], None]) -> None:
        if future in self._wanted:
            self._wanted.remove(future)
            then(future.result())
