"""Prints that are hidden from the examiner stay hidden in the Search workspace."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from fingerclass_gui import api
from tests.support.galleries import impression
from tests.window.search.seeing import OK, click_row, listed, ranked, sides


def test_a_print_that_is_hidden_is_not_searched_for_shown_or_enrolled(searcher, tmp_path):
    def name(dialog):
        QTest.keyClicks(dialog.subject, "Doe")
        searcher.answer(OK)
        dialog.ok.click()

    searcher.answer(name)
    searcher.press("C")
    assert listed(searcher)[-1] == "Doe · Unknown finger · latent.png"

    api.start_session(searcher.case, "Ann", api.Level.PATTERN, api.Mode.BLIND)
    probe, other = sides(searcher)
    assert probe.editor is other.editor is None
    searcher.press("Shift+I")
    assert probe.editor is None
    searcher.drop(tmp_path / "latent.png")
    click_row(searcher, searcher.window.search.query.listing.rows, 6)
    assert probe.editor is other.editor is None
    assert "Hidden until" in probe.notice
    assert ranked(searcher) == []
    searcher.answer(OK)
    searcher.press("C")
    assert searcher.told[-1] == "The case has no print that you may see."


def test_a_hidden_print_is_no_candidate_has_no_name_and_is_in_no_experiment(
    launch, gallery, enrolled, tmp_path
):
    user = launch(enrolled / "101_1.png")
    user.drop(gallery)
    user.drop(impression(tmp_path / "probe.png", "LL-1", 4))
    search = user.window.search
    user.answer(enrolled)
    user.press("Ctrl+2", "Ctrl+R")
    api.start_session(user.case, "Ann", api.Level.PATTERN, api.Mode.BLIND)
    assert search.experiment.report is None
    user.wait()  # for the search that this starts, which the experiment would stop
    QTest.keyClicks(search.experiment.protocol.source, "T")
    user.press("Ctrl+R")
    assert "Probes: 4 · Enrolled prints: 5" in user.words
    assert "hidden from the examiner" in user.words
    QTest.keyClick(search.experiment.protocol.source, Qt.Key.Key_Up)
    user.answer(enrolled)
    user.press("Ctrl+R")
    assert "Probes: 2 · Enrolled prints: 3" in user.words

    user.press("Ctrl+1")
    assert "Searched all 5 prints" in user.words
    assert "Prints left out until you have labelled them: 1." in user.words
    assert b"101_2.png" in search.query.result.to_csv()
    assert b"101_1.png" not in search.query.result.to_csv()
    assert listed(user)[-1] == "Hidden · until you have labelled it"
    user.press("Ctrl+F")
    user.type("101")
    assert listed(user) == ["101 · 101_2.png"]
