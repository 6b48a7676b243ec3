"""The learning paper's preprocessing and features."""

import cv2
import numpy as np
import pytest

from fingerclass_gui.engine import paper
from fingerclass_gui.engine.paper import feature_vector, paper_stages
from tests.support.prints import synthetic


@pytest.mark.parametrize("shape", [(1, 1), (40, 700), (512, 512)])
def test_every_stage_is_a_picture_of_one_size(shape):
    stages = paper_stages(np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8))
    assert len(stages) == 9
    assert {(one.shape, one.dtype.name) for one in stages.values()} == {((256, 256), "uint8")}


def test_the_network_removes_impulses_that_the_filter_leaves():
    clean = paper.equalised(paper.resized(synthetic("LL-1").pixels))
    draw = np.random.default_rng(0).random(clean.shape)
    spoilt = np.where(draw < 0.3, 255 * (draw < 0.15), clean).astype(np.uint8)
    filtered = paper.non_local_means(spoilt)
    assert cv2.PSNR(clean, paper.denoised(filtered)) > cv2.PSNR(clean, filtered) + 5


def test_morphology_drops_specks_and_keeps_edges():
    line = np.eye(20, dtype=np.uint8) * 255
    specked = line.copy()
    specked[2, 12:15] = 255
    assert (paper.without_specks(specked) == line).all()


@pytest.mark.parametrize("degrees", [10, 45, 90, 150])
def test_block_orientation_runs_along_the_ridges(degrees):
    y, x = np.mgrid[:256, :256]
    angle = np.radians(degrees)
    ridges = 128 + 100 * np.sin((x * np.sin(angle) + y * np.cos(angle)) * 0.7)
    found = paper.block_orientation(ridges.astype(np.uint8))[1:-1, 1:-1]
    assert np.degrees(found) == pytest.approx(degrees, abs=2)


@pytest.mark.parametrize("kind", [paper.CORE, paper.DELTA, paper.WHORL])
def test_the_poincare_index_finds_each_kind_of_point(kind):
    y, x = np.mgrid[:16, :16]
    index = paper.poincare(kind * np.arctan2(6.1 - y, x - 9.1) / 2 % np.pi)
    assert index[6, 9] == kind
    assert paper.singular_points(index, kind) == [pytest.approx(9 + 6j, abs=1)]


def test_the_vector_is_as_long_for_a_blank_as_for_a_print():
    blank = feature_vector(np.zeros((256, 256), np.uint8))
    whorl = feature_vector(paper.preprocessed(synthetic("CT-1").pixels))
    assert blank.shape == whorl.shape == (256 + 13,)
    assert blank[256] == 0 < whorl[256]
