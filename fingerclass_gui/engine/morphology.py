"""Shaping masks of 0 and 1. Lengths are in cells."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from fingerclass_gui.engine.grid import Mask, Real

SMALL_RADIUS = 6  # up to this, sliding a disc is quicker than measuring distances


def pieces(mask: Mask) -> Sequence[cv2.typing.MatLike]:
    """The outer contour of each connected area."""
    return cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]


def filled(contours: Sequence[cv2.typing.MatLike], shape: tuple[int, ...]) -> Mask:
    """A mask of all that lies on or within the contours."""
    mask = np.zeros(shape, np.uint8)
    cv2.drawContours(mask, contours, -1, (1,), cv2.FILLED)
    return mask


def depth(mask: Mask) -> Real:
    """Each cell's distance from the nearest one off the mask or the image."""
    distance = cv2.distanceTransform(_framed(mask, 1), cv2.DIST_L2, 5)
    return np.asarray(distance, np.float32)[1:-1, 1:-1]


# Thresholding a distance is morphology with a disc, at a cost that does not grow with its radius.
def grown(mask: Mask, radius: int) -> Mask:
    """With every cell added that lies within the radius of it."""
    if radius <= SMALL_RADIUS:
        return np.asarray(cv2.dilate(mask, _disc(radius)), np.uint8)
    return (np.asarray(cv2.distanceTransform(1 - mask, cv2.DIST_L2, 5)) < radius + 0.5).view("u1")


def _shrink(mask: Mask, radius: int) -> Mask:
    if radius <= SMALL_RADIUS:
        shrunk = cv2.erode(mask, _disc(radius), borderType=cv2.BORDER_CONSTANT, borderValue=(0,))
        return np.asarray(shrunk, np.uint8)
    return (depth(mask) >= radius + 0.5).view("u1")


@cache
def _disc(radius: int) -> Mask:
    """The cells that those distances put within the radius."""
    all_but_centre = np.ones((2 * radius + 1,) * 2, np.uint8)
    all_but_centre[radius, radius] = 0
    distance = cv2.distanceTransform(all_but_centre, cv2.DIST_L2, 5)
    return (np.asarray(distance) < radius + 0.5).view("u1")


def opened(mask: Mask, radius: int) -> Mask:
    """Without the parts that a disc does not fit in."""
    return grown(_shrink(mask, radius), radius)


def closed(mask: Mask, radius: int) -> Mask:
    """With the gaps filled that a disc does not fit in."""
    result = _shrink(grown(_framed(mask, radius), radius), radius)
    return result[radius:-radius, radius:-radius]


def _framed(mask: Mask, width: int) -> Mask:
    return np.asarray(cv2.copyMakeBorder(mask, width, width, width, width, cv2.BORDER_CONSTANT))
