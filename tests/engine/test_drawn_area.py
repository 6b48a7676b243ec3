"""A ridge area that a person drew replaces the one that would be found."""

from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np
import pytest

from fingerclass_gui.domain.area import DrawnArea
from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.points import Point
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.settings import Method, Settings
from fingerclass_gui.engine.pipeline import analyse, classify
from fingerclass_gui.engine.ridges.drawn import drawn_outlines, drawn_pixels, enclosing_polygon
from fingerclass_gui.engine.ridges.grid import CELL_MM
from fingerclass_gui.engine.rules.walk import DRAWN
from tests.support.prints import analysis, synthetic


def rectangle(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def pair():
    """A left loop with a whorl to its right, and an area round each."""
    pixels = np.hstack([synthetic("LL-1").pixels, synthetic("CT-1").pixels])
    shift = synthetic("LL-1").pixels.shape[1]
    loop = DrawnArea().adding(analysis("LL-1").outline)
    whorl = DrawnArea().adding((at.x + shift, at.y) for at in analysis("CT-1").outline)
    return Print(pixels), loop, whorl


def test_parts_are_added_and_removed_in_order():
    area = DrawnArea().adding(rectangle(10, 10, 89, 89)).removing([(0, 50), (99, 50)], brush=20)
    mask = drawn_pixels(area.adding([(50, 50)], brush=8), 100, 100)
    assert [mask[20, 20], mask[5, 5], mask[50, 20], mask[42, 20], mask[50, 52]] == [1, 0, 0, 0, 1]


@pytest.mark.parametrize("ppi", [250, 500, 1000])
def test_the_foreground_is_the_drawn_area_at_any_scale(ppi):
    area = DrawnArea().adding(rectangle(100, 60, 300, 360)).removing(rectangle(150, 100, 250, 200))
    found = analyse(Print(synthetic("LL-1").pixels, ppi, area=area))
    mm = 25.4 / ppi
    half_a_cell_all_round = 1400 * mm * CELL_MM / 2
    assert found.foreground.area_mm2 == pytest.approx(50_000 * mm**2, abs=half_a_cell_all_round)
    assert (found.tfcp.x, found.tfcp.y) == pytest.approx((200, 222), abs=CELL_MM / mm)
    assert not found.flow[found.foreground.mask == 0].any()


@pytest.mark.parametrize("method", [Method.AUTO, Method.PUBLISHED, Method.FLOW, Method.CNN])
def test_the_area_chooses_between_two_prints_and_the_trace_says_so(method):
    both, loop, whorl = pair()
    for area, pattern in ((loop, Pattern.LEFT_LOOP), (whorl, Pattern.WHORL)):
        verdict = classify(replace(both, area=area), Settings(method))
        assert verdict.pattern is pattern
        assert [step.rule for step in verdict.trace if step.outcome == DRAWN] == [
            "ridges",
            "prints",
        ]


def test_an_area_round_two_prints_needs_review():
    both, loop, whorl = pair()
    verdict = classify(replace(both, area=DrawnArea(loop.parts + whorl.parts)))
    assert any("more than one print" in doubt for doubt in verdict.doubts)


@pytest.mark.parametrize("area", [DrawnArea(), DrawnArea().adding(rectangle(-90, -90, -9, -9))])
def test_an_empty_area_gets_no_class(area):
    assert classify(Print(synthetic("LL-1").pixels, area=area)).pattern is None


@pytest.mark.parametrize("noise", [0, 30])
def test_an_area_on_no_ridges_is_never_sure(noise):
    pixels = np.random.default_rng(1).normal(150, noise, (400, 400)).clip(0, 255).astype(np.uint8)
    assert classify(Print(pixels, area=DrawnArea().adding(rectangle(9, 9, 390, 390)))).needs_review


@pytest.mark.parametrize(
    ("points", "brush"), [([(0, 0), (9, 9)], 0), ([], 5), ([(0, 0)], -1), ([(np.nan, 0)], 5)]
)
def test_a_part_that_is_no_shape_is_refused(points, brush):
    with pytest.raises(ValueError, match=r"polygon|brush|coordinates"):
        DrawnArea().adding(points, brush)


def test_each_piece_and_each_hole_has_an_outline():
    area = DrawnArea().adding(rectangle(10, 10, 50, 50)).removing([(30, 30)], 9)
    assert len(drawn_outlines(area.adding([(80, 80)], 9), 100, 100)) == 3


def test_a_single_polygon_encloses_itself_with_its_own_corners():
    corners = [(10, 10), (90, 20), (50, 45), (80, 90), (15, 70)]
    polygon, exact = enclosing_polygon(DrawnArea().adding(corners), 100, 100, [Point(30, 40)], 99)
    assert exact
    np.testing.assert_allclose(sorted((at.x, at.y) for at in polygon), sorted(corners), atol=2)


def cross(a, b, c, d):
    def side(p, q, r):
        return (q.x - p.x) * (r.y - p.y) - (q.y - p.y) * (r.x - p.x)

    return side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0


@pytest.mark.parametrize("seed", range(12))
def test_any_scribble_is_enclosed_by_a_simple_polygon_of_few_corners(seed):
    random, area = np.random.default_rng(seed), DrawnArea()
    for number in range(2 + seed):
        change = area.removing if number % 3 == 2 else area.adding
        area = change(random.uniform(-20, 320, (6, 2)), random.choice([0, 2, 40]))
    mark = Point(*random.integers(0, 300, 2).tolist())
    polygon, _ = enclosing_polygon(area, 300, 300, [mark], 40)
    assert 3 <= len(set(polygon)) == len(polygon) <= 40
    sides = zip(polygon, polygon[1:] + polygon[:1], strict=True)
    assert not any(cross(*one, *other) for one, other in combinations(sides, 2))
    held, drawn = (drawn_pixels(one, 300, 300) for one in (DrawnArea().adding(polygon), area))
    assert held[drawn > 0].mean() > 0.97
    assert cv2.dilate(held, np.ones((3, 3)))[mark.y, mark.x]
