"""The foreground with its bays filled: smudges and faint ink that reach in from the edge."""

import cv2
import numpy as np

from fingerclass_gui.engine.grid import Mask
from fingerclass_gui.engine.morphology import pieces


def without_bays(mask: Mask) -> Mask:
    """The convex hull of a foreground, which is nearer to the shape of a finger."""
    hull = np.zeros_like(mask)
    cv2.drawContours(hull, [cv2.convexHull(piece) for piece in pieces(mask)], -1, (1,), cv2.FILLED)
    return hull
