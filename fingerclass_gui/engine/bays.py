"""The foreground with its bays filled: smudges and faint ink that reach in from the edge."""

import cv2

from fingerclass_gui.engine.grid import Mask
from fingerclass_gui.engine.morphology import filled, pieces


def without_bays(mask: Mask) -> Mask:
    """The convex hull of a foreground, which is nearer to the shape of a finger."""
    return filled([cv2.convexHull(piece) for piece in pieces(mask)], mask.shape)
