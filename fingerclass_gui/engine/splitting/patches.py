"""The separate patches of ridges in an image: fingertips, joints and rolled prints.

A place is a complex number, x + iy, in millimetres from the image's top left corner.
"""

import cmath
import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.engine.ridges import grid
from fingerclass_gui.engine.ridges.grid import CELL, CELL_MM, FlowField, Mask, Real
from fingerclass_gui.engine.ridges.learned import learned_flow
from fingerclass_gui.engine.ridges.masks import opened, split_at_necks
from fingerclass_gui.engine.scale import other_scales

STEP = 2  # cells: patches are shaped on every second one
STEP_MM = STEP * CELL_MM
BLANK_SIDE = 9  # px: a ridge and a furrow
BLANK_SHARE = 0.1  # of the usual range of greys in that square
STRIP_RADIUS = 5  # steps: lines of text are narrower than twice this
MAX_HOLE_MM2 = 150.0  # a smudge or a punched hole; a ruled box is larger
MIN_RADIUS_MM = 3.2  # a child's little finger is wider than twice this
MAX_WIDTH_MM = 38.0  # a card's box: a wider patch is two prints that touch, unless it is as high
MAX_ROLL_WIDTH_MM = 48.0  # a smeared roll overruns its box, but has no neck
CLEAR_NECK = 0.85  # of the lesser height beside it
TWO_ABREAST = 1.4  # width over height
# The probability of ridge area at a patch's edge, and its mean over a patch.
EDGE_CHANCE = 0.5
SURE_CHANCE = 0.88  # an image with no such patch is a ground, or a latent too faint to cut out
MIN_CHANCE = 0.78  # a faint finger or a joint has more, and a stain or a ghost less


@dataclass(frozen=True, eq=False)
class Patch:
    """An area of ridges, which `places` cover evenly.

    At each place, `flow` is the ridges' orientation on the image, and `chance` the probability
    that there are any.
    """

    places: NDArray[np.complex128]
    flow: FlowField
    chance: Real

    def part(self, kept: NDArray[np.bool_]) -> "Patch":
        return Patch(self.places[kept], self.flow[kept], self.chance[kept])

    def turned(self, turn: float) -> "Patch":
        """The patch once the image is turned anticlockwise about its corner, in degrees."""
        return replace(self, places=self.places / cmath.rect(1, math.radians(turn)))

    @cached_property
    def straightness(self) -> float:
        """From 0 to 1, which it is if all its ridges are parallel."""
        return float(abs(self.flow.sum()) / (np.abs(self.flow).sum() + 1e-6))

    @cached_property
    def centre(self) -> complex:
        return complex(self.places.mean())

    @property
    def area_mm2(self) -> float:
        return len(self.places) * STEP_MM**2

    @cached_property
    def axis(self) -> complex:
        """The heading of its length, upwards."""
        heading = cmath.rect(1, cmath.phase(((self.places - self.centre) ** 2).sum()) / 2)
        return heading if heading.imag < 0 else -heading

    @cached_property
    def elongation(self) -> float:
        """Its length over its width."""
        along = (self.places - self.centre) / self.axis
        return float(along.real.std() / along.imag.std())

    @property
    def width_mm(self) -> float:
        return float(np.ptp((self.places / self.axis).imag))


def find_patches(image: Print) -> list[Patch]:
    """Every patch of ridges that is wide enough to be a finger's. Some are prints that touch."""
    working = grid.working_image(image, grid.grid_over(image))
    flow, chance = _flow_and_chance(image, working)
    flow, chance = flow[::STEP, ::STEP], chance[::STEP, ::STEP]
    if not (ridged := chance > SURE_CHANCE).any():
        return []
    inked = ((chance > EDGE_CHANCE) & ~_blank(working, ridged)).view("u1")
    solid = opened(_without_small_holes(inked), STRIP_RADIUS)
    lobes = split_at_necks(solid, MIN_RADIUS_MM / STEP_MM)
    rows, columns = np.indices(lobes.shape)
    places = np.asarray((columns + 1j * rows) * STEP_MM + (1 + 1j) * CELL_MM / 2)
    everywhere = Patch(places, flow, chance)
    patches = [everywhere.part(lobes == lobe) for lobe in range(1, int(lobes.max()) + 1)]
    chances = [patch.chance.mean() for patch in patches]
    if max(chances, default=0) < SURE_CHANCE:
        return []
    return [patch for patch, mean in zip(patches, chances, strict=True) if mean > MIN_CHANCE]


def joined(patches: Iterable[Patch]) -> Patch:
    """The patches as one."""
    fields = zip(*((patch.places, patch.flow, patch.chance) for patch in patches), strict=True)
    return Patch(*map(np.concatenate, fields))


def parted(patch: Patch) -> Iterator[Patch]:
    """An upright patch, or the prints that touch side by side in it, parted at their neck."""
    columns = np.round((patch.places.real - patch.places.real.min()) / STEP_MM).astype(int)
    # The places of a turned patch fall unevenly into columns.
    heights = np.convolve(np.bincount(columns), [0.25, 0.5, 0.25], "same")
    end = round(MAX_WIDTH_MM / STEP_MM / 3)  # neither part may be narrower
    # A neck is lower than what lies on both sides of it, and a print's own taper is not.
    sides = np.minimum(np.maximum.accumulate(heights), np.maximum.accumulate(heights[::-1])[::-1])
    necks = (heights / sides)[end:-end]
    widest_mm = MAX_WIDTH_MM if necks.min(initial=1) < CLEAR_NECK else MAX_ROLL_WIDTH_MM
    if len(heights) < max(widest_mm / STEP_MM, TWO_ABREAST * np.median(heights)):
        yield patch
        return
    left = columns < end + necks.argmin()
    yield from parted(patch.part(left))
    yield from parted(patch.part(~left))


def _flow_and_chance(image: Print, working: Real) -> tuple[FlowField, Real]:
    """Each cell's flow and probability of ridges, at whichever size of ridge gives the greater."""
    flow, chance = learned_flow(working)
    for ppi in other_scales(image):
        other = replace(image, ppi=ppi)
        with suppress(UnreadableError):  # larger than any page at that scale
            found = learned_flow(grid.working_image(other, grid.grid_over(other)))
            planes = cv2.merge([found[0].real, found[0].imag, found[1]])
            real, imaginary, its_chance = cv2.split(cv2.resize(planes, chance.shape[::-1]))
            flow = np.where(its_chance > chance, real + 1j * imaginary, flow)
            chance = np.maximum(chance, its_chance)
    return flow, chance


def _blank(working: Real, ridged: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Where the grey is even. The area spreads over a crease or a narrow gap, and this does not."""
    window = np.ones((BLANK_SIDE, BLANK_SIDE), np.uint8)
    spread = cv2.morphologyEx(working, cv2.MORPH_GRADIENT, window)
    lowest = cv2.erode(spread, window)[CELL // 2 :: STEP * CELL, CELL // 2 :: STEP * CELL]
    usual = np.median(spread[CELL // 2 :: STEP * CELL, CELL // 2 :: STEP * CELL][ridged])
    return np.asarray(lowest < BLANK_SHARE * usual)


def _without_small_holes(mask: Mask) -> Mask:
    _, gaps, stats, _ = cv2.connectedComponentsWithStats(1 - mask, connectivity=4)
    small = stats[:, cv2.CC_STAT_AREA] * STEP_MM**2 < MAX_HOLE_MM2
    small[np.concatenate([gaps[0], gaps[-1], gaps[:, 0], gaps[:, -1]])] = False
    return np.asarray(mask | small[np.asarray(gaps, np.int32)], np.uint8)
