"""The thick parts of a mask, parted at their waists."""

import cv2
import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.engine.grid import Mask
from fingerclass_gui.engine.morphology import depth

WAIST = 0.62  # of the thinner lobe's radius: a narrower neck parts two lobes
SLIGHT_WAIST = 0.8  # this is enough if the discs that fit in the two do not overlap
REACH = 0.9  # of its radius, from its heart: a lobe takes in its corners, but no long spur


def numbered_lobes(mask: Mask, least_radius: float) -> NDArray[np.int32]:
    """Each lobe's number from 1, and 0 off them. `least_radius` is in the mask's own cells."""
    deep = depth(mask)
    hearts, left = np.zeros(mask.shape, np.float32), deep.copy()
    radii, summits = [0.0], [0j]
    # The deepest first. A summit joined to a deeper one by a broad neck belongs to that one.
    while (radius := float(left.max())) >= least_radius:
        row, column = divmod(int(left.argmax()), mask.shape[1])
        part = _part(deep > WAIST * radius, row, column)
        apart = np.abs(np.array(summits) - complex(column, row)) > radius + np.array(radii)
        if hearts[part].any() and apart[1:].all():
            part = _part(deep > SLIGHT_WAIST * radius, row, column)
        if not hearts[part].any():
            hearts[part] = len(radii)
            radii.append(radius)
            summits.append(complex(column, row))
        left[part] = 0
    reach = REACH * np.array(radii)
    for step in range(round(reach.max())):
        wider = cv2.dilate(hearts, np.ones((3, 3), np.uint8))
        rows, columns = np.nonzero((hearts == 0) & (wider > 0) & (mask > 0))
        numbers = wider[rows, columns]
        hearts[rows, columns] = numbers * (reach[numbers.astype(int)] > step)
    return hearts.astype(np.int32)


def _part(mask: NDArray[np.bool_], row: int, column: int) -> NDArray[np.bool_]:
    _, parts = cv2.connectedComponents(mask.view("u1"))
    return np.asarray(parts == parts[row, column])
