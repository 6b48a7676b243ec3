"""The hand-written morphology gives what scikit-image gives."""

import numpy as np
import pytest
from skimage import filters, measure, morphology

from fingerclass_gui.engine.ridges import masks


@pytest.fixture(params=range(4))
def blobs(request):
    """Irregular pieces with holes, clear of the image's edge."""
    noise = filters.gaussian(np.random.default_rng(request.param).normal(size=(90, 90)), 3)
    return np.pad(noise > -0.02, 20).view("u1")


@pytest.mark.parametrize("radius", [1, 2, 3, 6, 9])
@pytest.mark.parametrize(
    ("ours", "oracle"),
    [
        (masks.dilated, morphology.dilation),
        (masks.opened, morphology.opening),
        (masks.closed, morphology.closing),
    ],
)
def test_morphology_is_that_of_a_disc(blobs, ours, oracle, radius):
    disc = morphology.disk(radius, strict_radius=False)
    differing = np.count_nonzero(ours(blobs, radius) != oracle(blobs, disc))
    # OpenCV's distances are within 2% of true ones, which moves only a large disc's rim.
    assert differing <= (0 if radius <= 3 else 0.01 * blobs.size)


def test_every_hole_is_filled(blobs):
    expected = morphology.remove_small_holes(blobs > 0, max_size=np.count_nonzero(blobs))
    assert np.count_nonzero(expected) > np.count_nonzero(blobs)
    assert np.array_equal(masks.without_holes(blobs), expected)


def test_the_convex_hull_differs_only_along_its_edge(blobs):
    pieces = measure.label(blobs)
    largest = pieces == np.bincount(pieces.ravel())[1:].argmax() + 1
    hull, expected = masks.convex_hull(largest.view("u1")), morphology.convex_hull_image(largest)
    assert (morphology.erosion(expected) <= hull).all()
    assert (hull <= morphology.dilation(expected)).all()


def test_the_pieces_that_touch_a_seed_are_kept(blobs):
    mask, seeds = masks.opened(blobs, 4), np.zeros_like(blobs)
    seeds[40] = 1
    expected = morphology.reconstruction(mask & seeds, mask)
    assert np.array_equal(masks.components_touching(mask, seeds), expected)
