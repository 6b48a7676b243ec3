"""Telling of unexpected errors, so that a command that failed does not seem to have worked."""

import math
import time

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QMainWindow

from fingerclass_gui import __version__
from fingerclass_gui.diagnostics.log import log_file, on_error
from fingerclass_gui.ui.layouts import vbox
from fingerclass_gui.ui.widgets import TextLabel, copy_or_close, text_page

MAX_SHOWN = 5  # different errors in one dialog; the log has the rest
REPEAT_S = 1.0  # an error that is back this soon came of closing the dialog, as in painting
FAILED = "That failed unexpectedly"
ADVICE = (
    "Your earlier work is safe: each label and correction was on the disk as you made it. "
    "Check whether your last step took effect. If this comes again, start FingerClass anew, "
    "and send the text below to whoever supports you. It holds no print, label or name."
)


class ErrorReporter(QObject):
    """One dialog for the errors of every thread. Those that come while it shows are added to it."""

    _caught = Signal(str)

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._dialog: ErrorDialog | None = None
        self._silenced: set[str] = set()
        self._closed_at = -math.inf
        self._caught.connect(self._show, Qt.ConnectionType.QueuedConnection)
        on_error(self._caught.emit)

    def _show(self, error: str) -> None:
        if self._dialog:
            self._dialog.add(error)
        elif error in self._silenced or time.monotonic() - self._closed_at < REPEAT_S:
            self._window.statusBar().showMessage(f"{FAILED}. The log is {log_file()}")
        else:
            self._dialog = dialog = ErrorDialog(self._window)
            dialog.add(error)
            dialog.finished.connect(self._closed)
            dialog.show()

    def _closed(self) -> None:
        assert self._dialog
        if self._dialog.silence.isChecked():
            self._silenced.update(self._dialog.errors)
        self._dialog.deleteLater()
        self._dialog, self._closed_at = None, time.monotonic()


class ErrorDialog(QDialog):
    def __init__(self, parent: QMainWindow) -> None:
        super().__init__(parent, modal=True)
        self.setWindowTitle("FingerClass")
        self.resize(720, 400)
        self.errors: list[str] = []
        self.details = text_page("Details of the error")
        self.silence = QCheckBox("&Tell me of this error only in the status bar, until I quit")
        title, advice = TextLabel(FAILED, "bad", 1.3, bold=True), TextLabel(ADVICE, wrap=True)
        place = TextLabel(f"The log is {log_file()}", "muted", wrap=True)
        buttons = copy_or_close(self.details.toPlainText, self.reject)
        self.setLayout(vbox(title, advice, self.details, place, self.silence, buttons, spacing=10))

    def add(self, error: str) -> None:
        if error not in self.errors and len(self.errors) < MAX_SHOWN:
            self.errors.append(error)
            self.details.setPlainText("\n\n".join([f"FingerClass {__version__}", *self.errors]))
