"""REWRITE THIS DOCSTRING.

The recipe of "Fingerprints Classification through Image Analysis and Machine Learning".

The paper's steps 1 to 3, from a print to its edges. Sizes that it leaves open are ours.

The paper's steps 4 to 6: block orientation, the Poincaré index, and the vector of both.

A picture of each of the paper's steps.
"""

import cmath
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.prints import Pixels
from fingerclass_gui.engine.models import archive
from fingerclass_gui.engine.models.network import ConvNetwork, read_network
from fingerclass_gui.engine.ridges.grid import Real

__all__ = ["feature_vector", "paper_stages", "preprocessed", "resized"]

SIDE = 256  # px, as published: whatever the print's scale and shape
FILTER_STRENGTH = 20.0  # grey levels: less leaves the grain that equalising brings out
FILTER_PATCH = 5  # px: one ridge period at this size
FILTER_REACH = 11  # px: the next ridge on either side
CANNY_THRESHOLDS = (60, 180)  # of the Sobel gradient, in the 1 to 3 ratio that Canny advises
MIN_EDGE = 8  # px: a shorter edge is a pore or a speck
DENOISER = archive.SHIPPED_FOLDER / f"denoiser{archive.SUFFIX}"

BLOCK = 16  # px: three ridge periods of the resized image
CORE, DELTA, WHORL = 1, -1, 2  # Poincaré indices, in half turns
MAX_POINTS = {CORE: 2, DELTA: 2, WHORL: 1}  # how many of each a finger can have
# The eight neighbours as (row, column), anticlockwise on screen as angles are.
_RING = [(0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)]
_MARKERS = {
    CORE: cv2.MARKER_SQUARE,
    DELTA: cv2.MARKER_TRIANGLE_UP,
    WHORL: cv2.MARKER_DIAMOND,
}


def resized(pixels: Pixels) -> Pixels:
    how = cv2.INTER_AREA if min(pixels.shape) >= SIDE else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(pixels, (SIDE, SIDE), interpolation=how))


def equalised(image: Pixels) -> Pixels:
    return np.asarray(cv2.equalizeHist(image))


def non_local_means(image: Pixels) -> Pixels:
    """Non-local means (Buades, Coll and Morel, 2005)."""
    return np.asarray(
        cv2.fastNlMeansDenoising(image, None, FILTER_STRENGTH, FILTER_PATCH, FILTER_REACH)
    )


def denoised(image: Pixels) -> Pixels:
    """The three-layer network's answer. It works on grey levels from -1 to 1."""
    levels = _denoiser()((image / 127.5 - 1).astype(np.float32)[None, None])[0, 0]
    return np.asarray(np.clip(np.rint((levels + 1) * 127.5), 0, 255), np.uint8)


def smoothed(image: Pixels) -> Pixels:
    return np.asarray(cv2.GaussianBlur(image, (3, 3), 0))


def edges(image: Pixels) -> Pixels:
    return np.asarray(cv2.Canny(image, *CANNY_THRESHOLDS))


def without_specks(image: Pixels) -> Pixels:
    """An area opening, which drops specks. A closing would fuse edges: they lie 2 px apart."""
    _, pieces, statistics, _ = cv2.connectedComponentsWithStats(image)
    lengths = statistics[:, cv2.CC_STAT_AREA][pieces.astype(np.intp)]
    return np.asarray(image * (lengths >= MIN_EDGE), np.uint8)


STEPS = {
    "Resized": resized,
    "Equalised": equalised,
    "Non-local filter": non_local_means,
    "Denoising CNN": denoised,
    "Gaussian": smoothed,
    "Canny edges": edges,
    "Morphology": without_specks,
}


def preprocessed(pixels: Pixels) -> Pixels:
    """The image from which the paper measures its features."""
    for step in STEPS.values():
        pixels = step(pixels)
    return pixels


@cache
def _denoiser() -> ConvNetwork:
    with archive.unpacked(archive.read_bytes(DENOISER)) as (header, arrays):
        return read_network("denoiser", header["layers"], arrays, channels=1)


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
    for kind, room in MAX_POINTS.items():
        points = [point / len(index) for point in singular_points(index, kind)]
        values.append(len(points))
        for point in (points + [-1 - 1j] * room)[:room]:
            values += [point.real, point.imag]
    return np.array(values, np.float32)


STAGE_NAMES = (*STEPS, "Block orientation", "Poincaré points")


def paper_stages(pixels: Pixels) -> dict[str, Pixels]:
    """Each stage by its name, in order. All are 256 x 256 and span the whole print."""
    stages = {}
    for name, step in STEPS.items():
        stages[name] = pixels = step(pixels)
    orientation = block_orientation(pixels)
    pictures = *stages.values(), _strokes(orientation, grey=0), _points(orientation)
    return dict(zip(STAGE_NAMES, pictures, strict=True))


def _strokes(orientation: Real, grey: int) -> Pixels:
    picture = np.full((SIDE, SIDE), 255, np.uint8)
    for (row, column), angle in np.ndenumerate(orientation):
        half = cmath.rect(0.4, -float(angle))
        ends = (_pixel(complex(column, row) + side * half) for side in (-1, 1))
        cv2.line(picture, next(ends), next(ends), (grey,), lineType=cv2.LINE_AA)
    return picture


def _points(orientation: Real) -> Pixels:
    picture, index = _strokes(orientation, grey=170), poincare(orientation)
    for kind, marker in _MARKERS.items():
        for place in singular_points(index, kind):
            cv2.drawMarker(picture, _pixel(place), (0,), marker, BLOCK * 3 // 4, thickness=2)
    return picture


def _pixel(place: complex) -> tuple[int, int]:
    return round((place.real + 0.5) * BLOCK), round((place.imag + 0.5) * BLOCK)
