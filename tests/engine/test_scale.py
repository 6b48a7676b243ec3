"""Estimating the scale from the ridge spacing."""

import cv2
import numpy as np
import pytest

from fingerclass_gui import api
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.scale import PpiSource
from fingerclass_gui.engine.ridges.spacing import ridge_spacing
from fingerclass_gui.engine.scale import with_scale
from tests.support.grounds import GROUNDS, ground, on_ground
from tests.support.prints import synthetic


def scanned(ppi, tag, code="LL-1"):
    how = cv2.INTER_AREA if ppi < 500 else cv2.INTER_CUBIC
    pixels = cv2.resize(synthetic(code).pixels, None, fx=ppi / 500, fy=ppi / 500, interpolation=how)
    return Print(pixels, tag or 500, PpiSource.FILE if tag else PpiSource.ASSUMED)


@pytest.mark.parametrize("period", [3, 4.5, 7, 9.5, 14, 20, 36])
@pytest.mark.parametrize("angle", [0, 0.6, np.pi / 2])
def test_the_period_of_a_wave_is_measured(period, angle):
    y, x = np.mgrid[:600, :600]
    wave = 128 + 90 * np.cos((x * np.cos(angle) + y * np.sin(angle)) * 2 * np.pi / period)
    assert ridge_spacing(wave.astype(np.uint8)).period == pytest.approx(period, rel=0.05)


@pytest.mark.parametrize("ppi", [219, 300, 500, 512, 600, 1000])
def test_a_true_tag_is_kept(ppi):
    print_ = scanned(ppi, ppi)
    assert with_scale(print_) is print_


@pytest.mark.parametrize(
    ("ppi", "tag"),
    [(300, None), (300, 500), (300, 1000), (500, 300), (500, 1000), (1000, None), (1000, 500)],
)
def test_a_false_or_missing_tag_gives_way_to_the_ridges(ppi, tag):
    print_ = with_scale(scanned(ppi, tag))
    assert (print_.ppi, print_.ppi_source) == (ppi, PpiSource.ESTIMATED)
    assert api.classify(print_).secondary == "LL-1"


def test_an_untagged_500_ppi_print_stays_assumed():
    assert with_scale(scanned(500, None)).ppi_source is PpiSource.ASSUMED


@pytest.mark.parametrize("ppi", [180, 219, 2000])
def test_an_unusual_scale_is_estimated_roughly(ppi):
    assert with_scale(scanned(ppi, None)).ppi == pytest.approx(ppi, rel=0.15)


def test_a_persons_scale_is_never_overruled():
    print_ = Print(scanned(1000, None).pixels, 300, PpiSource.USER)
    assert with_scale(print_) is print_


@pytest.mark.parametrize("shape", [(1, 1), (31, 900), (48, 48), (400, 400)])
@pytest.mark.parametrize("greys", [1, 256])
def test_an_image_without_ridges_keeps_its_scale(shape, greys):
    pixels = np.random.default_rng(0).integers(0, greys, shape, np.uint8)
    print_ = Print(pixels, 500, PpiSource.FILE)
    assert with_scale(print_) is print_


@pytest.mark.parametrize("kind", GROUNDS)
@pytest.mark.parametrize("source", [PpiSource.FILE, PpiSource.ASSUMED])
def test_a_grounds_own_pattern_is_not_taken_for_ridges(kind, source):
    for pixels in (ground(kind), on_ground(kind)):
        print_ = Print(pixels, 500, source)
        assert with_scale(print_) is print_


@pytest.mark.parametrize("kind", GROUNDS)
def test_the_scale_of_a_print_is_found_on_a_ground(kind):
    pixels = cv2.resize(on_ground(kind), None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    assert with_scale(Print(pixels, 500, PpiSource.ASSUMED)).ppi == 1000


def test_wide_ridges_do_not_shrink_a_small_sensor_to_a_speck():
    pixels = scanned(790, None).pixels[300:492, 300:492]
    assert ridge_spacing(pixels).period > 13
    assert with_scale(Print(pixels, 500, PpiSource.ASSUMED)).ppi == 500


@pytest.mark.parametrize(
    ("names", "ppi"), [("partial/*", 500), ("turned/*", 500), ("ruler/*", 1000), ("tips/*", 180)]
)
def test_sensors_tips_and_prints_on_paper_get_their_scale(shared, names, ppi):
    scales = [one.ppi for path in shared.glob(f"failing/{names}") for one in api.read_prints(path)]
    assert len(scales) == len(list(shared.glob(f"failing/{names}"))) > 0
    assert scales == pytest.approx([ppi] * len(scales), rel=0.15)


def test_small_real_prints_are_classified_without_a_tag(shared):
    paths = sorted((shared / "data" / "sd4-small").rglob("*.jpg"))[::60]
    images = (Print(cv2.imread(str(path), 0), 500, PpiSource.ASSUMED) for path in paths)
    assert np.mean([bool(api.classify(with_scale(image)).secondary) for image in images]) > 0.95
