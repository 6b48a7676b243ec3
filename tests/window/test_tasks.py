"""Waiting for background work."""

import threading

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QLineEdit

from fingerclass_gui.ui.tasks import wait_for


def test_keys_go_where_they_did_once_a_progress_dialog_has_closed(qtbot):
    field, dialog_seen = QLineEdit(), threading.Event()
    qtbot.addWidget(field)
    with qtbot.waitActive(field):
        field.show()
        field.activateWindow()
    timer = QTimer(field, interval=5)
    timer.timeout.connect(lambda: field.isActiveWindow() or dialog_seen.set())
    timer.start()
    assert wait_for(field, "Working…", lambda _: dialog_seen.wait(30))
    qtbot.waitUntil(lambda: QApplication.focusWidget() is field)
