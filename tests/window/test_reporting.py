"""Saving reports and transactions from the window."""

import pytest
from PySide6.QtWidgets import QMessageBox

from fingerclass_gui import api
from fingerclass_gui.case.cuts import recut, with_finger
from fingerclass_gui.domain.cases import Filing
from fingerclass_gui.ui.reports import ReportCommands
from tests.support.cases import make_case, seen
from tests.support.pdfs import text_of

OK = QMessageBox.StandardButton.Ok


@pytest.fixture
def user(launch, tmp_path):
    with make_case(tmp_path, ("LL-1", "CT-1")) as case:
        recut(case, "file", {n: with_finger(case, n, n, Filing("Doe")) for n in (1, 2)})
    user = launch(case.path)
    user.press("J")
    user.reports = user.window.findChild(ReportCommands)
    return user


def save(user, command, *replies):
    user.answer(*replies)
    user.press(command.shortcut().toString())


def test_each_report_and_the_transaction_are_saved(user, tmp_path):
    reports = user.reports
    for command, title in (
        (reports.of_print, "Print report: 1 LL-1.png"),
        (reports.of_card, "Tenprint report: Doe"),
        (reports.of_case, "Case report: case"),
    ):
        save(user, command, tmp_path / "a.pdf")
        assert title in text_of(tmp_path / "a.pdf")
    save(user, reports.efs, tmp_path / "a.an2")
    assert api.read_prints(tmp_path / "a.an2")[0].stored.patterns[0] == "left_loop"
    assert seen(user.case, user.case.examiner) == {1, 2}


def test_hidden_prints_are_left_out_and_stay_unseen(user, tmp_path):
    api.start_session(user.case, "Ann", api.Level.PATTERN, api.Mode.BLIND, prints=[2])
    save(user, user.reports.of_case, tmp_path / "a.pdf", OK)
    assert user.told == ["Prints left out, because their fingers are hidden until labelled: 1."]
    assert "CT-1" not in text_of(tmp_path / "a.pdf")
    assert 2 not in seen(user.case, "Ann")


def test_a_failed_save_is_explained(user, tmp_path):
    original = tmp_path / "prints" / "1 LL-1.png"
    before = original.read_bytes()
    save(user, user.reports.of_print, original, OK)
    assert "was not written" in user.told[0]
    assert original.read_bytes() == before
