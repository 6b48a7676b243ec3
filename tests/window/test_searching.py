"""The Search workspace: its gallery, its probes and their candidates."""

import csv
import os
import re
import shutil
import subprocess
import sys
import threading

import pytest
from PIL import Image
from PySide6.QtCore import QLineF, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from fingerclass_gui import api
from fingerclass_gui.casework import searching
from fingerclass_gui.casework.searching import querying
from fingerclass_gui.domain.search import Strategy
from tests.galleries import impression, named_folder, untagged
from tests.window.user import LEFT, keys_in

OK, YES, CANCEL = (QMessageBox.StandardButton[name] for name in ("Ok", "Yes", "Cancel"))


@pytest.fixture(scope="module")
def enrolled(tmp_path_factory):
    """A folder with two impressions each of 101, 102 and 103, and a gallery of them."""
    folder = named_folder(tmp_path_factory.mktemp("fingers"), impressions=2)
    with searching.Gallery.create(folder / "Lab.fpgallery") as gallery:
        searching.enrol_files(gallery, folder, searching.BY_NAME)
    return folder


@pytest.fixture
def gallery(enrolled, tmp_path):
    return shutil.copy(enrolled / "Lab.fpgallery", tmp_path)


@pytest.fixture
def searcher(launch, gallery, tmp_path):
    """A user who has searched for Inspect's print, a further impression of finger 101."""
    user = launch(impression(tmp_path / "latent.png", "LL-1", 7))
    user.answer(gallery)
    user.press("F6", "Ctrl+G")
    return user


def rows(view):
    model = view.model()
    return [model.data(model.index(row)) for row in range(model.rowCount())]


def listed(user):
    return rows(user.window.search.bench.listing.rows)


def ranked(user):
    return [row.split(" · ")[1] for row in rows(user.window.search.bench.results.rows)]


def click_row(user, view, row, modifier=Qt.KeyboardModifier.NoModifier):
    place = view.visualRect(view.model().index(row)).center()
    QTest.mouseClick(view.viewport(), LEFT, modifier, place)
    user.wait()


def sides(user):
    comparison = user.window.search.bench.comparison
    return comparison.probe, comparison.candidate


def gaps(user):
    """For each pair that is in view, how far apart its minutiae are drawn in their two views."""
    probe, other = sides(user)
    places = ([side.on_screen(side.minutiae[at]) for at in side.paired] for side in (probe, other))
    pairs = zip(*places, strict=True)
    return sorted(QLineF(a, b).length() for a, b in pairs if probe.rect().contains(a.toPoint()))


def test_the_window_starts_without_the_search_workspace():
    code = "import sys, fingerclass_gui.ui.window; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert [name for name in modules if name.startswith("fingerclass_gui.ui.search")] == []
    assert "fingerclass_gui.search.matcher" not in modules


def test_a_gallery_is_made_filled_and_found_again_in_the_next_run(launch, enrolled, tmp_path):
    user = launch(impression(tmp_path / "latent.png", "LL-1", 7))
    user.press("F6")
    assert "No gallery is open" in user.words
    user.answer(tmp_path / "Mine")
    user.press("Ctrl+Shift+G")
    assert "The gallery is empty" in user.words

    def name(dialog):
        assert not dialog.ok.isEnabled()
        QTest.keyClicks(dialog.subject, "<b>Doe</b>")
        keys_in(user, dialog, "Tab", "Down", "Down")
        user.answer(OK)
        keys_in(user, dialog, "Return")

    user.answer(enrolled / "101_1.png", name)
    user.press("E")
    assert user.told == ["Prints enrolled: 1."]
    assert ranked(user) == ["<b>Doe</b>"]
    user.window.close()

    user = launch(tmp_path / "latent.png")
    user.press("F6")
    assert ranked(user) == ["<b>Doe</b>"]
    assert listed(user) == ["<b>Doe</b> · Right index · 101_1.png"]
    user.window.close()
    (tmp_path / "Mine.fpgallery").unlink()
    user = launch()
    user.press("F6")
    assert "There is no gallery at" in user.words


def test_candidates_are_ranked_and_exported_and_nobody_is_identified(searcher, tmp_path):
    assert ranked(searcher)[0] == "101"
    assert "Searched all 6 prints" in searcher.words
    assert "Candidate 1, impression 1 of 2:  101" in searcher.words
    assert "No score identifies or excludes anyone" in searcher.words
    searcher.press("I")
    assert "Candidate 1, impression 2 of 2:  101" in searcher.words
    click_row(searcher, searcher.window.search.bench.listing.rows, 5)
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
    results = searcher.window.search.bench.results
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
    assert 16 < other.marking.frame.turn < 28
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
    assert other.marking.frame.turn == 0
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
    assert probe.marking is None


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


def test_removing_asks_first_and_takes_the_candidate_away(searcher, gallery):
    listing = searcher.window.search.bench.listing
    searcher.press("Ctrl+F")
    searcher.type("101")
    assert listed(searcher) == ["101 · 101_1.png", "101 · 101_2.png"]
    click_row(searcher, listing.rows, 0)
    click_row(searcher, listing.rows, 1, Qt.KeyboardModifier.ShiftModifier)
    searcher.answer(CANCEL, YES)
    searcher.press("Del")
    assert "Erase 2 prints" in searcher.told[0]
    assert len(listed(searcher)) == 2
    searcher.press("Del")
    assert listed(searcher) == []
    assert "101" not in ranked(searcher)
    assert re.search("as low as those of unrelated|at all like the probe", searcher.words)
    with searching.Gallery(gallery, writable=False) as kept:
        assert {print_.finger.subject for print_ in kept.prints.values()} == {"102", "103"}


def test_a_search_can_be_stopped_and_its_late_result_is_dropped(searcher, monkeypatch):
    real, go_on = querying.search, threading.Event()

    def slow(*arguments, **options):
        go_on.wait(10)
        return real(*arguments, **options | {"progress": None})

    monkeypatch.setattr(querying, "search", slow)
    searcher.window.search.bench.again.trigger()
    assert "Searching…" in searcher.words
    searcher.press("Esc")
    go_on.set()
    searcher.qtbot.wait(100)
    assert "The search was stopped" in searcher.words
    assert ranked(searcher) == []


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
    assert probe.marking is other.marking is None
    searcher.press("Shift+I")
    assert probe.marking is None
    searcher.drop(tmp_path / "latent.png")
    click_row(searcher, searcher.window.search.bench.listing.rows, 6)
    assert probe.marking is other.marking is None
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
    assert b"101_2.png" in search.bench.leads.to_csv()
    assert b"101_1.png" not in search.bench.leads.to_csv()
    assert listed(user)[-1] == "Hidden · until you have labelled it"
    user.press("Ctrl+F")
    user.type("101")
    assert listed(user) == ["101 · 101_2.png"]


def test_a_guessed_scale_is_shown_as_it_was_matched_and_can_be_set(launch, gallery, tmp_path):
    user = launch(gallery)
    user.drop(untagged(tmp_path / "probe.png", "LL-1", 5))
    probe, other = sides(user)
    best = user.window.search.bench.leads.found.candidates[0]
    assert ranked(user)[0] == "101"
    assert "625 ppi, tried in place of 500" in user.words
    assert f"score {best.score:.1f}" in user.words
    assert "500 ppi, from the file · 101_" in user.words
    assert other.zoom == pytest.approx(probe.zoom * 625 / 500)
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
    click_row(user, user.window.search.bench.listing.rows, 6)
    assert "680 ppi, set by you · new.png" in user.words
    assert "…" in user.window.search.bench.comparison.captions[other][0].shown


def test_an_idle_window_locks_nobody_out_and_sees_their_changes(searcher, gallery, tmp_path):
    pages = [Image.open(impression(tmp_path / f"{n}.png", "A-1", n)) for n in (1, 2)]
    pages[0].save(tmp_path / "two.tif", save_all=True, append_images=pages[1:], dpi=(500, 500))
    with searching.Gallery(gallery) as other:
        searching.enrol_files(other, tmp_path / "two.tif", searching.Finger("Doe"))
        searcher.answer(gallery)
        searcher.press("Ctrl+R")
        assert [row.split(" · ")[-1] for row in listed(searcher)[6:]] == ["two.tif", "two.tif#1"]
        searcher.press("Ctrl+Shift+W", "Ctrl+G")
        assert ranked(searcher)[0] == "101"


def test_a_read_only_gallery_is_searched_but_not_changed(launch, gallery, enrolled, monkeypatch):
    may = os.access
    monkeypatch.setattr(os, "access", lambda path, how: str(path) != gallery and may(path, how))
    user = launch(gallery)
    user.drop(enrolled / "102_1.png")
    assert ranked(user)[0] == "102"
    assert "Lab (read-only)" in user.words
    search = user.window.search
    click_row(user, search.bench.listing.rows, 0)
    assert not any(each.isEnabled() for each in (search.remove, *search.galleries.enrols))


def test_the_experiment_gives_the_table_and_curves_and_exports_them(launch, enrolled, tmp_path):
    user = launch(shutil.copy(enrolled / "Lab.fpgallery", tmp_path))
    page = user.window.search.experiment
    user.answer(enrolled)
    user.press("Ctrl+2", "Ctrl+R")
    assert "Probes: 3 · Enrolled prints: 3" in user.words
    cells = [[page.table.item(row, column).text() for column in range(8)] for row in range(4)]
    assert [row[0] for row in cells] == [strategy.words for strategy in Strategy]
    assert cells[0][1] == "100.00%"
    assert [row[6] for row in cells[:2]] == ["100.0%", "33.3%"]
    assert len(page.det.lines) == len(page.cmc.lines) == 4
    assert not page.grab().isNull()

    QTest.keyClicks(page.protocol.source, "T")
    user.press("Ctrl+R")
    assert "Probes: 6 · Enrolled prints: 6" in user.words
    user.answer(tmp_path / "table.csv", tmp_path / "table.doc", OK)
    user.press("Ctrl+E")
    assert "Likeliest first" in (tmp_path / "table.csv").read_text("utf-8-sig")
    user.press("Ctrl+E")
    assert "its name must end in" in user.told[0]
