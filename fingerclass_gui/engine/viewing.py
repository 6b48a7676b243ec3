"""A picture with levels, gamma and local contrast, for the eye alone."""

from functools import cached_property

import cv2
import numpy as np

from fingerclass_gui.domain.prints import Pixels
from fingerclass_gui.domain.scale import MM_PER_INCH
from fingerclass_gui.domain.viewing import WHITE, ViewAdjustment

TILE_MM = 3.0  # six ridges: each tile is equalised on its own
MIN_TILE = 16  # px
CLIP_LIMIT = 10.0  # the most that equalising multiplies contrast by, roughly


class AdjustablePicture:
    """Grey or RGB pixels at `ppi`. What is slow is done once, so that a slider can be followed."""

    def __init__(self, pixels: Pixels, ppi: float) -> None:
        self.pixels, self._ppi = pixels, ppi

    def adjusted(self, view: ViewAdjustment, *, inverted: bool = False) -> Pixels:
        """A copy with local contrast, then levels and gamma, and then any inversion."""
        pixels, share = self.pixels, view.local_contrast / 100
        if share:
            pixels = np.asarray(cv2.addWeighted(pixels, 1 - share, self._equalised, share, 0))
        levels = np.clip((np.arange(WHITE + 1) - view.black) / (view.white - view.black), 0, 1)
        table = np.rint(WHITE * levels ** (1 / view.gamma)).astype(np.uint8)
        return np.asarray(cv2.LUT(pixels, ~table if inverted else table), np.uint8)

    @cached_property
    def _equalised(self) -> Pixels:
        """By contrast-limited adaptive histogram equalisation (CLAHE), of the brightness alone."""
        tile = max(MIN_TILE, TILE_MM * self._ppi / MM_PER_INCH)
        tiles = [max(1, round(side / tile)) for side in self.pixels.shape[1::-1]]
        equalise = cv2.createCLAHE(CLIP_LIMIT, tiles).apply
        if self.pixels.ndim == 2:
            return np.asarray(equalise(self.pixels), np.uint8)
        brightness, *colour = cv2.split(cv2.cvtColor(self.pixels, cv2.COLOR_RGB2YCrCb))
        merged = cv2.merge([equalise(brightness), *colour])
        return np.asarray(cv2.cvtColor(merged, cv2.COLOR_YCrCb2RGB), np.uint8)
