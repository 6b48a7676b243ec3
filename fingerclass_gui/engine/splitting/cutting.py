"""Cutting a print out of an image, and converting points between the two.

A box's width and height are those of the print, once it stands upright.
"""

import math
from dataclasses import replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.points import Mark, Point
from fingerclass_gui.domain.prints import Box, Channel, Pixels, Print, Region

ImageSize = tuple[int, int]  # width and height, in pixels
Affine = NDArray[np.floating[Any]]

MIN_LEAN = 3  # degrees from a quarter turn
GREY_SAMPLES = 32  # along each side
RIM = 4  # samples: wider than a card's printed rule or a scanner's dark edge


def cut(image: Print, region: Region) -> Print:
    """The region's box of a whole image, set upright, then mirrored and inverted.

    Pixels are resampled only for a turn that is no quarter turn. Stored marks outside are dropped.
    """
    size = image.width, image.height
    box = region.box or whole_box(size)
    colours = None if image.colours is None else _cut_pixels(image.colours, box, region)
    if region.channel and colours is not None:
        pixels = np.ascontiguousarray(colours[..., list(Channel).index(region.channel)])
    else:
        pixels = _cut_pixels(image.pixels, box, region)
    marks = tuple(mark_to_print(mark, size, region) for mark in image.stored.marks)
    if region.box:
        marks = tuple(m for m in marks if -1 < m.x < box.width and -1 < m.y < box.height)
    stored = replace(image.stored, marks=marks)
    return replace(image, pixels=pixels, colours=colours, region=region, stored=stored)


def to_print(point: Point, image_size: ImageSize, region: Region) -> Point:
    """Where a point of the image, of (width, height), is on the print cut from it."""
    box = region.box or whole_box(image_size)
    return _mapped(np.linalg.inv(_onto_image(box, region.mirrored)), point)


def to_image(point: Point, image_size: ImageSize, region: Region) -> Point:
    """Where a point of the print is on the image that it was cut from."""
    return _mapped(_onto_image(region.box or whole_box(image_size), region.mirrored), point)


def mark_to_print(mark: Mark, image_size: ImageSize, region: Region) -> Mark:
    """A mark of the image as it lies on the print, with its directions."""
    point = to_print(mark.point, image_size, region)
    turned = (angle + (region.box.turn if region.box else 0) for angle in mark.directions)
    directions = tuple((180 - angle if region.mirrored else angle) % 360 for angle in turned)
    return replace(mark, x=point.x, y=point.y, directions=directions)


def corners(box: Box) -> tuple[Point, ...]:
    """The box's outer corners on the image, clockwise from the upright print's top left."""
    matrix, right, bottom = _onto_image(box, False), box.width - 0.5, box.height - 0.5
    outer = (-0.5, -0.5), (right, -0.5), (right, bottom), (-0.5, bottom)
    return tuple(_mapped(matrix, Point(x, y)) for x, y in outer)


def snapped_turn(turn: int) -> int:
    """A turn in degrees, or the quarter turn that it is too near to be worth resampling for."""
    square = 90 * round(turn / 90)
    return square if abs(turn - square) < MIN_LEAN else turn


def whole_box(image_size: ImageSize) -> Box:
    """The box that holds all of an image."""
    width, height = image_size
    return Box((width - 1) / 2, (height - 1) / 2, width, height)


def _cut_pixels(pixels: Pixels, box: Box, region: Region) -> Pixels:
    if region.box or region.mirrored:
        how = cv2.INTER_CUBIC if box.turn % 90 else cv2.INTER_NEAREST
        matrix, shape = _onto_image(box, region.mirrored)[:2], (box.width, box.height)
        flags, border = how | cv2.WARP_INVERSE_MAP, _background(pixels)
        warped = cv2.warpAffine(pixels, matrix, shape, flags=flags, borderValue=border)
        pixels = np.asarray(warped, np.uint8)
    return ~pixels if region.inverted else pixels


def _onto_image(box: Box, mirrored: bool) -> Affine:
    """The 3 x 3 matrix that takes a pixel of the print to its place on the image."""
    angle = math.radians(box.turn)
    cos, sin = round(math.cos(angle), 15), round(math.sin(angle), 15)
    matrix = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]], np.float64)
    middle = np.array([box.width - 1, box.height - 1]) / 2
    origin = np.array([box.x, box.y]) - matrix[:2, :2] @ middle
    # A box square to the image moves by up to half a pixel, so that it lies on whole pixels.
    matrix[:2, 2] = origin if box.turn % 90 else np.floor(origin + 0.5)
    return matrix @ np.array([[-1, 0, box.width - 1], [0, 1, 0], [0, 0, 1]]) if mirrored else matrix


def _mapped(matrix: Affine, point: Point) -> Point:
    x, y, _ = (matrix @ (point.x, point.y, 1)).tolist()
    return Point(round(x, 9) + 0.0, round(y, 9) + 0.0)


def _background(pixels: Pixels) -> list[float]:
    """The grey or colour round the rim of the image, which fills whatever a box holds beyond it."""
    rows, columns = (
        np.linspace(0, side - 1, GREY_SAMPLES).astype(int) for side in pixels.shape[:2]
    )
    rim = np.ones((GREY_SAMPLES, GREY_SAMPLES), bool)
    rim[RIM:-RIM, RIM:-RIM] = False
    return list(map(float, np.median(np.atleast_3d(pixels)[np.ix_(rows, columns)][rim], axis=0)))
