"""A partial or weak print says what it could be, and a tip gets no class."""

import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

from fingerclass_gui import api
from fingerclass_gui.__main__ import main
from fingerclass_gui.domain.scale import PpiSource
from fingerclass_gui.engine.models.ensemble import probabilities_of
from tests.support.prints import analysis, synthetic


def classified(pixels, method="auto", ppi=500):
    return api.classify(api.Print(np.ascontiguousarray(pixels), ppi), api.Settings(method))


def record(path, capsys):
    assert main(["classify", str(path), "--format", "jsonl"]) == 0
    (line,) = capsys.readouterr().out.splitlines()
    return json.loads(line)


@pytest.mark.parametrize("method", ["auto", "flow", "cnn"])
@pytest.mark.parametrize("side", [np.s_[:, :205], np.s_[:, -205:]], ids=["left", "right"])
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_side_of_a_whorl_is_never_surely_anything_else(seed, side, method):
    verdict = classified(synthetic("CT-1", seed).pixels[side], method)
    if verdict.pattern != "whorl":
        assert verdict.needs_review
        assert api.Pattern.WHORL in verdict.references
        assert any("partial" in doubt for doubt in verdict.doubts)


@pytest.mark.parametrize("ppi", [180, 500, 1000])
@pytest.mark.parametrize("code", ["LL-1", "CT-1", "A-3"])
def test_a_tip_gets_no_class_at_any_resolution(code, ppi):
    drawn = synthetic(code)
    tip = drawn.pixels[: round(min(mark.y for mark in drawn.marks)) - 30]
    tip = cv2.resize(tip, None, fx=ppi / 500, fy=ppi / 500, interpolation=cv2.INTER_AREA)
    for method in api.Method:
        assert "no pattern area" in classified(tip, method, ppi).reason


@pytest.mark.parametrize("code", ["LL-1", "RL-1", "CT-1"])
def test_a_small_sensor_with_the_core_in_view_gives_the_class(code):
    drawn = synthetic(code)
    x, y = round(drawn.marks[0].x), round(drawn.marks[0].y)
    verdict = classified(drawn.pixels[y - 70 : y + 122, x - 96 : x + 96])
    assert verdict.pattern is drawn.secondary.pattern


@pytest.mark.parametrize(
    ("change", "word"),
    [({"impression": 7}, "latent"), ({"ppi": 499, "ppi_source": PpiSource.ESTIMATED}, "coarse")],
)
def test_a_weakness_flags_only_the_verdicts_that_are_less_than_plain(change, word):
    whorl = analysis("CT-1")
    weak = replace(whorl, print=replace(whorl.print, **change))
    assert not api.decide(weak).needs_review
    assert not api.decide(whorl, api.Settings("flow")).needs_review
    assert word in api.decide(weak, api.Settings("flow")).doubts[-1]


def test_without_evidence_loops_and_whorls_are_likelier_than_arches():
    plain, tented, left, right, whorl = probabilities_of(np.zeros(5))
    assert left == right
    assert min(left, whorl) > 1.5 * max(plain, tented)


@pytest.mark.parametrize("name", ["07.bmp", "08.bmp", "left-side-1.png", "left-side-2.png"])
def test_real_parts_of_whorls_name_the_whorl(shared, capsys, name):
    found = record(shared / "failing/partial" / name, capsys)
    named = found["needs_review"] and found["reference"] == found["references"][0] == "whorl"
    assert found["pattern"] == "whorl" or named


@pytest.mark.parametrize(
    ("name", "pattern"),
    [("small-01", "left_loop"), ("small-02", "left_loop"), ("small-04", "tented_arch")],
)
def test_real_small_sensor_images_get_their_class(shared, capsys, name, pattern):
    assert record(shared / f"failing/partial/{name}.bmp", capsys)["pattern"] == pattern


@pytest.mark.parametrize("number", range(1, 7))
def test_real_coarse_tips_get_no_class(shared, capsys, number):
    assert record(shared / f"failing/tips/0{number}.bmp", capsys)["status"] == "unclassifiable"
