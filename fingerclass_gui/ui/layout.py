"""Keeping the window's size, its panels' widths and its overlays from one run to the next."""

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt
from PySide6.QtWidgets import QWidget

from fingerclass_gui.ui.inspect.workspace import Workspace


def recall_layout(memory: QSettings, window: QWidget, inspect: Workspace) -> None:
    room = window.screen().availableSize()
    window.resize(QSize(1440, 880).boundedTo(room * 0.94))
    if room.height() < 800:
        window.setWindowState(Qt.WindowState.WindowMaximized)
    for key, restore in (("geometry", window.restoreGeometry), ("splitter", inspect.restoreState)):
        if isinstance(state := memory.value(key), QByteArray):
            restore(state)
    for overlay, switch in inspect.viewer.switches.items():
        switch.setChecked(bool(memory.value(f"overlays/{overlay.name}", switch.isChecked(), bool)))


def keep_layout(memory: QSettings, window: QWidget, inspect: Workspace) -> None:
    memory.setValue("geometry", window.saveGeometry())
    memory.setValue("splitter", inspect.saveState())
    for overlay, switch in inspect.viewer.switches.items():
        memory.setValue(f"overlays/{overlay.name}", switch.isChecked())
