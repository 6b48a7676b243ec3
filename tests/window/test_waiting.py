"""Slow work is done once, and off the window's thread."""

import threading

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QProgressDialog, QPushButton

from fingerclass_gui import prints
from fingerclass_gui.case import intake
from fingerclass_gui.case.labelling import exchange
from fingerclass_gui.formats.labels.read import read_labels
from tests.support.cases import every_label
from tests.support.prints import save


def test_an_opened_file_is_classified_once_for_the_case(launch, tmp_path, monkeypatch):
    decoded, decode = [], prints.decode_prints
    monkeypatch.setattr(intake, "decode_prints", lambda *a: decoded.append(a[1]) or decode(*a))
    save(first := tmp_path / "prints" / "a.png", "LL-1")
    save(second := tmp_path / "prints" / "b.png", "CT-1")
    user = launch(tmp_path / "prints")
    assert sorted(decoded) == [str(first), str(second)]
    assert len(user.case.prints) == 2
    assert user.verdict.pattern == "left_loop"


def test_a_slow_import_can_be_cancelled_and_then_changes_nothing(user, tmp_path, monkeypatch):
    (table := tmp_path / "truth.csv").write_text("file,pattern\na.png,whorl\n")
    cancelled, read = threading.Event(), read_labels
    monkeypatch.setattr(exchange, "read_labels", lambda *a: cancelled.wait(10) and read(*a))

    def cancel():
        if isinstance(dialog := QApplication.activeModalWidget(), QProgressDialog):
            dialog.findChild(QPushButton).click()
            cancelled.set()

    timer = QTimer(interval=10, timeout=cancel)
    timer.start()
    user.answer(table)
    user.press("Ctrl+I")
    timer.stop()
    assert cancelled.is_set()
    assert not every_label(user.case)
