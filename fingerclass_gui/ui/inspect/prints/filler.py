"""The background work that fills the list."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from fingerclass_gui.ui.worker import Line

IN_HAND = 2  # jobs: one at work, and one ready for when it ends


class Filler(Line):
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
        if self._owed < min(len(self._waiting), IN_HAND - len(self._wanted)):
            self._owed += 1
            self._turn.start()

    def _pay(self) -> None:
        self._owed -= 1
        super()._hand_over()
        if self._owed:
            self._turn.start()
