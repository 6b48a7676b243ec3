"""The edge of the area where the finger touched."""

import cv2
import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.training.canvas import SIZE, Plane

Outline = NDArray[np.float32]
"""A closed polygon: rows of (x, y) in image pixels."""

_CORNERS = 180  # sides of about 8 px, too short to see


def finger_outline(rng: np.random.Generator, half_width: float, half_height: float) -> Outline:
    """A fingertip about the middle of the image: round above, blunt below. Sizes are px."""
    turn = np.linspace(0, 2 * np.pi, _CORNERS, endpoint=False)
    across, up = np.cos(turn), np.sin(turn)
    # A superellipse: power 2 is an ellipse, and higher powers are squarer.
    power = np.where(up > 0, rng.uniform(2.2, 2.6), rng.uniform(3.0, 4.0))
    radius = (np.abs(across) ** power + np.abs(up) ** power) ** (-1 / power)
    for lobes in range(3, 9):  # unevenness of up to 3% of the radius, less for the finer lobes
        radius += rng.uniform(0, 0.06) / lobes * np.cos(lobes * turn + rng.uniform(0, 2 * np.pi))
    across, up = radius * across, radius * up
    taper, slant = rng.uniform(0.06, 0.12), rng.uniform(-0.04, 0.04)  # shares of the half width
    x = half_width * (across * (1 - taper * up) + slant * up)
    return np.asarray(np.stack([x, -half_height * up], axis=1) + (SIZE - 1) / 2, np.float32)


def depth_at(outline: Outline, x: float, y: float) -> float:
    """How far a point lies inside the outline, in px; negative outside."""
    return float(cv2.pointPolygonTest(outline, (x, y), measureDist=True))


def depth_map(outline: Outline) -> Plane:
    """How far each pixel lies inside the outline, in px; 0 outside."""
    inside = np.zeros((SIZE, SIZE), np.uint8)
    cv2.fillPoly(inside, [np.rint(outline).astype(np.int32)], (1,))
    return np.asarray(cv2.distanceTransform(inside, cv2.DIST_L2, 5), np.float32)
