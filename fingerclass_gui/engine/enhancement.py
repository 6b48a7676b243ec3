"""Contrast enhancement: keep the ridges' band of frequencies, and level its contrast."""

from dataclasses import dataclass

import cv2
import numpy as np

from fingerclass_gui.engine.grid import Real, blur, per_cell
from fingerclass_gui.engine.shading import shading

GRAIN_SIGMA = 1.6  # px: removes pores and paper grain
SHADING_SIGMA = 3.1  # px: subtracted twice, it leaves a band that peaks near the ridge period
CONTRAST_SIGMA = 1.6  # cells: about one ridge and one furrow
CONTRAST_FLOOR = 0.6  # grey levels: keeps blank paper from being amplified
BLOT_SIGMAS = (1.2, 2.5)  # cells: the band of edges, printed rules and letters


@dataclass(frozen=True, eq=False)
class Enhanced:
    """`ridges` per pixel, about -1.5 (ink) to 1.5; the rest per cell.

    `contrast` is the ridges' amplitude in grey levels. `purity`, from 0 to 1, is their share of
    the local energy, which is low at edges, printed rules and letters.
    """

    ridges: Real
    contrast: Real
    purity: Real


def enhance(image: Real) -> Enhanced:
    """Enhance a working image."""
    smooth = blur(image, GRAIN_SIGMA)
    blots = blur(per_cell(smooth), BLOT_SIGMAS[0])
    band = np.subtract(smooth, shading(smooth, SHADING_SIGMA), out=smooth)
    energy = blur(per_cell(band * band), CONTRAST_SIGMA)
    contrast = np.sqrt(energy)
    band *= cv2.resize(1 / (contrast + CONTRAST_FLOOR), image.shape[::-1])

    blots -= blur(blots, BLOT_SIGMAS[1])
    purity = energy / (energy + blur(blots * blots, CONTRAST_SIGMA) + 1e-6)
    return Enhanced(band, contrast, purity)
