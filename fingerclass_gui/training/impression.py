"""Ridges as they print: inked unevenly, pressed on paper and scanned.

Ink is left wherever the skin's relief, plus the local pressure, is above zero. Relief runs from −1
in a furrow to 1 on a crest, and the weights here are in that unit unless they say otherwise. They
were set by eye against inked cards. `noise` runs from 0, clean, to 1, poor.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.training.canvas import SIZE, Plane, blur, clouds

_PAPER, _INK = 238.0, 28.0  # grey levels of a well-exposed scan
_FADE = 24.0  # px: pressure falls away over the last two or three ridges
_PORE_SHARE = 0.016  # of crest pixels: a pore to every millimetre or so of ridge


def impress(
    ridges: Plane, depth: Plane, noise: float, rng: np.random.Generator
) -> NDArray[np.uint8]:
    """Dark ridges on light paper, where `depth` (px inside the outline) is positive."""
    contact = np.clip(depth / (_FADE * np.exp(0.3 * clouds(rng, 45))), 0, 1)
    weight = clouds(rng, 110) + 0.4 * clouds(rng, 30)
    pressure = 0.12 + (0.06 + 0.18 * noise) * weight - 1.0 * (1 - contact) ** 2
    roughness = (0.10 + 0.22 * noise) * clouds(rng, 3) + (0.10 + 0.16 * noise) * clouds(rng, 7)
    ridges = _wobble(ridges, rng)
    relief = ridges - _pores(ridges, rng) - _creases(noise, rng) + roughness
    cover = 0.5 + 0.5 * np.tanh(2.0 * (relief + pressure))
    density = 0.84 + (0.03 + 0.09 * noise) * weight + (0.03 + 0.05 * noise) * clouds(rng, 4)
    smear = (0.03 + 0.14 * noise) * np.clip(1 + 0.7 * weight, 0, 3) * contact
    ink = np.clip(np.clip(density, 0.2, 1) * (cover + smear * (1 - cover)), 0, 1) * contact**0.4
    grain = (1 + 7 * noise) * rng.standard_normal((SIZE, SIZE), dtype=np.float32)  # grey levels
    grey = _PAPER - (_PAPER - _INK) * ink + grain + 3 * noise * clouds(rng, 90)
    scanned = blur(grey.astype(np.float32), 0.55)  # px: the scanner's optics
    return np.clip(np.rint(scanned), 0, 255).astype(np.uint8)


def _wobble(ridges: Plane, rng: np.random.Generator) -> Plane:
    """Shift the skin by under a pixel here and there: real ridges are never ruled."""
    y, x = (axis + 0.5 * clouds(rng, 16) for axis in np.indices((SIZE, SIZE), np.float32))
    moved = cv2.remap(ridges, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(moved, np.float32)


def _pores(ridges: Plane, rng: np.random.Generator) -> Plane:
    """Pits about 0.1 mm wide along the crests."""
    pits = (ridges > 0.8) & (rng.random(ridges.shape) < _PORE_SHARE)
    return np.asarray(np.minimum(5.5 * blur(pits.astype(np.float32), 0.85), 1.3), np.float32)


def _creases(noise: float, rng: np.random.Generator) -> Plane:
    """Fine folds in the skin, mostly across the finger, which print as white lines."""
    lines = np.zeros((SIZE, SIZE), np.float32)
    along = np.linspace(-1, 1, 40)
    for _ in range(round(12 * noise)):
        middle = complex(*rng.uniform(0.15 * SIZE, 0.85 * SIZE, 2))
        reach = rng.uniform(25, 85) * np.exp(1j * rng.normal(0, 0.6))  # px, half the length
        path = middle + reach * (along + 1j * rng.normal(0, 0.08) * along**2)
        points = np.rint(np.stack([path.real, path.imag], axis=1)).astype(np.int32)
        cv2.polylines(lines, [points], False, (rng.uniform(2, 4.5),))
    return np.asarray(blur(lines, 1.1) * np.clip(1 + 0.4 * clouds(rng, 20), 0, 2), np.float32)
