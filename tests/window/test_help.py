"""The About box, the self-test, and unexpected errors."""

import hashlib
import sys
import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QPushButton

from fingerclass_gui import __version__, api
from fingerclass_gui.diagnostics.log import log_file
from fingerclass_gui.formats.bundled import RESOURCES
from fingerclass_gui.ui.dialogs import errors
from fingerclass_gui.ui.tasks import BackgroundWorker
from tests.support.cases import every_label, make_case
from tests.window.user import keys_in


def copied(dialog):
    next(one for one in dialog.findChildren(QPushButton) if one.text() == "C&opy").click()
    return QApplication.clipboard().text()


def test_about_gives_the_hashes_the_log_and_the_licences_to_copy(user):
    texts = []

    def read(dialog):
        texts.append(copied(dialog))
        keys_in(user, dialog, "Alt+L")
        texts.append(copied(dialog))
        dialog.reject()

    user.answer(read)
    user.press("Shift+F1")
    model = hashlib.sha256((RESOURCES / "models/auto.fcmodel").read_bytes()).hexdigest()
    assert all(fact in texts[0] for fact in (__version__, model, "numpy", str(log_file())))
    assert all(name in texts[1] for name in ("fpdf2", "Lesser General", "OPEN FONT LICENSE"))


def test_this_installation_passes_its_self_test_and_the_case_is_left_alone(user, tmp_path):
    head = user.case.head

    def name(dialog):
        dialog.setTextValue("Examiner A")
        dialog.accept()

    def save(dialog):
        user.answer(tmp_path / "record.txt")
        dialog.save.click()
        dialog.reject()

    user.answer(name, save)
    user.press("Ctrl+Shift+F1")
    record = (tmp_path / "record.txt").read_text("utf-8")
    assert "PASSED: all" in record, record.partition("All checks")[0]
    assert all(words in record for words in ("Examiner A", "Decoding WSQ", "29/19"))
    assert user.case.head == head


@pytest.fixture
def watched(launch, tmp_path, monkeypatch):
    """A user at a window that tells of its errors, as the real one does."""
    for owner in (sys, threading):
        monkeypatch.setattr(owner, "excepthook", owner.excepthook)
    make_case(tmp_path).close()
    user = launch(*tmp_path.glob("*.fpcase"))
    errors.ErrorReporter(user.window)
    return user


def dialogs(user):
    """Those that show once every call that is queued has been made, and its error told."""
    reached = []
    QTimer.singleShot(0, user.window, lambda: reached.append(True))
    user.qtbot.waitUntil(lambda: bool(reached))
    QApplication.sendPostedEvents()
    return [one for one in user.window.findChildren(errors.ErrorDialog) if one.isVisible()]


def fail():
    raise KeyError("Doe, whorl")


@pytest.mark.qt_no_exception_capture
def test_errors_on_every_thread_share_one_dialog_and_lose_nothing(watched):
    window, case = watched.window, watched.case
    sitting = api.Sitting(case, api.start_session(case, "Examiner A", api.Level.PATTERN))
    sitting.label(api.Pattern.WHORL)
    for _ in range(50):
        QTimer.singleShot(0, window, fail)
    worker, thread = BackgroundWorker(window), threading.Thread(target=lambda: 1 / 0)
    worker.run(lambda: [][0], print)
    thread.start()
    thread.join()
    watched.qtbot.waitUntil(lambda: not worker.busy)
    (dialog,) = dialogs(watched)
    details = copied(dialog)
    assert [details.count(kind) for kind in ("KeyError", "IndexError", "ZeroDiv")] == [1, 1, 1]
    assert "Doe" not in details
    dialog.reject()
    worker.close()
    sitting.label(api.Pattern.LEFT_LOOP)
    window.close()
    with api.Case(case.path, writable=False) as again:
        assert len(every_label(again)) == 2


@pytest.mark.qt_no_exception_capture
def test_an_error_that_keeps_coming_cannot_lock_the_user_out(watched, monkeypatch):
    def after_failing():
        QTimer.singleShot(0, watched.window, fail)
        return dialogs(watched)

    monkeypatch.setattr(errors, "REPEAT_S", 60)
    after_failing()[0].reject()
    assert not after_failing()
    assert "failed unexpectedly" in watched.window.statusBar().currentMessage()
    monkeypatch.setattr(errors, "REPEAT_S", 0)
    (dialog,) = after_failing()
    dialog.silence.click()
    dialog.reject()
    assert not after_failing()
