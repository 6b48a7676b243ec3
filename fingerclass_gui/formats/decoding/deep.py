"""From more than 8 bits a pixel to 8. Deep images seldom say how many of their bits are used."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.prints import Pixels

SAMPLE_PIXELS = 1_000_000
STRAYS = 0.01  # per cent at either end, such as a sensor's hot pixels
LEAST_USE = 0.4  # of the range of its bits: an image that uses less is stretched
ROWS = 256  # converted at once


def eight_bits(levels: NDArray[Any]) -> Pixels:
    """The top 8 of the bits in use, which undoes a plain widening, or else a linear stretch."""
    sample = _finite(levels[:: max(1, levels.size // SAMPLE_PIXELS)])
    low, high = np.percentile(sample, (STRAYS, 100 - STRAYS)).tolist()
    full = 2 ** int(max(high, 0)).bit_length()
    whole = levels.dtype.kind in "ui" and low >= 0 and full >= 256
    if whole and high - low >= LEAST_USE * full:
        origin, gain = 0.0, 256 / full
    else:
        gain = 255 / (high - low or 1)
        origin = low - 0.5 / gain
    pixels = np.empty(levels.shape, np.uint8)
    for top in range(0, len(levels), ROWS):
        band = (_finite(levels[top : top + ROWS]) - origin) * gain
        pixels[top : top + ROWS] = np.clip(band, 0, 255)
    return pixels


def _finite(levels: NDArray[Any]) -> NDArray[np.float64]:
    return np.nan_to_num(levels.astype(np.float64), posinf=0, neginf=0)
