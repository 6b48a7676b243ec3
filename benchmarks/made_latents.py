"""Making a clean 500 ppi print into a latent: faint, uneven, in part, turned, on printed paper.

It shares no code with the generator that the models learn from, and nothing is trained on it.
"""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from benchmarks.made_grounds import SIDE, Plane, as_jpeg, noise, paper, with_ruler

DARKNESS = (0.16, 0.42)  # the share of the light that a ridge takes, where it was pressed well
HALF_WIDTH, HALF_HEIGHT = (150, 200), (175, 225)  # px, of the part that touched
DEPOSITS = ((0.0, 0.0, 0.0), (0.45, 0.0, 0.55), (0.35, 0.2, 0.0))  # powder, ninhydrin, iodine


class MadeLatent(NamedTuple):
    """A latent's JPEG file, and the truth about it.

    `turn` is the degrees anticlockwise that set it as the clean print lay. `mask` is true on the
    pixels that hold ridges. `matrix`, 2 x 3, takes the clean print's pixels to the latent's.
    """

    file: bytes
    turn: float
    mask: Plane
    matrix: Plane


def make_latent(pixels: Plane, seed: int) -> MadeLatent:
    """A latent of a print whose pattern area is about the middle of its frame."""
    rng = np.random.default_rng(seed)
    height, width = pixels.shape
    angle, middle = rng.uniform(-180, 180), np.array([width, height]) / 2 + rng.normal(0, 12, 2)
    matrix = np.asarray(cv2.getRotationMatrix2D(tuple(middle), angle, 1))
    matrix[:, 2] += SIDE / 2 + rng.uniform(-60, 60, 2) - middle
    ridges, ridged = _ridges(pixels)
    ridges, touched = (
        cv2.warpAffine(plane, matrix, (SIDE, SIDE), flags=cv2.INTER_CUBIC).clip(0, 1)
        for plane in (ridges, ridged * _oval(pixels.shape, middle, rng))
    )
    pressure = (0.8 + 0.22 * noise(rng, rng.uniform(60, 160))).clip(0.25, 1.2)
    specks = (1 + rng.uniform(0.15, 0.5) * noise(rng, rng.uniform(2, 5))).clip(0, 2)
    smear = 0.25 * noise(rng, 70).clip(0, 2)
    deposit = rng.uniform(*DARKNESS) * touched * (ridges * pressure + smear) * specks

    ground = paper(rng)
    colour = DEPOSITS[rng.integers(len(DEPOSITS)) if np.ptp(ground, axis=2).any() else 0]
    ground = ground * (1 - deposit[..., None] * (1 - np.array(colour, np.float32)))
    ground = with_ruler(ground, rng) if rng.random() < 0.4 else ground
    return MadeLatent(as_jpeg(ground, rng), -angle, touched > 0.5, matrix)


def _ridges(pixels: Plane) -> tuple[Plane, Plane]:
    """The ink from 0 in a furrow to 1 on a ridge, and from 0 to 1 whether there are ridges."""
    grey = pixels.astype(np.float32)
    relief = cv2.GaussianBlur(grey, (0, 0), 7) - grey
    amplitude = np.sqrt(cv2.GaussianBlur(relief**2, (0, 0), 10))
    usual = np.percentile(amplitude, 75) + 1e-6
    ridges = (0.5 + relief / (2 * amplitude + 0.6 * usual)).clip(0, 1)
    return ridges.astype("f4"), (5 * amplitude / usual - 0.75).clip(0, 1).astype("f4")


def _oval(shape: tuple[int, ...], middle: Plane, rng: Generator) -> Plane:
    """From 1 inside a wobbly oval to 0 outside it, and at the frame."""
    y, x = np.indices(shape)
    z = (x - middle[0]) / rng.uniform(*HALF_WIDTH) + 1j * (y - middle[1]) / rng.uniform(
        *HALF_HEIGHT
    )
    wobble = sum(0.12 / n * np.cos(n * np.angle(z) + rng.uniform(0, 7)) for n in (2, 3, 5, 8))
    to_frame = np.minimum(np.minimum(x, shape[1] - 1 - x), np.minimum(y, shape[0] - 1 - y))
    return np.asarray(
        np.minimum(0.5 + 6 * (1 + wobble - np.abs(z)), to_frame / 16).clip(0, 1), "f4"
    )
