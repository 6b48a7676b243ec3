"""The shading under the ridges, worked out at half scale, where it costs a quarter as much."""

from functools import cache

import cv2
import numpy as np

from fingerclass_gui.engine.grid import Real

RESAMPLINGS = 6  # halving, doubling and smoothing blur as much as so many means of two neighbours
WAVES = np.linspace(0, np.pi / 2, 64)  # radians a pixel: all that half scale can hold


def shading(smooth: Real, sigma: float) -> Real:
    """The blur of a working image without grain, plus the blur of what subtracting that leaves."""
    first, second = _kernel(sigma, RESAMPLINGS), _kernel(sigma, 0)
    half = cv2.resize(smooth, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    once = cv2.sepFilter2D(half, -1, first, first, borderType=cv2.BORDER_REFLECT)
    twice = cv2.sepFilter2D(once, -1, second, second, borderType=cv2.BORDER_REFLECT)
    doubled = cv2.resize(cv2.addWeighted(once, 2, twice, -1, 0), smooth.shape[::-1])
    return np.asarray(cv2.GaussianBlur(doubled, (3, 3), 0, borderType=cv2.BORDER_REFLECT))


@cache
def _kernel(sigma: float, means: int) -> Real:
    """The taps at half scale that, with so many means of two neighbours, act as `blur` does."""
    reach = round(3 * sigma)
    offsets, half_reach = np.arange(-reach, reach + 1), (reach + 1) // 2
    wanted = np.cos(np.outer(WAVES, offsets)) @ np.exp(offsets**2 / (-2 * sigma**2))
    each_tap = np.cos(np.outer(WAVES, 2 * np.arange(-half_reach, half_reach + 1)))
    taps = np.linalg.lstsq(each_tap * np.cos(WAVES / 2)[:, None] ** means, wanted)[0]
    taps += taps[::-1]  # exactly symmetric, so that a mirror changes nothing
    return np.asarray(taps / taps.sum(), np.float32)
