"""A picture of each of the paper's steps."""

import cmath

import cv2
import numpy as np

from fingerclass_gui.domain.prints import Pixels
from fingerclass_gui.engine.grid import Real
from fingerclass_gui.engine.paper import features
from fingerclass_gui.engine.paper.features import BLOCK
from fingerclass_gui.engine.paper.preprocessing import SIDE, STEPS

STAGE_NAMES = (*STEPS, "Block orientation", "Poincaré points")
_MARKERS = {
    features.CORE: cv2.MARKER_SQUARE,
    features.DELTA: cv2.MARKER_TRIANGLE_UP,
    features.WHORL: cv2.MARKER_DIAMOND,
}


def paper_stages(pixels: Pixels) -> dict[str, Pixels]:
    """Each stage by its name, in order. All are 256 x 256 and span the whole print."""
    stages = {}
    for name, step in STEPS.items():
        stages[name] = pixels = step(pixels)
    orientation = features.block_orientation(pixels)
    pictures = *stages.values(), _strokes(orientation, grey=0), _points(orientation)
    return dict(zip(STAGE_NAMES, pictures, strict=True))


def _strokes(orientation: Real, grey: int) -> Pixels:
    picture = np.full((SIDE, SIDE), 255, np.uint8)
    for (row, column), angle in np.ndenumerate(orientation):
        half = cmath.rect(0.4, -float(angle))
        ends = (_pixel(complex(column, row) + side * half) for side in (-1, 1))
        cv2.line(picture, next(ends), next(ends), (grey,), lineType=cv2.LINE_AA)
    return picture


def _points(orientation: Real) -> Pixels:
    picture, index = _strokes(orientation, grey=170), features.poincare(orientation)
    for kind, marker in _MARKERS.items():
        for place in features.singular_points(index, kind):
            cv2.drawMarker(picture, _pixel(place), (0,), marker, BLOCK * 3 // 4, thickness=2)
    return picture


def _pixel(place: complex) -> tuple[int, int]:
    return round((place.real + 0.5) * BLOCK), round((place.imag + 0.5) * BLOCK)
