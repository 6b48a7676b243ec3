"""A loop's count where its core or delta is hidden, and none where it is not on the print."""

import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from benchmarks.accuracy import mirrored
from fingerclass_gui import api
from fingerclass_gui.case.cuts import transform_edit
from fingerclass_gui.case.verdicts import verdict_on
from fingerclass_gui.domain.cases import Edit
from fingerclass_gui.domain.points import Kind
from fingerclass_gui.domain.prints import Box, Region
from fingerclass_gui.engine.splitting.cutting import cut, to_image
from fingerclass_gui.store import entries
from tests.support.prints import analysis, delta

CORE, DELTA = range(2)
BLOT = 30  # px in radius: three ridges


def without(kind, print_):
    found = api.analyse(print_)
    return replace(found, marks=tuple(mark for mark in found.marks if mark.kind is not kind))


@cache
def blotted(which):
    """A loop with one point under a blot, and taken to be undetected."""
    whole = analysis("LL-1")
    at, pixels = whole.marks[which], whole.print.pixels.copy()
    y, x = np.indices(pixels.shape)
    pixels[np.hypot(x - at.x, y - at.y) < BLOT] = 128
    return without(at.kind, api.Print(pixels))


@pytest.mark.parametrize("which", [CORE, DELTA])
def test_a_hidden_point_is_inferred_where_it_was_and_the_count_says_so(which):
    verdict, true = api.decide(blotted(which)), analysis("LL-1").marks[which]
    count, step = verdict.details.count, verdict.details.trace[0]
    end = (count.end, count.start)[which]
    assert math.hypot(end.x - true.x, end.y - true.y) < BLOT
    assert count.inferred == (true.kind,)
    assert f"{true.kind} is inferred" in count.doubt
    assert count.doubt in verdict.details.doubts
    assert (step.rule, step.geometry[0].points) == ("second_look", (end,))


@pytest.mark.parametrize("which", [CORE, DELTA])
def test_mirroring_and_turning_keep_an_inferred_count(which):
    own = api.decide(blotted(which)).details.ridge_count
    flipped = without(list(Kind)[which], mirrored(blotted(which).print))
    assert api.decide(flipped).details.ridge_count == own
    assert api.decide(blotted(which), turn=10).details.ridge_count == pytest.approx(own, abs=1)


@pytest.mark.parametrize("short", [0, 15, 40])
def test_no_delta_is_inferred_past_the_edge(short):
    whole = analysis("LL-1")
    pixels = whole.print.pixels.copy()
    pixels[:, round(whole.marks[DELTA].x) - short :] = pixels[0, 0]
    details = api.classify(api.Print(pixels)).details
    assert (details.count, "no delta" in details.untold[0]) == (None, True)


def test_an_examiners_point_stands_and_a_deleted_one_stays_deleted():
    whole = analysis("LL-1")
    top, foot = whole.marks
    assert api.decide(whole, marks=[top]).details.count is None
    aside = delta(foot.x - 20, foot.y - 30)
    count = api.decide(blotted(DELTA), marks=[top, aside]).details.count
    assert (count.start, count.inferred) == (aside.point, ())


def test_a_faint_mark_gives_way_only_if_the_ridges_place_it_elsewhere():
    whole = analysis("LL-1")
    top, foot = whole.marks
    faint = replace(foot, strength=0.12)
    assert api.decide(whole, marks=[top, faint]).details.count.start == foot.point
    astray = api.decide(whole, marks=[top, replace(faint, x=foot.x - 30, y=foot.y - 40)]).details
    assert astray.count.inferred == (Kind.DELTA,)
    assert astray.ridge_count == pytest.approx(api.decide(whole).details.ridge_count, abs=1)


@pytest.mark.parametrize(
    ("region", "ppi"),
    [(Region(mirrored=True), 500), (Region(inverted=True), 500), (Region(), 560)],
)
def test_ticks_on_an_inferred_line_keep_it_through_a_new_cut(region, ppi):
    print_, count = blotted(DELTA).print, api.decide(blotted(DELTA)).details.count
    edit = Edit(blotted(DELTA).marks, 0, count.crossings[1:], (count.start, count.end))
    edit = entries.to_edit(entries.from_edit(transform_edit(edit, Region(), region, (512, 512))))
    anew = api.analyse(replace(cut(print_, region), ppi=ppi))
    now = verdict_on(anew, api.Settings(), edit).details.count
    assert (len(now.crossings), now.inferred) == (len(count.crossings) - 1, (Kind.DELTA,))
    for end, was in ((now.start, count.start), (now.end, count.end)):
        at = to_image(end, (512, 512), region)
        assert math.hypot(at.x - was.x, at.y - was.y) < 0.01


def test_ticks_without_any_point_stay_until_an_end_is_cut_off():
    edit = Edit((), None, (api.Point(200, 200),), (api.Point(480, 300), api.Point(150, 150)))
    assert transform_edit(edit, Region(), Region(inverted=True), (512, 512)) == edit
    assert transform_edit(edit, Region(), Region(box=Box(220, 256, 400, 500)), (512, 512)) == Edit(
        ()
    )
