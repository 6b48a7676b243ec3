"""Where an image shows type or handwriting, on paper or across ridges. A small network finds it.

No verdict depends on this: it serves only to hide text from an examiner who labels blind.
"""

from functools import cache

import cv2
import numpy as np

from fingerclass_gui.engine.grid import Real, blur
from fingerclass_gui.engine.models import archive
from fingerclass_gui.engine.models.network import Network, read_network

MODEL = archive.SHIPPED / f"lettering{archive.SUFFIX}"
STRIDE = 8  # px at 250 ppi, from one of the network's answers to the next
LEVELLING_SIGMA = 4.0  # px at a quarter of 250 ppi
LEAST_DEVIATION = 4.0  # grey levels: keeps blank paper from being amplified
DENSITY_FLOOR = 8  # grey levels
DENSITY_GAIN = 60  # so that densities span about as many levels as greys do


def lettering_odds(image: Real) -> Real:
    """The log odds that each cell of a working image lies in a word."""
    rows, columns = image.shape[0] // 2, image.shape[1] // 2
    half = cv2.resize(image, (columns, rows), interpolation=cv2.INTER_AREA)
    padded = np.pad(half, ((0, -rows % STRIDE), (0, -columns % STRIDE)), "edge")
    # Black type on a dark print stands out only in optical density, and pale type only in grey.
    views = padded, DENSITY_GAIN * np.log(padded.clip(0) + DENSITY_FLOOR)
    inputs = (levelled(np.asarray(view, np.float32))[None, None] for view in views)
    odds = np.maximum(*(_network()(one)[0, 0] for one in inputs))
    cells = cv2.resize(odds, (padded.shape[1] // 2, padded.shape[0] // 2))
    return np.asarray(cells[: rows // 2, : columns // 2], np.float32)


def levelled(image: Real) -> Real:
    """The network's input: an image at 250 ppi, less its local mean, over its local deviation."""

    def local_mean(values: Real) -> Real:
        small = cv2.resize(values, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
        return np.asarray(cv2.resize(blur(small, LEVELLING_SIGMA), values.shape[::-1]))

    detail = image - local_mean(image)
    return np.asarray(detail / (np.sqrt(local_mean(detail**2)) + LEAST_DEVIATION), np.float32)


@cache
def _network() -> Network:
    with archive.unpacked(archive.read_bytes(MODEL)) as (header, arrays):
        return read_network("lettering", header["layers"], arrays, channels=1)
