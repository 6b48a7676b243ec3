"""What lies round each minutia, seen from the minutia itself, so that turning changes nothing."""

import numpy as np

from fingerclass_gui.engine.grid import CELL, Real, blur
from fingerclass_gui.search.minutiae import Minutiae, Places, waves_at
from fingerclass_gui.search.ridge_map import RidgeMap


def _rings(*rings: tuple[float, int]) -> Places:
    spots = [radius * np.exp(2j * np.pi * np.arange(count) / count) for radius, count in rings]
    return np.concatenate(spots).astype(np.complex64)


# Each ring is a radius in pixels and a number of spots.
NEAR = _rings((5, 6), (10, 10), (16, 14), (23, 16), (31, 18))
FAR = _rings((12, 6), (27, 10), (44, 14), (64, 16), (88, 18))
SPREAD = (6 + 0.09 * np.abs(FAR)).astype(np.float32)  # px by which a neighbour may have moved
USUAL_PERIOD = 9.0  # px
MEASURES, WAVE = 7, slice(4, 6)  # the wave alone is taken at the near spots


def surroundings(minutiae: Minutiae, ridges: RidgeMap) -> Real:
    """As [minutia, spot, measure]: a spot's flow, neighbours and wave, each complex; its period."""
    places, ways = minutiae.places[:, None], minutiae.ways[:, None]
    spots = places + ways * FAR
    rows, columns = ridges.mask.shape
    y = (spots.imag / CELL + 1).astype(np.intp).clip(0, rows + 1)
    x = (spots.real / CELL + 1).astype(np.intp).clip(0, columns + 1)
    flow = np.pad(blur(ridges.field * ridges.quality, 1.0), 1)[y, x] * ways.conj() ** 2
    period = np.pad(np.log(ridges.period / USUAL_PERIOD), 1)[y, x] * np.abs(flow) * 5

    apart = np.abs(spots[..., None] - minutiae.places) / SPREAD[:, None]
    near = np.maximum(1 - apart * apart / 6, 0) ** 3
    near[np.arange(len(near)), :, np.arange(len(near))] = 0
    pointers = (minutiae.ways * minutiae.quality)[:, None].view(np.float32)
    neighbours = 3 * (near @ pointers).view(np.complex64)[..., 0] * ways.conj()

    waves = waves_at(ridges, places + ways * NEAR, ways)
    parts = [part for values in (flow, neighbours, waves) for part in (values.real, values.imag)]
    return np.stack([*parts, period], axis=2)
