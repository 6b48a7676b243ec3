"""The paper's steps 1 to 3, from a print to its edges. Sizes that it leaves open are ours."""

from functools import cache

import cv2
import numpy as np

from fingerclass_gui.domain.prints import Pixels
from fingerclass_gui.engine.models import archive
from fingerclass_gui.engine.models.network import Network, read_network

SIDE = 256  # px, as published: whatever the print's scale and shape
FILTER_STRENGTH = 20.0  # grey levels: less leaves the grain that equalising brings out
FILTER_PATCH = 5  # px: one ridge period at this size
FILTER_REACH = 11  # px: the next ridge on either side
CANNY_THRESHOLDS = (60, 180)  # of the Sobel gradient, in the 1 to 3 ratio that Canny advises
LEAST_EDGE = 8  # px: a shorter edge is a pore or a speck
DENOISER = archive.SHIPPED / f"denoiser{archive.SUFFIX}"


def resized(pixels: Pixels) -> Pixels:
    how = cv2.INTER_AREA if min(pixels.shape) >= SIDE else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(pixels, (SIDE, SIDE), interpolation=how))


def equalised(image: Pixels) -> Pixels:
    return np.asarray(cv2.equalizeHist(image))


def filtered(image: Pixels) -> Pixels:
    """Non-local means (Buades, Coll and Morel, 2005)."""
    return np.asarray(
        cv2.fastNlMeansDenoising(image, None, FILTER_STRENGTH, FILTER_PATCH, FILTER_REACH)
    )


def reconstructed(image: Pixels) -> Pixels:
    """The three-layer network's answer. It works on grey levels from -1 to 1."""
    levels = _denoiser()((image / 127.5 - 1).astype(np.float32)[None, None])[0, 0]
    return np.asarray(np.clip(np.rint((levels + 1) * 127.5), 0, 255), np.uint8)


def smoothed(image: Pixels) -> Pixels:
    return np.asarray(cv2.GaussianBlur(image, (3, 3), 0))


def edges(image: Pixels) -> Pixels:
    return np.asarray(cv2.Canny(image, *CANNY_THRESHOLDS))


def opened(image: Pixels) -> Pixels:
    """An area opening, which drops specks. A closing would fuse edges: they lie 2 px apart."""
    _, pieces, statistics, _ = cv2.connectedComponentsWithStats(image)
    lengths = statistics[:, cv2.CC_STAT_AREA][pieces.astype(np.intp)]
    return np.asarray(image * (lengths >= LEAST_EDGE), np.uint8)


STEPS = {
    "Resized": resized,
    "Equalised": equalised,
    "Non-local filter": filtered,
    "Denoising CNN": reconstructed,
    "Gaussian": smoothed,
    "Canny edges": edges,
    "Morphology": opened,
}


def preprocessed(pixels: Pixels) -> Pixels:
    """The image from which the paper measures its features."""
    for step in STEPS.values():
        pixels = step(pixels)
    return pixels


@cache
def _denoiser() -> Network:
    with archive.unpacked(archive.read_bytes(DENOISER)) as (header, arrays):
        return read_network("denoiser", header["layers"], arrays, channels=1)
