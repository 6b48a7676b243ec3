"""Prints on paper are read by the learned ridge area and field, and bare grounds get no class."""

from functools import cache

import cv2
import numpy as np
import pytest

from benchmarks.hard_prints import true_field
from benchmarks.made_latents import make_latent
from fingerclass_gui import api
from fingerclass_gui.engine.blind_picture import LOOKS_LIKE_TEXT, blind_picture
from fingerclass_gui.engine.ridges import learned
from fingerclass_gui.training.ridge_field.grounds import PRINTING, TEXTURES
from tests.support.prints import analysis, apart, synthetic

CODES = ["A-1", "LL-1", "RL-1", "CT-1"]


@cache
def latent(code):
    made = make_latent(synthetic(code).pixels, CODES.index(code))
    return made, api.analyse(api.decode_image(made.file, "made", 0, 500))


@pytest.mark.parametrize("code", CODES)
def test_a_clean_print_is_left_to_the_gradients(code):
    assert not analysis(code).foreground.learned


@pytest.mark.parametrize("code", CODES)
def test_a_latent_gets_its_area_field_turn_and_class(code):
    made, found = latent(code)
    truth = true_field(analysis(code).print, made)
    ours, true = found.foreground.mask > 0, truth != 0
    assert (ours & true).sum() > 0.7 * (ours | true).sum()
    assert np.abs(np.angle(found.field * truth.conj(), deg=True))[ours & true].mean() / 2 < 8
    verdict = api.decide(found)
    assert apart(verdict.upright_turn, made.turn) < 30
    assert verdict.pattern is api.Secondary(code).pattern


@pytest.mark.parametrize("code", CODES)
def test_a_blind_picture_of_a_latent_shows_the_print_and_not_the_page(code):
    made, found = latent(code)
    picture = blind_picture(found.print)
    shown = cv2.erode((picture.pixels == found.print.pixels).view("u1"), np.ones((3, 3))) > 0
    far = cv2.distanceTransform((made.mask == 0).view("u1"), cv2.DIST_L2, 3) > 100
    if code in ("A-1", "RL-1"):  # these lie under text, which no blind picture shows
        assert picture.why_no_print == LOOKS_LIKE_TEXT
    else:
        assert not picture.why_no_print
        assert shown[far].mean() < 0.02 < 0.2 < shown[made.mask > 0].mean()


@pytest.mark.parametrize("draw", dict.fromkeys(PRINTING + TEXTURES), ids=lambda one: one.__name__)
def test_a_ground_with_no_print_gets_no_class(draw):
    for seed in (1001, 1002):
        layer = draw(np.random.default_rng(seed)).astype(np.float32)
        pixels = cv2.normalize(layer, None, 230, 70, cv2.NORM_MINMAX, cv2.CV_8U)
        assert api.classify(api.Print(255 - pixels)).pattern is None


def test_a_page_is_read_in_tiles_as_it_would_be_whole(monkeypatch):
    page = np.tile(synthetic("LL-1").pixels, (2, 2))[:1000, :900].astype(np.float32)
    whole = learned.learned_flow(page)
    monkeypatch.setattr(learned, "TILE", 192)
    for tiled, expected in zip(learned.learned_flow(page), whole, strict=True):
        assert tiled.shape == (250, 225)
        assert np.abs(tiled - expected).max() < 0.05


@pytest.mark.parametrize(
    ("name", "pattern"),
    [("01", "left_loop"), ("02", "whorl"), ("03", "plain_arch"), ("04", "plain_arch")],
)
def test_a_real_print_beside_a_ruler_gets_its_class(shared, name, pattern):
    (print_,) = api.read_prints(shared / f"failing/ruler/{name}.jpg")
    assert api.classify(print_).pattern == pattern


def test_a_real_faint_print_is_one_print_with_a_class(shared):
    (print_,) = api.read_prints(shared / "failing/partial/faint.png")
    assert api.classify(print_).pattern
