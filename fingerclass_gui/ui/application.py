"""Starting the window."""

import signal
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from types import TracebackType

import cv2
from PySide6.QtCore import QSettings, QStandardPaths, QTimer
from PySide6.QtWidgets import QApplication

from fingerclass_gui.api import Settings
from fingerclass_gui.ui import theme
from fingerclass_gui.ui.icons import icon
from fingerclass_gui.ui.widgets import tell
from fingerclass_gui.ui.window import MainWindow


def run_window(paths: Sequence[str], settings: Settings) -> int:
    """Show the window until it is closed, and return the exit status."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would sit on Ctrl-C
    cv2.setNumThreads(1)  # the list is filled on one core, which leaves the others to the window
    application = QApplication(sys.argv[:1])
    application.setApplicationName("FingerClass")
    theme.follow_system(application)
    application.setWindowIcon(icon("print"))
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    window = MainWindow(settings, QSettings("FingerClass", "FingerClass"), Path(data) / "cases")
    sys.excepthook = partial(_report, window)
    window.start(paths)
    window.show()
    return application.exec()


def _report(
    window: MainWindow, kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    """A command that fails unexpectedly must not seem to have worked."""
    sys.__excepthook__(kind, error, trace)
    if QApplication.activeModalWidget() is None:  # so that a fault in painting cannot pile them up
        words = f"That failed unexpectedly ({kind.__name__}: {error}). Earlier work is safe."
        QTimer.singleShot(0, window, partial(tell, window, "FingerClass", words))
