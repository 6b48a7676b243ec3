"""Synthetic prints whose orientation field, singular points and class are known."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.classes import Secondary
from fingerclass_gui.domain.points import Mark
from fingerclass_gui.training.canvas import PPI
from fingerclass_gui.training.field import orientation
from fingerclass_gui.training.impression import impress
from fingerclass_gui.training.layouts import draw_layout
from fingerclass_gui.training.outline import depth_map
from fingerclass_gui.training.ridges import grow_ridges

DEFAULT_NOISE = 0.3  # a well-taken inked print


@dataclass(frozen=True, eq=False)
class SyntheticPrint:
    """A print and the truth about it. The arrays are 512 x 512, indexed [y, x]."""

    pixels: NDArray[np.uint8]
    """Dark ridges on a light ground."""
    ppi: int
    secondary: Secondary
    marks: tuple[Mark, ...]
    """The visible cores, then the visible deltas. A round whorl has two cores at one place."""
    orientation: NDArray[np.float32]
    """The ridge direction in degrees in [0, 180), anticlockwise on screen."""
    mask: NDArray[np.bool_]
    """True where the finger touched, its fading edge included."""


def generate(
    secondary: Secondary, seed: int = 0, *, noise: float = DEFAULT_NOISE
) -> SyntheticPrint:
    """Make a print of class `secondary`.

    `seed`, 0 or more, picks the finger. `noise`, from 0 (clean) to 1 (poor), changes only how it
    printed: the ridges, points, field and mask stay the same.
    """
    secondary = Secondary(secondary)
    if seed < 0:
        raise ValueError(f"seed must be 0 or more, not {seed}")
    if not 0 <= noise <= 1:
        raise ValueError(f"noise must be from 0 to 1, not {noise}")
    rng = np.random.default_rng([seed, *secondary.encode()])
    layout = draw_layout(secondary, rng)
    field = orientation(layout.flow)
    depth = depth_map(layout.outline)
    pixels = impress(grow_ridges(field, rng), depth, noise, rng)
    return SyntheticPrint(pixels, PPI, secondary, layout.visible, field, depth > 0)
