"""Drawing the ridge area in Inspect, with the mouse and the keys."""

import threading

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox, QToolButton

from fingerclass_gui import api
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.domain.points import Point
from fingerclass_gui.engine.ridges.grid import value_at
from fingerclass_gui.viewmodels.inspection import Inspection
from tests.support.prints import synthetic
from tests.window.user import LEFT

HEIGHT, WIDTH = synthetic("LL-1").pixels.shape
MIDDLE, ASIDE = Point(WIDTH / 2, HEIGHT / 2), Point(WIDTH / 2, HEIGHT / 4)


def box(left, top, right, bottom):
    return [Point(left, top), Point(right, top), Point(right, bottom), Point(left, bottom)]


INNER = box(60, 80, WIDTH - 60, HEIGHT - 60)


def outline(user, corners):
    for corner in corners:
        user.click(corner)
    user.press("Return")


def dab(user, point, modifier=Qt.KeyboardModifier.NoModifier):
    QTest.mouseClick(user.canvas.viewport(), LEFT, modifier, user.at(point))
    user.wait()


def analysed(user, point):
    found = user.workspace.inspection.analysis
    return bool(value_at(found.foreground.mask, found.grid.place(point)))


def button(user, name):
    buttons = user.workspace.viewer.findChildren(QToolButton)
    return next(one for one in buttons if one.text() == name)


def parts(user):
    area = user.case.prints.edit(1).area
    return area and [(len(part.points), part.removes) for part in area.parts]


def test_the_tools_are_folded_away_until_asked_for(user):
    assert "Polygon" not in user.words
    QTest.mouseClick(button(user, "Area"), LEFT)
    assert "Polygon" in user.words
    assert user.window.width() == 1366
    QTest.mouseClick(button(user, "Done"), LEFT)
    assert "Polygon" not in user.words
    for key in ("Esc", "C"):
        user.press("Shift+P")
        assert "Drag to paint" in user.words
        user.press(key)
        assert "Polygon" not in user.words


def test_a_first_polygon_replaces_the_machines_area_and_can_be_undone(user):
    before, edge = user.sees(), Point(WIDTH / 2, 60)
    assert analysed(user, edge)
    user.press("P")
    outline(user, INNER)
    assert parts(user) == [(4, False)]
    assert (analysed(user, MIDDLE), analysed(user, edge)) == (True, False)
    assert user.verdict.trace[0].outcome == "waived: the ridge area was drawn by hand"
    assert len(user.cards) == 2
    user.press("Esc", "Ctrl+Z")
    assert (parts(user), analysed(user, edge), user.cards) == (None, True, ["LL-1"])
    assert np.array_equal(user.sees(), before)
    user.press("Ctrl+Y")
    assert (parts(user), analysed(user, edge)) == ([(4, False)], False)


@pytest.mark.parametrize("how", ["first corner", "double click", "drag"])
def test_the_ways_to_close_a_polygon(user, how):
    user.press("P")
    view = user.canvas.viewport()
    if how == "drag":
        user.hold_and_move(*INNER[:2])
        for corner in INNER[2:]:
            QTest.mouseMove(view, user.at(corner))
        QTest.mouseRelease(view, LEFT, pos=user.at(INNER[3]))
    else:
        for corner in INNER:
            user.click(corner)
        assert parts(user) is None
        if how == "first corner":
            user.click(INNER[0])
        else:
            QTest.mouseDClick(view, LEFT, pos=user.at(INNER[3]))
    assert parts(user) == [(4, False)]


def test_a_first_click_that_slips_makes_no_polygon(user):
    user.press("P")
    view, start = user.canvas.viewport(), user.at(INNER[0])
    QTest.mousePress(view, LEFT, pos=start)
    for slip in (QPoint(4, 0), QPoint(4, 5)):
        QTest.mouseMove(view, start + slip)
    QTest.mouseRelease(view, LEFT, pos=start + slip)
    assert parts(user) is None
    outline(user, INNER[1:])
    assert analysed(user, MIDDLE)


def test_a_corner_can_be_taken_back_and_a_polygon_given_up(user):
    user.press("P")
    for corner in (*INNER, MIDDLE):
        user.click(corner)
    user.press("Backspace", "Ctrl+Z", "Return")
    assert parts(user) == [(3, False)]
    for corner in INNER:
        user.click(corner)
    user.press("Esc", "Return")
    outline(user, INNER[:2])
    assert parts(user) == [(3, False)]
    assert "Polygon" in user.words


def test_the_brush_changes_the_machines_area_and_the_points_follow(user):
    (delta,) = user.verdict.deltas
    user.press("Shift+P", "E", ".", ".")
    dab(user, delta.point)
    assert "6 mm" in user.words
    assert user.case.prints.edit(1).area.parts[1].brush == pytest.approx(6 / 25.4 * 500, abs=0.1)
    assert (analysed(user, ASIDE), analysed(user, delta.point)) == (True, False)
    assert user.cards[1] == "LL-1"
    assert not user.verdict.deltas
    dab(user, delta.point, Qt.KeyboardModifier.ShiftModifier)
    assert user.cards == ["LL-1", "LL-1"]


def test_clearing_and_going_back_keep_the_other_corrections(user):
    user.press("]", "Shift+P", "Ctrl+Shift+A")
    assert "The area is empty" in user.words
    assert user.verdict.pattern is None
    user.drag(ASIDE, MIDDLE)
    user.press("[", "[", "Esc", "D")
    user.click(MIDDLE)
    assert parts(user) == [(2, False)]
    user.press("Ctrl+Alt+A")
    edit = user.case.prints.edit(1)
    assert (edit.area, edit.turn, edit.marks[-1].kind) == (None, 1, "delta")


def test_the_mask_stage_and_the_minutiae_follow(user):
    user.press("Shift+M")
    everywhere = len(user.workspace.inspection.minutiae)
    user.press("P")
    outline(user, box(60, 80, WIDTH - 60, HEIGHT / 2 - 30))
    assert 0 < len(user.workspace.inspection.minutiae) < 0.7 * everywhere
    user.press("Esc", "H", "Ctrl+3")
    at = user.at(MIDDLE)
    assert user.sees()[at.y(), at.x()].max() == 0
    user.press("Ctrl+Z")
    assert user.sees()[at.y(), at.x()].min() == 255


@pytest.fixture
def slow(monkeypatch):
    """Holds each new analysis back until it is set."""
    go, analyse = threading.Event(), Inspection.analyse_within

    def held(*arguments):
        assert threading.current_thread() is not threading.main_thread()
        go.wait(20)
        return analyse(*arguments)

    monkeypatch.setattr(Inspection, "analyse_within", held)
    yield go
    go.set()


def test_drawing_does_not_wait_for_the_analysis_and_a_late_one_is_dropped(user, slow):
    user.press("Shift+P", "E")
    user.click(MIDDLE)
    user.click(ASIDE)
    assert len(parts(user)) == len(user.workspace.inspection.outlines) == 3
    assert analysed(user, MIDDLE)
    QTest.keyClick(user.canvas, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    slow.set()
    user.wait()
    assert (analysed(user, MIDDLE), analysed(user, ASIDE)) == (False, True)


def test_the_list_gets_the_verdict_of_a_print_that_was_left_at_once(user, slow):
    user.press("Shift+P", "E")
    user.click(user.verdict.deltas[0].point)
    QTest.keyClick(user.canvas, Qt.Key.Key_J)
    user.qtbot.waitUntil(lambda: user.cards == ["CT-1"])
    slow.set()
    user.wait()
    assert user.workspace.print_list.entries[0].summary.secondary == "LL-2"
    assert user.workspace.inspection.area is None


def test_the_area_follows_a_mirror_and_is_there_when_the_print_is_shown_again(user):
    (delta,) = user.verdict.deltas
    user.press("Shift+P", "E")
    dab(user, delta.point)
    user.press("Esc", "Ctrl+M", "J", "K")
    assert user.cards == ["RL-2", "RL-1"]
    assert not analysed(user, Point(WIDTH - 1 - delta.x, delta.y))
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.cards == ["LL-1"]


def test_the_print_does_not_turn_under_the_brush(launch, tmp_path):
    Image.fromarray(synthetic("LL-1").pixels[::-1, ::-1]).save(tmp_path / "a.png", dpi=(500, 500))
    user = launch(tmp_path / "a.png")
    upright = user.workspace.inspection.frame
    assert abs(upright.turn) > 135
    user.press("Shift+P", "Ctrl+Shift+A")
    dab(user, ASIDE)
    assert user.workspace.inspection.frame == upright
    assert analysed(user, upright.on_image(ASIDE))
    user.press("Esc")
    assert user.workspace.inspection.frame.turn == user.verdict.turn


def test_a_files_region_of_interest_can_be_taken(user, tmp_path):
    user.press("P")
    outline(user, INNER)
    api.write_efs(user.case, tmp_path / "exported.an2", 1)
    user.press("Esc")
    user.drop(tmp_path / "exported.an2")
    assert user.workspace.inspection.area is None
    user.press("Shift+T")
    (taken,) = user.workspace.inspection.outlines
    expected = sorted((at.x, at.y) for at in INNER)
    np.testing.assert_allclose(sorted((at.x, at.y) for at in taken), expected, atol=2)


def test_a_stroke_that_cannot_be_kept_is_reported_and_not_shown(user, monkeypatch):
    def refuse(*_):
        raise CaseError("The disk is full.")

    user.press("Shift+P", "E")
    monkeypatch.setattr(user.workspace.inspection.history, "_keep", refuse)
    user.answer(QMessageBox.StandardButton.Ok)
    dab(user, MIDDLE)
    assert user.told == ["The disk is full."]
    assert (user.workspace.inspection.area, user.cards) == (None, ["LL-1"])
