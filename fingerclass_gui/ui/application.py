"""Starting the window."""

import gc
import signal
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QSettings, QStandardPaths
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QMainWindow

from fingerclass_gui.diagnostics.log import log_event
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.formats.bundled import RESOURCES
from fingerclass_gui.ui import theme
from fingerclass_gui.ui.dialogs.errors import ErrorReporter

THREAD_SWITCH_S = 0.001  # a fifth of Python's default, and the least that Windows can wait


def run_window(paths: Sequence[str], settings: Settings) -> int:
    """Show the window until it is closed, and return the exit status."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would sit on Ctrl-C
    # While a background thread runs Python, a repaint waits this long at each of its calls from Qt.
    sys.setswitchinterval(THREAD_SWITCH_S)
    application = QApplication(sys.argv[:1])
    application.setApplicationName("FingerClass")
    application.setDesktopFileName("fingerclass")
    application.setWindowIcon(QIcon(str(RESOURCES / "icons" / "fingerclass.svg")))
    theme.follow_system(application)
    # What start-up makes lasts the whole run, so looking for garbage in it only takes time.
    gc.disable()
    window = _main_window(paths, settings)
    gc.freeze()
    gc.enable()
    ErrorReporter(window)
    window.show()
    log_event(f"The window opened, on {application.platformName()}.")
    status = application.exec()
    log_event("The window closed.")
    return status


class _AfterFirstPaint(QObject):
    """Calls `then` once the window is painted, so that opening a case does not delay that."""

    def __init__(self, window: QMainWindow, then: Callable[[], None]) -> None:
        super().__init__(window)
        self._then = then
        window.installEventFilter(self)

    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            window.removeEventFilter(self)
            self._then()
        return False


def _main_window(paths: Sequence[str], settings: Settings) -> QMainWindow:
    import cv2

    from fingerclass_gui.ui.window import MainWindow

    cv2.setNumThreads(1)  # the list is filled on one core, which leaves the others to the window
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    window = MainWindow(settings, QSettings("FingerClass", "FingerClass"), Path(data) / "cases")
    _AfterFirstPaint(window, partial(window.start, paths))
    return window
