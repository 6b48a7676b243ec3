"""A print with everything round its ridges painted out, since cards carry handwritten classes.

This is wider than the foreground: an examiner can read faint parts that the engine cannot.
"""

import cv2
import numpy as np

from fingerclass_gui.domain.prints import Pixels, Print
from fingerclass_gui.engine.enhancement import enhance
from fingerclass_gui.engine.grid import blur, grid_over, working_image
from fingerclass_gui.engine.morphology import closed, filled, opened, pieces

LEAST_CONTRAST = 0.45  # grey levels: above that of scanned paper
LEAST_CONTRAST_SHARE = 0.13  # of the print's own: above that of coarse paper
LEAST_PURITY = 0.3  # pen strokes and printed rules have less
PINHOLE_RADIUS = 2  # cells
SPUR_RADII = (16, 6)  # cells: writing is narrower than the first; the second is for a small print
SMUDGE_RADIUS = 60  # cells: a bay with ridges round it is part of the finger
FEATHER = 0.8  # cells
BLANK = 235


def ridge_area(print_: Print) -> Pixels:
    """The pixels, blank outside the ridge area. Writing across the ridges themselves stays."""
    enhanced = enhance(working_image(print_, grid_over(print_)))
    textured = (enhanced.contrast > LEAST_CONTRAST) & (enhanced.purity > LEAST_PURITY)
    usual = np.percentile(enhanced.contrast[textured], 95) if textured.any() else 0
    textured &= enhanced.contrast > LEAST_CONTRAST_SHARE * usual
    textured_cells = closed(textured.view("u1"), PINHOLE_RADIUS)
    for radius in SPUR_RADII:
        if (body := opened(textured_cells, radius)).any():
            break
    # The edge fades inwards only, so nothing outside it survives even faintly.
    solid = filled(pieces(closed(body, SMUDGE_RADIUS)), body.shape).astype(np.float32)
    weight = cv2.resize(np.clip(2 * blur(solid, FEATHER) - 1, 0, 1), print_.pixels.shape[::-1])
    blank = np.full_like(print_.pixels, BLANK)
    return np.asarray(cv2.blendLinear(print_.pixels, blank, weight, 1 - weight), np.uint8)
