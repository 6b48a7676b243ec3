"""Making, changing and sharing a gallery in the window."""

import os
import re

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from fingerclass_gui.domain.search import Finger
from fingerclass_gui.gallery import enrolment
from fingerclass_gui.store.gallery import Gallery
from tests.support.galleries import impression
from tests.window.search.seeing import CANCEL, OK, YES, click_row, listed, ranked
from tests.window.user import keys_in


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


def test_removing_asks_first_and_takes_the_candidate_away(searcher, gallery):
    listing = searcher.window.search.query.listing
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
    with Gallery(gallery, writable=False) as kept:
        assert {print_.finger.subject for print_ in kept.prints.values()} == {"102", "103"}


def test_an_idle_window_locks_nobody_out_and_sees_their_changes(searcher, gallery, tmp_path):
    pages = [Image.open(impression(tmp_path / f"{n}.png", "A-1", n)) for n in (1, 2)]
    pages[0].save(tmp_path / "two.tif", save_all=True, append_images=pages[1:], dpi=(500, 500))
    with Gallery(gallery) as other:
        enrolment.enrol_files(other, tmp_path / "two.tif", Finger("Doe"))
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
    click_row(user, search.query.listing.rows, 0)
    assert not any(each.isEnabled() for each in (search.remove, *search.galleries.enrols))
