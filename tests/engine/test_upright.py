"""Prints that lie any way up: their class, their turn, their coordinates and their trace."""

import csv
import json
import math
from functools import cache

import numpy as np
import pytest
from PIL import Image

from fingerclass_gui import api
from fingerclass_gui.__main__ import main
from fingerclass_gui.case.verdicts import summarise
from fingerclass_gui.domain.points import DisplayFrame
from fingerclass_gui.engine.models.pose import TURNS
from tests.case.test_efs import add_with_features
from tests.support.prints import (
    TURNED_PATTERNS,
    analysis,
    apart,
    synthetic,
    turned_pixels,
    with_ridges,
)


@cache
def lying(code, degrees):
    """The analysis of a print that was scanned turned by these degrees anticlockwise."""
    return api.analyse(api.Print(turned_pixels(code, degrees)))


def with_ways_up(found, shares):
    """A copy of an analysis whose pose has these likelihoods, by turn."""
    return with_ridges(found, {"evidence": np.log([shares.get(turn, 1e-9) for turn in TURNS])})


@pytest.mark.parametrize("method", ["auto", "flow", "published", "cnn"])
@pytest.mark.parametrize("degrees", [60, 180, -110])
@pytest.mark.parametrize("code", ["A-1", "A-3", "LL-1", "RL-1", "CT-1"])
def test_every_method_judges_a_turned_print_upright(code, degrees, method):
    verdict = api.decide(lying(code, degrees), api.Settings(method))
    assert verdict.pattern == api.Secondary(code).pattern
    assert verdict.turn == verdict.upright_turn
    assert apart(verdict.upright_turn, -degrees) < 20


def test_a_usual_tilt_is_measured_and_left_alone():
    found = lying("LL-1", 15)
    verdict = api.decide(found)
    assert apart(verdict.upright_turn, api.decide(analysis("LL-1")).upright_turn - 15) < 6
    as_it_lies = api.decide(found, turn=0)
    assert (verdict.secondary, verdict.cores) == (as_it_lies.secondary, as_it_lies.cores)
    assert (verdict.turn, verdict.trace[0].rule) == (0, "ridges")


def test_an_image_with_no_print_has_no_turn():
    noise = np.random.default_rng(1).integers(0, 256, (400, 400), np.uint8)
    for pixels in (noise, np.full((400, 400), 255, np.uint8)):
        verdict = api.classify(api.Print(pixels))
        assert (verdict.status, verdict.upright_turn, verdict.turn) == ("unclassifiable", None, 0)


def test_the_trace_begins_with_the_way_up():
    step = api.decide(lying("LL-1", 90)).trace[0]
    assert (step.rule, step.question) == ("turn", "Which way is up?")
    assert "° clockwise by the machine: the fingertip pointed left" in step.outcome
    tail, head = step.geometry[0].points
    assert apart(math.degrees(math.atan2(tail.y - head.y, head.x - tail.x)), 180) < 20


@pytest.mark.parametrize("code", ["LL-1", "CT-1"])
def test_the_coordinates_stay_those_of_the_image(code):
    found = lying(code, 130)
    verdict = api.decide(found, api.Settings("flow"))
    assert (set(verdict.cores + verdict.deltas), verdict.tfcp) == (set(found.marks), found.tfcp)
    by_hand = api.decide(found, api.Settings("flow"), turn=verdict.turn)
    frame = DisplayFrame(found.print.width, found.print.height, verdict.turn)

    def places(one):
        count, steps = one.details.count, (*one.trace, *one.details.trace)
        drawn = [at for step in steps for shape in step.geometry for at in shape.points]
        counted = (count.start, count.end, *count.crossings) if count else ()
        return [one.pedestrian, *drawn, *counted, *one.details.followed]

    for at, turned in zip(places(verdict), places(by_hand), strict=True):
        assert vars(frame.displayed(at)) == pytest.approx(vars(turned), abs=1e-6)


def test_a_verdicts_own_points_are_no_edit():
    verdict = api.decide(found := lying("LL-1", 130))
    assert api.decide(found, marks=verdict.cores + verdict.deltas) == verdict


def test_an_examiners_turn_wins_even_if_it_is_0():
    verdict = api.decide(lying("A-3", 90), api.Settings("published"), turn=0)
    assert (verdict.turn, verdict.basic) == (0, "loop")  # on its side, the delta is beside the core
    assert apart(verdict.upright_turn, -90) < 20
    assert verdict.trace[0].outcome.startswith("Left as scanned by an examiner")


@pytest.mark.parametrize("code", ["LL-1", "RL-1"])
def test_the_loop_that_a_larger_dx_would_give_is_read_upright(code):
    verdict = api.decide(lying(code, 90), api.Settings("published"))
    assert summarise(verdict).if_loop == code


def test_an_unsure_way_up_is_a_doubt_only_where_the_pattern_depends_on_it():
    published, shares = api.Settings("published"), {0: 0.1, 90: 0.9}
    tent, whorl = (with_ways_up(analysis(code), shares) for code in ("A-3", "CT-1"))
    doubted = api.decide(tent, published)
    assert doubted.pattern == "tented_arch"
    assert "Which way is up is unsure" in doubted.doubts[-1]
    assert doubted.confidence < 0.7
    assert not api.decide(whorl, published).needs_review
    assert not any("is up" in doubt for doubt in api.decide(tent, published, turn=0).doubts)


@pytest.mark.parametrize(("stated", "doubted"), [("0|15", True), ("0|180", False)])
def test_a_file_that_gives_another_way_up_is_a_doubt(tmp_path, stated, doubted):
    with api.Case.create(tmp_path / "a.fpcase") as case:
        number = add_with_features(case, turned_pixels("LL-1", 90), {301: stated})
        record = case.verdicts.record(number, case.settings)
    assert record["pattern"] == "left_loop"
    assert ("The file gives another way up." in record["doubts"]) is doubted


def test_classify_writes_the_turn_in_every_format(tmp_path, capsys):
    path = tmp_path / "a.png"
    Image.fromarray(np.rot90(synthetic("LL-1").pixels)).save(path, dpi=(500, 500))

    def written(form):
        assert main(["classify", str(path), "--format", form, "--jobs", "1"]) == 0
        return capsys.readouterr().out

    record, (row,) = json.loads(written("jsonl")), csv.DictReader(written("csv").splitlines())
    assert (record["pattern"], float(row["upright_turn"])) == ("left_loop", record["upright_turn"])
    assert apart(record["upright_turn"], -90) < 20
    upright, core = api.decide(analysis("LL-1")).cores[0], record["cores"][0]
    assert (core["x"], core["y"]) == pytest.approx((upright.y, record["height"] - upright.x), abs=3)
    assert "° clockwise by the machine" in written("table")


@pytest.mark.parametrize("name", TURNED_PATTERNS)
def test_real_sensor_images_upside_down_or_on_their_side(shared, name, capsys):
    assert main(["classify", str(shared / "failing/turned" / name), "--format", "jsonl"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert record["pattern"] == TURNED_PATTERNS[name]
    assert apart(abs(record["upright_turn"]), 90 if name in ("15.bmp", "16.bmp") else 180) <= 30
