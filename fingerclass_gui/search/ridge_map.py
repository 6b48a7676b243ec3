"""A print's ridges, cleaned for finding minutiae, with their flow, spacing and quality."""

from dataclasses import dataclass

import cv2
import numpy as np

from fingerclass_gui.engine.analysis import Analysis
from fingerclass_gui.engine.grid import Flow, Mask, Real, blur, per_cell
from fingerclass_gui.search.gabor import Waves, gabor

FINE_SIGMA = 1.8  # cells
COARSE_SIGMA = 5.0  # cells: bridges creases
COARSE_SHARE = 0.2
PERIOD_SIGMA = 3.0  # cells
QUALITY_SIGMA = 2.0  # cells


@dataclass(frozen=True, eq=False)
class RidgeMap:
    """`waves` per pixel at 500 ppi; the rest per cell.

    `field` has length 1 and `period` is in pixels. `quality`, from 0 to 1, is zero off `mask`.
    """

    waves: Waves
    field: Flow
    period: Real
    quality: Real
    mask: Mask


def map_ridges(analysis: Analysis) -> RidgeMap:
    mask, ridges = analysis.foreground.mask, analysis.enhanced
    flow = analysis.flow * np.abs(analysis.flow)
    field = blur(flow, FINE_SIGMA) + COARSE_SHARE * blur(flow, COARSE_SIGMA)
    period = _period(ridges, np.abs(flow))
    waves = gabor(ridges, field, period, mask)
    # Half of it is how well the cells agree, and half how clear each is, which spares the core.
    agreeing, clear = blur(analysis.flow, QUALITY_SIGMA), blur(np.abs(analysis.flow), QUALITY_SIGMA)
    quality = (np.abs(agreeing) + clear) / 2
    return RidgeMap(waves, field / (np.abs(field) + 1e-9), period, quality * mask, mask)


def _period(ridges: Real, weight: Real) -> Real:
    """A wave's frequency is the ratio of its slope to its height."""
    across = np.asarray(cv2.Sobel(ridges, -1, 1, 0, ksize=1))
    down = np.asarray(cv2.Sobel(ridges, -1, 0, 1, ksize=1))
    slope, height = (
        blur(per_cell(energy) * weight, PERIOD_SIGMA) + 1e-9
        for energy in (across * across + down * down, ridges * ridges)
    )
    return np.asarray(2 * np.pi / np.arcsin(np.sqrt(slope / height).clip(0.5, 1.9) / 2), np.float32)
