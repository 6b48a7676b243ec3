import gc
import threading

import pytest
from PySide6.QtCore import QSettings

from fingerclass_gui.api import Settings
from fingerclass_gui.ui import theme
from fingerclass_gui.ui.window import MainWindow
from tests.prints import save
from tests.window.user import User


@pytest.fixture(scope="session")
def themed(qapp):
    theme.follow_system(qapp)


@pytest.fixture
def launch(qtbot, themed, tmp_path):
    """Start the window, as often as a test likes, with one settings file."""
    users = []

    def start(*paths):
        memory = QSettings(str(tmp_path / "memory.ini"), QSettings.Format.IniFormat)
        window = MainWindow(Settings(), memory)
        window.resize(1366, 768)
        window.start([str(path) for path in paths])
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        users.append(user := User(qtbot, window))
        user.wait()
        return user

    yield start
    for user in users:
        user.window.workspace.shut_down()
        user.window.hide()
        user.window.deleteLater()
    users.clear()
    qtbot.wait(1)
    gc.collect()
    assert not [t for t in threading.enumerate() if t.name.startswith("fingerclass")]


@pytest.fixture
def user(launch, tmp_path):
    """A user looking at a left loop, with a whorl next in the list."""
    save(tmp_path / "prints" / "a.png", "LL-1")
    save(tmp_path / "prints" / "b.png", "CT-1")
    return launch(tmp_path / "prints")
