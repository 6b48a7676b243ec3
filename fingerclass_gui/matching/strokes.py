"""Taking type, rules and handwriting off faint ridges."""

import cv2
import numpy as np

from fingerclass_gui.engine.analysis import Analysis
from fingerclass_gui.engine.ridges.enhancement import enhance
from fingerclass_gui.engine.ridges.grid import CELL, Real, blur, halved, working_image

TONE_SIDE, SPREAD_SIDE = 17, 31  # samples of 2 px, over which medians are taken
STROKE_SPREADS = 4.0  # a stroke departs from the tone by so many median departures; no ridge does
FRINGE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))  # a stroke's blurred edge
FILL_SIGMA = 4.0  # px


def without_strokes(analysis: Analysis) -> Real:
    """The enhanced ridges, but zero under strokes, which then do not dim the ridges beside them."""
    x, y, width, height = (CELL * cells for cells in cv2.boundingRect(analysis.foreground.mask))
    box = np.s_[y : y + height, x : x + width]
    image = working_image(analysis.print, analysis.grid)[box]
    half = halved(image).astype(np.uint8)
    tone = cv2.medianBlur(half, TONE_SIDE)
    spread = blur(cv2.medianBlur(cv2.absdiff(half, tone), SPREAD_SIDE).astype(np.float32), 2.0)
    tone, spread = (cv2.resize(each.astype(np.float32), (width, height)) for each in (tone, spread))
    strokes = np.abs(blur(image, 0.8) - tone) > STROKE_SPREADS * (spread + 0.5)
    kept = 1 - cv2.dilate(strokes.view(np.uint8), FRINGE).astype(np.float32)
    around = (blur(kept * image, FILL_SIGMA) + 0.02 * tone) / (blur(kept, FILL_SIGMA) + 0.02)
    ridges = np.zeros_like(analysis.enhanced)
    ridges[box] = enhance(np.where(kept, image, around)).ridges * kept
    return ridges
