"""A vector for each minutia that describes its surroundings, however the print is turned."""

import numpy as np

from fingerclass_gui.engine.grid import CELL, Real
from fingerclass_gui.search.minutiae import Minutiae, Places, waves_at
from fingerclass_gui.search.ridge_map import RidgeMap

LENGTH = 96


def _rings(*rings: tuple[float, int]) -> Places:
    spots = [radius * np.exp(2j * np.pi * np.arange(count) / count) for radius, count in rings]
    return np.concatenate(spots).astype(np.complex64)


SPOTS = _rings((16, 6), (34, 12), (54, 14), (78, 16))
SPREAD = (7 + 0.09 * np.abs(SPOTS)).astype(np.float32)


def describe(minutiae: Minutiae, ridges: RidgeMap) -> Real:
    places, ways = minutiae.places, minutiae.ways
    spots = places[:, None] + ways[:, None] * SPOTS
    apart = np.abs(spots[:, :, None] - places) / SPREAD[:, None]
    near = (
        np.exp(-(apart * apart).clip(0, 40) / 2)
        * (1 - np.eye(len(places), dtype=np.float32))[:, None]
    )
    others = (near @ ways * ways.conj()[:, None]).astype(np.complex64).view(np.float32)
    return others / (np.linalg.norm(others, axis=1, keepdims=True) + 0.3)
