"""The paper's steps 4 to 6: block orientation, the Poincaré index, and the vector of both."""

import cv2
import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.prints import Pixels
from fingerclass_gui.engine.grid import Real

BLOCK = 16  # px: three ridge periods of the resized image
CORE, DELTA, WHORL = 1, -1, 2  # Poincaré indices, in half turns
PLACES = {CORE: 2, DELTA: 2, WHORL: 1}  # how many of each a finger can have
# The eight neighbours as (row, column), anticlockwise on screen as angles are.
_RING = [(0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)]


def block_orientation(image: Pixels) -> Real:
    """Each block's ridge orientation in radians from 0 to π, anticlockwise on screen."""
    gx = cv2.Sobel(image, cv2.CV_32F, 1, 0)
    gy = -cv2.Sobel(image, cv2.CV_32F, 0, 1)
    size = image.shape[1] // BLOCK, image.shape[0] // BLOCK
    sines, cosines = (
        cv2.resize(values, size, interpolation=cv2.INTER_AREA)
        for values in (2 * gx * gy, gx * gx - gy * gy)
    )
    return np.asarray((np.arctan2(sines, cosines) / 2 + np.pi / 2) % np.pi, np.float32)


def poincare(orientation: Real) -> NDArray[np.int8]:
    """The turn round each block's eight neighbours, in half turns; 0 at the border."""
    rows, columns = orientation.shape
    ring = np.stack([orientation[1 + y : rows - 1 + y, 1 + x : columns - 1 + x] for y, x in _RING])
    steps = (np.roll(ring, -1, axis=0) - ring + np.pi / 2) % np.pi - np.pi / 2
    return np.pad(np.rint(steps.sum(axis=0) / np.pi).astype(np.int8), 1)


def singular_points(index: NDArray[np.int8], kind: int) -> list[complex]:
    """Each patch of blocks with one index, as column + i row, the most central first."""
    centres = cv2.connectedComponentsWithStats((index == kind).view(np.uint8))[3][1:]
    middle = complex(index.shape[1] - 1, index.shape[0] - 1) / 2
    return sorted((complex(x, y) for x, y in centres), key=lambda place: abs(place - middle))


def feature_vector(image: Pixels) -> Real:
    """The blocks' orientations; then for cores, deltas and whorls, their count and their places.

    `image` is what `preprocessed` or `resized` returned. Places are shares of the image's side,
    and -1 where there is no such point.
    """
    orientation = block_orientation(image)
    index = poincare(orientation)
    values = orientation.ravel().tolist()
    for kind, room in PLACES.items():
        points = [point / len(index) for point in singular_points(index, kind)]
        values.append(len(points))
        for point in (points + [-1 - 1j] * room)[:room]:
            values += [point.real, point.imag]
    return np.array(values, np.float32)
