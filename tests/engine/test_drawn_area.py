"""A ridge area that a person drew replaces the one that would be found."""

from dataclasses import replace

import numpy as np
import pytest

from fingerclass_gui.domain.area import DrawnArea
from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.settings import Method, Settings
from fingerclass_gui.engine.pipeline import analyse, classify
from fingerclass_gui.engine.ridges.drawn import drawn_pixels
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
