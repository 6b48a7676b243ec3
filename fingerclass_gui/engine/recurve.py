"""Placing a core on the innermost recurve, from the ridges themselves.

The field puts a core where the flow's turning is centred, which is up to two ridges beyond a
narrow recurve. Going down the core's axis, ridges cross the axis as far as the innermost recurve,
and run along it from there on.
"""

import cmath
import math

import cv2
import numpy as np

from fingerclass_gui.engine.grid import CELL, Real

BEFORE, AFTER = 20, 32  # px searched on the closed and the open side of the field's core
HALF_WIDTH = 16  # px
WIDTH_SIGMA = 7.0  # px: the innermost recurve, and little of the next
LENGTHWISE_SHARE = 0.6  # a recurve's shoulders run lengthwise too, so such ridges count for less
SOFTNESS = 0.5  # px of clear ridge: places that fit nearly as well are averaged, for steadiness
USUAL_DRIFT = 4.0  # px: how far smoothing moves a core away from its open end
DRIFT_COST = 0.005  # px of clear ridge per px² from the usual: keeps a core out of a smudge

_DOWN = np.arange(-BEFORE, AFTER + 1)
_WEIGHTS = np.exp(np.arange(-HALF_WIDTH, HALF_WIDTH + 1) ** 2 / (-2 * WIDTH_SIGMA**2))


def innermost_recurve(ridges: Real, place: complex, direction: float) -> complex:
    """The place on the grid, for a core near `place` that opens towards `direction` degrees."""
    down = cmath.rect(1, -math.radians(direction))
    across = 1j * down
    corner = CELL * place + (CELL - 1) / 2 * (1 + 1j) - BEFORE * down - HALF_WIDTH * across
    to_image = [[across.real, down.real, corner.real], [across.imag, down.imag, corner.imag]]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    strip = cv2.warpAffine(ridges, np.array(to_image), (_WEIGHTS.size, _DOWN.size), flags=flags)
    crossing, lengthwise = (np.square(slope) @ _WEIGHTS for slope in np.gradient(strip))
    gain = np.cumsum(crossing - LENGTHWISE_SHARE * lengthwise)
    gain /= (crossing + lengthwise).mean() + 1e-9
    gain -= DRIFT_COST * (_DOWN - USUAL_DRIFT) ** 2
    odds = np.exp((gain - gain.max()) / SOFTNESS)
    return place + down * float(odds @ _DOWN / odds.sum()) / CELL
