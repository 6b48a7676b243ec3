"""A print as it might have come out another time: stretched, cropped, smudged or dry."""

import cv2
import numpy as np

from fingerclass_gui.domain.prints import Pixels
from fingerclass_gui.search.minutiae import Places
from fingerclass_gui.training.canvas import Plane, blur, clouds

WIDTH, HEIGHT = 320, 368  # px: a flat sensor's window


def retake(pixels: Pixels, rng: np.random.Generator) -> tuple[Pixels, Places]:
    """The new image, at 500 ppi like the old, and where on the old each of its pixels lies."""
    y, x = np.indices((HEIGHT, WIDTH), np.float32)
    here = (x - WIDTH / 2) + 1j * (y - HEIGHT / 2)

    def cloud(scale: float) -> Plane:
        return clouds(rng, scale)[:HEIGHT, :WIDTH]

    def somewhat(deviation: float) -> complex:
        return complex(*rng.normal(0, deviation, 2))

    turn = complex(np.exp(rng.normal(0.03, 0.03) + 1j * rng.normal(0, 0.25)))
    middle = complex(*pixels.shape[::-1]) / 2 + somewhat(pixels.shape[0] / 12)
    there = middle + turn * here + somewhat(0.025) * here.conj()
    there += rng.uniform(0, 5) * (cloud(170) + 1j * cloud(170))
    ink = np.asarray(1 - pixels / 255, np.float32)
    relief = ink - blur(ink, 6)
    relief /= np.sqrt(blur(relief * relief, 12)) + 0.02
    relief = np.asarray(cv2.remap(relief, there.real, there.imag, cv2.INTER_LINEAR))

    noise = rng.uniform(0, 1) ** 1.5
    pressure = rng.normal(0, 0.45) + 0.7 * noise * cloud(90)
    rough = noise * (0.6 * cloud(5) + 0.5 * cloud(12)) * np.exp(0.5 * cloud(110))
    cover = 0.5 + 0.5 * np.tanh(1.5 * (relief + pressure + rough - _creases(noise, rng)))
    across, down = rng.uniform(95, 190), rng.uniform(120, 230)
    reach = np.hypot(here.real / across, here.imag / down) + 0.06 * cloud(90)
    inside = cv2.remap(np.ones_like(ink), there.real, there.imag, cv2.INTER_LINEAR)
    grey = 235 - 200 * cover * np.clip(10 * (1 - reach), 0, 1) * inside
    return blur(grey.astype(np.float32), 0.7).astype(np.uint8), there.astype(np.complex64)


def _creases(noise: float, rng: np.random.Generator) -> Plane:
    lines = np.zeros((HEIGHT, WIDTH), np.float32)
    for _ in range(rng.poisson(6 * noise)):
        start = rng.uniform(0, (WIDTH, HEIGHT))
        ends = np.array([start, start + rng.normal(0, (80, 40))], np.int32)
        cv2.polylines(lines, [ends], False, (4,), int(rng.integers(1, 4)))
    return blur(lines, 1.2)
