"""The image stages, on prints whose field and points are known."""

import math

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

from fingerclass_gui import api
from fingerclass_gui.engine.points.poincare import poincare_index, singularities
from tests.support.prints import analysis, synthetic


def classify(pixels, ppi=500, method="auto"):
    return api.classify(
        api.Print(np.ascontiguousarray(pixels, np.uint8), ppi), api.Settings(method)
    )


def apart(a, b, period=360):
    return abs((a - b + period / 2) % period - period / 2)


@pytest.mark.parametrize("code", api.Secondary)
def test_points_directions_field_and_class_are_recovered(code):
    truth, found = synthetic(code), analysis(code)
    assert api.decide(found).secondary == code
    assert len(found.marks) == len(truth.marks)
    for true in truth.marks:
        alike = [mark for mark in found.marks if mark.kind is true.kind]
        mark = min(alike, key=lambda m: math.hypot(m.x - true.x, m.y - true.y))
        assert math.hypot(mark.x - true.x, mark.y - true.y) < 10
        assert 0.3 < mark.strength <= 1
        for direction in true.directions:
            assert min(apart(direction, angle) for angle in mark.directions) < 15
    inside = truth.mask[2::4, 2::4]
    assert np.median(apart(found.orientation, truth.orientation[2::4, 2::4], 180)[inside]) < 3
    assert np.mean(found.foreground.mask.astype(bool) == inside) > 0.9
    rows, columns = np.nonzero(truth.mask)
    assert math.hypot(found.tfcp.x - columns.mean(), found.tfcp.y - rows.mean()) < 6


def test_every_sample_gets_the_class_in_its_name():
    results = list(api.classify_files(api.SAMPLES))
    assert {result.verdict.secondary for result in results} == set(api.Secondary)
    assert all(f"-{result.verdict.secondary}-" in result.file for result in results)


def test_a_mirrored_left_loop_is_a_right_loop():
    plain, mirrored = api.decide(analysis("LL-1")), classify(synthetic("LL-1").pixels[:, ::-1])
    assert plain.deltas[0].x > plain.cores[0].x
    assert 180 < plain.cores[0].directions[0] < 270
    assert mirrored.secondary == "RL-1"
    assert mirrored.cores[0].x == pytest.approx(511 - plain.cores[0].x, abs=0.2)


def test_turning_the_verdict_matches_turning_the_image():
    turned = api.decide(analysis("LL-1"), turn=90)
    scanned = classify(np.rot90(synthetic("LL-1").pixels))
    for a, b in zip(turned.cores + turned.deltas, scanned.cores + scanned.deltas, strict=True):
        assert (a.x, a.y) == pytest.approx((b.x, b.y), abs=0.3)
        assert sorted(a.directions) == pytest.approx(b.directions, abs=0.5)
    assert (turned.pedestrian.x, turned.pedestrian.y) == pytest.approx((scanned.tfcp.x, 512))


@pytest.mark.parametrize("ppi", [300, 1000])
def test_points_are_in_the_images_own_pixels(ppi):
    factor, truth = ppi / 500, synthetic("RL-1")
    verdict = classify(cv2.resize(truth.pixels, None, fx=factor, fy=factor), ppi)
    assert verdict.secondary == "RL-1"
    true = next(mark for mark in truth.marks if mark.kind == "core")
    assert (
        math.hypot(verdict.cores[0].x / factor - true.x, verdict.cores[0].y / factor - true.y) < 9
    )


@pytest.mark.parametrize("change", [lambda p: 255 - p, lambda p: p // 8 + 200])
def test_inverted_and_faint_prints_keep_their_class(change):
    assert classify(change(synthetic("LL-1").pixels)).secondary == "LL-1"


def test_a_round_whorl_counts_as_two_cores():
    y, x = np.mgrid[-200:200, -200:200]
    verdict = classify(128 + 90 * np.cos(np.hypot(x + 0.5, y + 0.5) * 2 * np.pi / 9))
    assert verdict.secondary == "CT-3"
    assert all(math.hypot(c.x - 199.5, c.y - 199.5) < 6 for c in verdict.cores)


def text(size):
    page = Image.new("L", (512, 512), 240)
    lines = "\n".join(("Right four fingers taken together " * 4)[n * 5 % 17 :] for n in range(40))
    ImageDraw.Draw(page).multiline_text((0, 0), lines, 20, ImageFont.load_default(size))
    return np.asarray(page)


Y, X = np.mgrid[:400, :400]
NOT_PATTERNS = {
    "white": lambda: np.full((400, 400), 255),
    "black": lambda: np.zeros((400, 400)),
    "one pixel": lambda: np.zeros((1, 1)),
    "noise": lambda: np.random.default_rng(0).integers(0, 256, (400, 400)),
    "blot": lambda: 255 * (np.hypot(X - 200, Y - 200) > 120),
    "small text": lambda: text(18),
    "large text": lambda: text(48),
    "stripes": lambda: 128 + 90 * np.cos(Y * 2 * np.pi / 9),
    "tip": lambda: 128 + 90 * np.cos(np.hypot(X - 200, Y - 430) * 2 * np.pi / 9),
    "sliver": lambda: synthetic("LL-1").pixels[:, 240:270],
    "two prints": lambda: np.hstack([synthetic("LL-1").pixels, synthetic("RL-1").pixels]),
}


@pytest.mark.parametrize("name", NOT_PATTERNS)
def test_what_is_not_one_pattern_is_unclassifiable(name):
    verdict = classify(NOT_PATTERNS[name]())
    assert verdict.status == "unclassifiable"
    assert verdict.reason


def test_a_loop_whose_core_opens_against_theta_gets_a_reference():
    pixels = synthetic("LL-2").pixels
    verdict = classify(pixels[:, round(analysis("LL-2").marks[0].x) - 60 :], method="published")
    assert (verdict.secondary, verdict.reference) == ("RL-2", "left_loop")
    assert verdict.confidence < 0.5


@given(st.floats(3, 16), st.floats(3, 16), st.sampled_from([1, -1]), st.floats(0, 6.28))
def test_the_poincare_index_finds_a_zero_or_a_pole_where_it_is(x, y, sign, phase):
    place = complex(x + 0.0137, y + 0.0071)
    offset = np.arange(20) + 1j * np.arange(20)[:, None] - place
    field = ((offset if sign > 0 else offset.conj()) * np.exp(1j * phase)).astype(np.complex64)
    (found,) = singularities(field, poincare_index(field, np.ones((20, 20), np.uint8)))
    assert found.sign == sign
    assert abs(found.place - place) < 1e-3


def test_analysis_leaves_the_pixels_alone():
    pixels = synthetic("CT-1").pixels.copy()
    classify(pixels)
    assert np.array_equal(pixels, synthetic("CT-1").pixels)


@pytest.mark.parametrize("place", [(330, 130), (130, 200), (260, 420)])
@pytest.mark.parametrize("code", ["A-1", "LL-1"])
def test_a_patch_of_crossing_ridges_adds_no_points(code, place):
    pixels = synthetic(code).pixels.copy()
    patch = np.hypot(*(np.mgrid[:512, :512] - np.array(place[::-1])[:, None, None])) < 18
    turned = cv2.warpAffine(pixels, cv2.getRotationMatrix2D(place, 90, 1), (512, 512))
    pixels[patch] = turned[patch]
    assert classify(pixels).secondary == code


def test_a_core_is_found_in_faint_ink_that_the_foreground_leaves_out():
    pixels, true = synthetic("LL-1").pixels.astype(float), analysis("LL-1").marks[0]
    y, x = np.mgrid[:512, :512]
    faded = np.clip((90 - np.hypot(x - true.x, np.maximum(y - true.y + 40, 0))) / 15, 0, 1)
    pixels += 0.92 * faded * (cv2.GaussianBlur(pixels, (0, 0), 12) - pixels)
    found = api.analyse(api.Print(pixels.astype(np.uint8)))
    assert not found.foreground.mask[round(true.y / 4), round(true.x / 4)]
    assert math.hypot(found.marks[0].x - true.x, found.marks[0].y - true.y) < 10


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_the_published_rules_doubt_a_loop_that_an_examiner_turned_over(quarters):
    published = api.Settings(api.Method.PUBLISHED)
    assert api.decide(analysis("LL-1"), published, turn=90 * quarters).needs_review
