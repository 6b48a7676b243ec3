"""Which minutiae of a finger's views are the same one."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import RBFInterpolator

from fingerclass_gui.search.comparison import compare_one
from fingerclass_gui.search.shelf import Rows
from fingerclass_gui.training.matching.views import Finger, View

SAME_PLACE, SAME_WAY = 9.0, 0.5  # px, and radians
LEAST_PAIRS, LEAST_SUPPORT = 9, 1.6  # between two impressions, to trust how they lie together
SMOOTHING = 3000.0  # of the thin-plate spline, which must not follow one wrong pair
GUIDED = 55.0  # px from a pair, within which the spline is trusted

Mates = tuple[View, View, Rows, Rows]


def among_retakes(finger: Finger) -> Iterator[Mates]:
    """Known exactly, since the retakes' distortion is."""
    for views in finger:
        for one, other in combinations(views, 2):
            yield one, other, *_nearest(one, other)


def between_impressions(finger: Finger) -> Iterator[Mates]:
    """Found by matching the two originals, which must have their descriptors."""
    first, second = finger[0][0], finger[1][0]
    found = compare_one(first.template, second.template)
    theirs = np.flatnonzero(found.paired[0])
    if len(theirs) < LEAST_PAIRS or found.whole[0, 0] < LEAST_SUPPORT:
        return
    guides, targets = second.places[theirs], first.places[found.partners[0, theirs]]
    spline = RBFInterpolator(_columns(guides), targets, smoothing=SMOOTHING)
    for one, other in product(*finger):
        places = spline(_columns(other.places))
        ways = np.sign(spline(_columns(other.places + other.ways)) - places)
        ways *= np.abs(other.places[:, None] - guides).min(axis=1) < GUIDED
        yield one, other, *_nearest(one, replace(other, places=places, ways=ways))


def _nearest(one: View, other: View) -> tuple[Rows, Rows]:
    apart = np.abs(one.places[:, None] - other.places)
    apart[np.abs(one.ways[:, None] - other.ways) > SAME_WAY] = np.inf
    mutual = (apart == apart.min(axis=0)) & (apart == apart.min(axis=1, keepdims=True))
    rows, columns = np.nonzero(mutual & (apart < SAME_PLACE))
    return rows, columns


def _columns(places: NDArray[np.complex64]) -> NDArray[np.float32]:
    return np.stack([places.real, places.imag], axis=1)
