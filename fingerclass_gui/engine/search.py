"""The field and its points: on the foreground, and then in its bays if no core is found."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.points import Kind, Mark
from fingerclass_gui.engine.bays import without_bays
from fingerclass_gui.engine.enhancement import Enhanced
from fingerclass_gui.engine.grid import Flow, Grid, Mask, Real
from fingerclass_gui.engine.morphology import depth
from fingerclass_gui.engine.orientation import smooth_field
from fingerclass_gui.engine.poincare import poincare_index, singularities
from fingerclass_gui.engine.segmentation import Foreground
from fingerclass_gui.engine.singular_points import find_marks

LEAST_BAYS = 0.08  # of the foreground: less is only a ragged edge, and hides no loop


class Found(NamedTuple):
    """The smoothed field, its Poincaré index, and the points that the ridges bear out."""

    field: Flow
    poincare: NDArray[np.int8]
    marks: tuple[Mark, ...]


def search(enhanced: Enhanced, flow: Flow, foreground: Foreground, grid: Grid) -> Found:
    """Search a print. `flow` is that of every cell, on the print or off it."""
    one_print = foreground.fingers == 1 and foreground.clear_mm2 > 0

    def within(mask: Mask, inside: Real) -> Found:
        votes = flow * (enhanced.purity * mask)
        field = smooth_field(votes)
        index = poincare_index(field, mask)
        candidates = singularities(field, index) if one_print else []
        return Found(field, index, find_marks(enhanced.ridges, votes, candidates, inside, grid))

    first = within(foreground.mask, foreground.depth)
    if not one_print or any(mark.kind is Kind.CORE for mark in first.marks):
        return first
    hull = without_bays(foreground.mask)
    if np.count_nonzero(hull) < (1 + LEAST_BAYS) * np.count_nonzero(foreground.mask):
        return first
    # Ridges in a bay are poor, so a core there is believed only together with a delta.
    second = within(hull, depth(hull))
    return second if {mark.kind for mark in second.marks} == set(Kind) else first
