"""A print with everything round its ridges painted out, since cards carry handwritten classes."""

import cv2
import numpy as np

from fingerclass_gui.domain.prints import Pixels
from fingerclass_gui.engine.analysis import Analysis
from fingerclass_gui.engine.grid import blur
from fingerclass_gui.engine.morphology import closed, opened, pieces

SPUR_RADIUS = 14  # cells: writing that touches the print sticks out of it more narrowly than this
SMUDGE_RADIUS = 60  # cells: a bay with ridges round it is a smudged part of the finger
FEATHER = 0.8  # cells
BLANK = 235


def ridge_area(analysis: Analysis) -> Pixels:
    """The pixels, blank outside the ridge area. Writing across the ridges themselves stays."""
    pixels, mask = analysis.print.pixels, analysis.foreground.mask
    body = opened(mask, SPUR_RADIUS)
    body = closed(body if 2 * body.sum() > mask.sum() else mask, SMUDGE_RADIUS).copy()
    cv2.drawContours(body, pieces(body), -1, (1,), cv2.FILLED)
    # The edge fades inwards only, so nothing outside it survives even faintly.
    weight = np.clip(2 * blur(body.astype(np.float32), FEATHER) - 1, 0, 1)
    weight = cv2.resize(weight, pixels.shape[::-1])
    return np.asarray(
        cv2.blendLinear(pixels, np.full_like(pixels, BLANK), weight, 1 - weight), "u1"
    )
