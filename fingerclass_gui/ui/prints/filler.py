"""Classifying the open files in the background, one after another."""

from collections import deque
from functools import partial

from PySide6.QtCore import QObject, Signal

from fingerclass_gui.api import Settings
from fingerclass_gui.session.entries import Summary, summarise_file
from fingerclass_gui.ui.prints.model import PrintModel
from fingerclass_gui.ui.prints.worker import Worker

AHEAD = 4  # files handed to the thread at once, so that it never waits for the window


class Filler(QObject):
    progressed = Signal(int, int)  # files done, and files in all; equal once it stops

    def __init__(self, model: PrintModel) -> None:
        super().__init__(model)
        self._model = model
        self._settings = Settings()
        self._waiting: deque[str] = deque()
        self._done = self._total = 0
        self.worker = Worker(self)

    def start(self, settings: Settings) -> None:
        """Work through every file that is not yet filled in."""
        self.worker.cancel()
        self._waiting = deque(file for file in self._model.files if file not in self._model.filled)
        self._settings, self._done, self._total = settings, 0, len(self._waiting)
        for _ in range(AHEAD):
            self._hand_over()
        self.progressed.emit(0, self._total)

    def stop(self) -> None:
        self.worker.cancel()
        self._waiting.clear()
        self.progressed.emit(self._done, self._done)

    def _hand_over(self) -> None:
        if self._waiting:
            file = self._waiting.popleft()
            edits = {
                entry.index: entry.history.current for entry in self._model.files.get(file, [])
            }
            work = partial(summarise_file, file, self._settings, edits)
            self.worker.run(work, partial(self._take, file))

    def _take(self, file: str, summaries: list[Summary]) -> None:
        self._hand_over()
        self._model.fill(file, summaries)
        self._done += 1
        self.progressed.emit(self._done, self._total)
