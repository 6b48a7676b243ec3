"""Starting the window."""

import signal
import sys
from collections.abc import Sequence
from pathlib import Path

import cv2
from PySide6.QtCore import QSettings, QStandardPaths
from PySide6.QtWidgets import QApplication

from fingerclass_gui.api import Settings
from fingerclass_gui.ui import theme
from fingerclass_gui.ui.icons import icon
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
    window.start(paths)
    window.show()
    return application.exec()
