"""The thick parts of a mask, parted at their waists."""

import cv2
import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.engine.grid import Mask
from fingerclass_gui.engine.morphology import depth

WAIST = 0.62  # of the thinner lobe's radius: a narrower neck parts two lobes
REACH = 0.8  # of its radius, from its heart: a lobe takes in its corners, but no long spur


def numbered_lobes(mask: Mask, least_radius: float) -> NDArray[np.int32]:
    """Each lobe's number from 1, and 0 off them. `least_radius` is in the mask's own cells."""
    deep = depth(mask)
    hearts, left = np.zeros(mask.shape, np.float32), deep.copy()
    radii = [0.0]
    # The deepest first. A summit joined to a deeper one by a broad neck belongs to that one.
    while (radius := float(left.max())) >= least_radius:
        _, parts = cv2.connectedComponents((deep > WAIST * radius).view("u1"))
        part = parts == parts.flat[left.argmax()]
        if not hearts[part].any():
            hearts[part] = len(radii)
            radii.append(radius)
        left[part] = 0
    reach = REACH * np.array(radii)
    for step in range(round(reach.max())):
        wider = cv2.dilate(hearts, np.ones((3, 3), np.uint8))
        rows, columns = np.nonzero((hearts == 0) & (wider > 0) & (mask > 0))
        numbers = wider[rows, columns]
        hearts[rows, columns] = numbers * (reach[numbers.astype(int)] > step)
    return hearts.astype(np.int32)
