"""Probes, and their candidates side by side."""

import csv
import subprocess
import sys
import threading

import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from fingerclass_gui.domain.search import Strategy
from fingerclass_gui.gallery import query
from fingerclass_gui.matching import strategies
from tests.support.galleries import impression, untagged
from tests.window.search.seeing import OK, click_row, gaps, ranked, sides
from tests.window.user import LEFT, keys_in


def test_the_window_starts_without_the_search_workspace():
    code = "import sys, fingerclass_gui.ui.window; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert [name for name in modules if name.startswith("fingerclass_gui.ui.search")] == []
    assert "fingerclass_gui.matching.matcher" not in modules


def test_candidates_are_ranked_and_exported_and_nobody_is_identified(searcher, tmp_path):
    assert ranked(searcher)[0] == "101"
    assert "Searched all 6 prints" in searcher.words
    assert "Candidate 1, impression 1 of 2:  101" in searcher.words
    assert "No score identifies or excludes anyone" in searcher.words
    searcher.press("I")
    assert "Candidate 1, impression 2 of 2:  101" in searcher.words
    click_row(searcher, searcher.window.search.query.listing.rows, 5)
    assert "From the gallery:  103" in searcher.words
    searcher.press("J")
    assert "Candidate 1, impression 1 of 2:  101" in searcher.words

    searcher.answer(tmp_path / "list.csv")
    searcher.press("Ctrl+E")
    first, second, *_ = csv.DictReader((tmp_path / "list.csv").read_text("utf-8-sig").splitlines())
    assert (first["rank"], first["subject"], first["probe"]) == ("1", "101", "latent.png")
    assert (first["compared"], first["total"], second["rank"]) == ("6", "6", "1")
    assert float(first["score"]) >= float(second["score"]) > 0


def test_a_partition_says_what_it_skipped_and_offers_the_rest(searcher):
    results = searcher.window.search.query.results
    assert results.strategy is Strategy.LIKELY
    QTest.keyClicks(results.strategies, "P")
    searcher.wait()
    assert "Searched 2 of 6 prints (33.3%)" in searcher.words
    assert "Search the Rest" in searcher.words
    searcher.press("A")
    assert "Searched all 6 prints" in searcher.words
    assert "Search the Rest" not in searcher.words


def test_both_views_show_the_same_skin_whichever_is_moved(searcher):
    probe, other = sides(searcher)
    # The impressions were made 20 or 24 degrees apart.
    assert 16 < other.editor.frame.turn < 28
    assert len(gaps(searcher)) >= 5
    assert gaps(searcher)[-1] < 25
    before = probe.zoom, probe.middle
    searcher.press("+", "+")
    QTest.mousePress(other.viewport(), LEFT, pos=QPoint(200, 300))
    QTest.mouseMove(other.viewport(), QPoint(260, 680))
    QTest.mouseRelease(other.viewport(), LEFT, pos=QPoint(260, 680))
    assert probe.zoom == pytest.approx(other.zoom) == pytest.approx(before[0] * 1.25**2)
    assert probe.middle.y < before[1].y - 20
    assert gaps(searcher)[len(gaps(searcher)) // 2] < 10

    searcher.press("U")
    assert other.editor.frame.turn == 0
    searcher.press("L")
    before = probe.middle, other.middle
    other.setFocus()
    searcher.press("Left")
    assert probe.middle == before[0]
    assert other.middle.x < before[1].x


def test_pointing_at_a_minutia_rings_its_partner(searcher):
    probe, other = sides(searcher)
    plain = other.grab().toImage()
    QTest.mouseMove(probe.viewport(), probe.on_screen(probe.minutiae[probe.paired[2]]).toPoint())
    assert probe.lit == other.lit == 2
    assert other.grab().toImage() != plain
    searcher.press("N")
    assert probe.lit == other.lit == 3
    QTest.mouseMove(probe.viewport(), QPoint(3, 3))
    assert other.grab().toImage() == plain
    searcher.press("H")
    assert other.grab().toImage() != plain


def test_the_probe_follows_inspects_turn_and_its_own_scale(launch, gallery, tmp_path):
    with Image.open(impression(tmp_path / "latent.png", "LL-1", 7)) as image:
        large = image.resize((2 * image.width, 2 * image.height), Image.Resampling.BICUBIC)
    large.save(tmp_path / "latent.png", dpi=(1000, 1000))
    user = launch(tmp_path / "latent.png")
    user.drop(gallery)
    user.press("F2")
    user.workspace.inspection.turn_to(90)
    user.press("F6")
    probe, other = sides(user)
    assert ranked(user)[0] == "101"
    assert "turned 90° left\n1000 ppi" in user.words
    assert other.zoom == pytest.approx(2 * probe.zoom)
    assert gaps(user)[len(gaps(user)) // 2] < 10
    user.press("Ctrl+W")
    assert ranked(user) == []
    assert probe.editor is None


def test_a_dropped_file_is_a_probe_and_is_not_its_own_candidate(
    launch, gallery, enrolled, tmp_path
):
    user = launch(gallery)
    assert "Choose a probe" in user.words
    user.drop(enrolled / "102_1.png")
    assert ranked(user)[0] == "102"
    assert "Searched all 5 prints" in user.words
    assert "the probe’s own image, enrolled as 102" in user.words
    assert user.case is None

    pages = [Image.open(enrolled / f"{finger}_2.png") for finger in (101, 103)]
    pages[0].save(tmp_path / "two.tif", save_all=True, append_images=pages[1:], dpi=(500, 500))
    user.answer(tmp_path / "two.tif", lambda dialog: keys_in(user, dialog, "Down", "Return"))
    user.press("O")
    assert "Probe:  two.tif#1" in user.words
    assert ranked(user)[0] == "103"

    (tmp_path / "bad.png").write_text("no picture")
    user.answer(tmp_path / "bad.png", OK)
    user.press("O")
    assert len(user.told) == 1
    assert ranked(user)[0] == "103"


def test_a_search_can_be_stopped_and_its_late_result_is_dropped(searcher, monkeypatch):
    real, go_on = strategies.search, threading.Event()

    def slow(*arguments, **options):
        go_on.wait(10)
        return real(*arguments, **options | {"progress": None})

    monkeypatch.setattr(query, "search", slow)
    searcher.window.search.query.again.trigger()
    assert "Searching…" in searcher.words
    searcher.press("Esc")
    go_on.set()
    searcher.qtbot.wait(100)
    assert "The search was stopped" in searcher.words
    assert ranked(searcher) == []


def test_a_guessed_scale_is_shown_as_it_was_matched_and_can_be_set(launch, gallery, tmp_path):
    user = launch(gallery)
    user.drop(untagged(tmp_path / "probe.png", "LL-1", 5))
    probe, other = sides(user)
    best = user.window.search.query.result.found.candidates[0]
    assert ranked(user)[0] == "101"
    assert "scaled to each print’s ridge spacing" in user.words
    assert f"score {best.score:.1f}" in user.words
    assert "500 ppi, from the file · 101_" in user.words
    assert other.zoom == pytest.approx(probe.zoom * 680 / 500, rel=0.03)
    assert gaps(user)[len(gaps(user)) // 2] < 15
    user.answer(lambda dialog: keys_in(user, dialog, "6", "8", "0", "Return"))
    user.press("R")
    assert "680 ppi, set by you" in user.words
    assert "guess" not in user.words

    def name(dialog):
        QTest.keyClicks(dialog.subject, "Doe" * 50)
        keys_in(user, dialog, "Tab", "Tab", "6", "8", "0")
        user.answer(OK)
        dialog.ok.click()

    user.answer(untagged(tmp_path / "new.png", "A-1"), name)
    user.press("E")
    click_row(user, user.window.search.query.listing.rows, 6)
    assert "680 ppi, set by you · new.png" in user.words
    assert "…" in user.window.search.query.comparison.captions[other][0].shown
