"""Finding where the thinned ridges end and fork."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.engine.grid import CELL, Real
from fingerclass_gui.engine.morphology import depth
from fingerclass_gui.search.gabor import WAYS, way_of
from fingerclass_gui.search.ridge_map import RidgeMap
from fingerclass_gui.search.thinning import BRANCHES, neighbours, thinned

Places = NDArray[np.complex64]

MOST = 96  # a rolled print has about this many good ones
MARGIN = 3.0  # cells: ridges end at the print's edge without being minutiae
LEAST_QUALITY = 0.12
LEAST_HEIGHT = 0.28  # of the waves round a minutia; clear ridges reach 1.1
APART = 6.0  # px: closer than this, two are one
_RING = 5.5 * np.exp(2j * np.pi * np.arange(24) / 24)  # px: inside the next ridge
_WIDE_RING = 2.5 * _RING
_SQUARE = np.arange(-4, 5) + 1j * np.arange(-4, 5)[:, None]
_HALF_A_RIDGE = _SQUARE[np.abs(_SQUARE) < 4.5]


class Minutiae(NamedTuple):
    """`places` are x + iy in pixels at 500 ppi, and `ways` their directions, of length 1."""

    places: Places
    ways: Places
    forks: NDArray[np.bool_]
    quality: Real


def find_minutiae(ridges: RidgeMap) -> Minutiae:
    """The best minutiae, best first."""
    lines = thinned((ridges.waves.real > 0).view(np.uint8))
    branches = cv2.LUT(neighbours(lines), BRANCHES * (BRANCHES != 2)) * lines
    y, x = np.divmod(np.flatnonzero(branches.view(np.bool_)), lines.shape[1])
    quality = (ridges.quality * (depth(ridges.mask) > MARGIN))[y // CELL, x // CELL]
    good = np.argsort(-quality, kind="stable")[: min(np.sum(quality > LEAST_QUALITY), 8 * MOST)]
    x, y, quality = x[good], y[good], quality[good]
    forks = branches[y, x] > 2
    places = _where_waves_vanish(ridges, np.asarray(x + 1j * y, np.complex64))
    ways = np.sqrt(ridges.field[y // CELL, x // CELL])

    turns = _extra_ridges(ridges, places, ways)
    kept = np.flatnonzero((turns != 0) & _among_ridges(ridges, places))
    close = np.abs(places[kept] - places[kept, None]) < APART
    kept = kept[~np.tril(close, -1).any(axis=1)][:MOST]
    ways = (ways * np.sign(turns)).astype(np.complex64)
    return Minutiae(places[kept].astype(np.complex64), ways[kept], forks[kept], quality[kept])


def waves_at(ridges: RidgeMap, places: Places, ways: Places) -> Places:
    """The waves at some places, with their phase growing clockwise of `ways` throughout."""
    y, x = _pixels(ridges, places)
    waves = ridges.waves[y, x]
    own = np.exp(1j * np.pi / WAYS * np.arange(WAYS))[way_of(ridges.field[y // CELL, x // CELL])]
    return np.where((own * ways.conj()).real < 0, waves.conj(), waves)


def _where_waves_vanish(ridges: RidgeMap, places: Places) -> Places:
    """Pressure turns an ending into a fork half a ridge away, but does not move this point."""
    heights = np.abs(ridges.waves[_pixels(ridges, places[:, None] + _HALF_A_RIDGE)])
    return np.asarray(places + _HALF_A_RIDGE[heights.argmin(axis=1)])


def _extra_ridges(ridges: RidgeMap, places: Places, ways: Places) -> NDArray[np.float32]:
    """How many more ridges leave a ring ahead than enter it behind.

    A true minutia adds one. A break, a bridge or a spur adds none, so this also weeds them out.
    """
    waves = waves_at(ridges, places[:, None] + _RING, ways[:, None])
    steps = np.angle(np.roll(waves, -1, axis=1) * waves.conj())
    return np.asarray(np.rint(steps.sum(axis=1) / (2 * np.pi)))


def _among_ridges(ridges: RidgeMap, places: Places) -> NDArray[np.bool_]:
    """Whether the ridges go on nearly all the way round. They do not at the edge of a gap."""
    around = np.abs(ridges.waves[_pixels(ridges, places[:, None] + _WIDE_RING)])
    return np.asarray(np.sort(around, axis=1)[:, len(_RING) // 6] > LEAST_HEIGHT)


def _pixels(ridges: RidgeMap, places: Places) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    height, width = ridges.waves.shape
    x = np.rint(places.real).astype(np.intp).clip(0, width - 1)
    return np.rint(places.imag).astype(np.intp).clip(0, height - 1), x
