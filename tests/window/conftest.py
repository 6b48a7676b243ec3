import gc
import threading

import pytest
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtWidgets import QApplication, QLabel, QProgressDialog

from fingerclass_gui.api import Settings
from fingerclass_gui.ui import theme
from fingerclass_gui.ui.window import MainWindow
from tests.support.prints import save
from tests.window.user import User


@pytest.fixture(scope="session")
def themed(qapp):
    theme.follow_system(qapp)


@pytest.fixture
def no_stray_dialog(qtbot):
    """Fail, and do not hang, on a dialog that the test has no answer for."""
    stray, last = [], [None]

    def look():
        dialog = QApplication.activeModalWidget()
        if dialog and dialog is last[0] and not isinstance(dialog, QProgressDialog):
            stray.append([label.text() for label in dialog.findChildren(QLabel)])
            dialog.reject()
        last[0] = dialog

    timer = QTimer(interval=8000, timeout=look)
    timer.start()
    yield
    timer.stop()
    assert not stray


@pytest.fixture
def launch(qtbot, themed, no_stray_dialog, tmp_path):
    """Start the window, as often as a test likes, with one settings file."""
    users = []

    def start(*paths, method="auto"):
        memory = QSettings(str(tmp_path / "memory.ini"), QSettings.Format.IniFormat)
        window = MainWindow(Settings(method), memory, tmp_path / "unnamed")
        window.resize(1366, 768)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        window.start([str(path) for path in paths])
        users.append(user := User(qtbot, window))
        qtbot.wait(1)
        user.wait()
        return user

    yield start
    for user in users:
        user.window.close()
        user.window.deleteLater()
    users.clear()
    qtbot.wait(1)
    gc.collect()
    assert not [t for t in threading.enumerate() if t.name.startswith("fingerclass")]


@pytest.fixture
def user(launch, tmp_path):
    """A user looking at a left loop by the published rules, with a whorl next in the list."""
    save(tmp_path / "prints" / "a.png", "LL-1")
    save(tmp_path / "prints" / "b.png", "CT-1")
    return launch(tmp_path / "prints", method="published")
