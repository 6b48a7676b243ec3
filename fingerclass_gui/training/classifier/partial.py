"""Random parts of a print: what a flat or small sensor shows, or a frame that cuts it.

Places are x + iy, in cells, on the upright print.
"""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.engine.ridges.grid import Complex, Real
from fingerclass_gui.training.classifier.dataset import TrainingPrint

ROLLED_PLACES = 375  # of `TrainingPrint.cells`, 250 mm²: a smaller print is little more than flat
CUT_SHARE = {True: 0.58, False: 0.32}  # of the views of rolled prints, and of smaller ones
MIN_PLACES = 45  # 30 mm²

FLAT_HALF_WIDTH = (24.0, 42.0)  # cells: flat prints are 10 to 17 mm wide
FLAT_HALF_HEIGHT = (28.0, 56.0)
FLAT_SHIFT = 9.0  # cells, one standard deviation from the core
TIP_SHARE = 0.45  # of flat prints: people press with the tip, so the core lies low or is lost
TIP_RISE = 60.0  # cells at most: half of these then lose the core
RAGGEDNESS = 2.0  # cells, one standard deviation of a flat print's edge
KEPT_SHARE = (0.25, 0.75)  # of a print that a frame's edge cuts
SQUARE_SHARE = 0.6  # of such edges: nearly along the finger or across it
SENSOR_HALF_SIDE = (21.0, 38.0)  # cells: 8.5 to 15 mm a side
SENSOR_SHIFT = 12.0

# The part that decides the class: a disc of 11 mm, from over the core to well under it.
_STEPS = np.arange(-28, 29, 7)
_SQUARE = (_STEPS + 1j * _STEPS[:, None]).ravel()
PATTERN_AREA = (_SQUARE[np.abs(_SQUARE) <= 28] + 10j).astype(np.complex64)
TIP_REACH, TIP_SOFTNESS = 2.0, 2.5  # cells under the core, to which a tip may reach
ARCH_TIP_REACH = 15.0  # a plain arch is known only by the ridges that flatten under its summit
TIP_FOOT = (-22.0, 22.0)  # cells under the core
TIP_HALF_WIDTH = (20.0, 42.0)
TIP_ZOOM = (1.0, 1.7)  # a card's box holds less of a tip than a sensor can
STRIP_SHARE = 0.2  # of tips: only their lowest part


@dataclass(frozen=True, eq=False)
class PartialPrint:
    """A part of a print. `depth` is how far places lie inside it, and is negative outside."""

    whole: TrainingPrint
    depth: Callable[[Complex], Real]
    raggedness: float = 0.0
    zoom: float = 1.0

    @cached_property
    def cells(self) -> Complex:
        return self.whole.cells[self.depth(self.whole.cells) > 0]

    @property
    def tip(self) -> float:
        """From 0 to 1, how surely it ends above the pattern area."""
        reach = float(self.cells.imag.max()) - self.whole.focus.imag
        most = ARCH_TIP_REACH if self.whole.pattern is Pattern.PLAIN_ARCH else TIP_REACH
        return 0.5 + 0.5 * math.tanh((most - reach) / TIP_SOFTNESS / 2)


def random_part(print_: TrainingPrint, rng: Generator) -> PartialPrint | None:
    """A part of the print, or None to leave it whole."""
    if rng.random() >= CUT_SHARE[len(print_.cells) > ROLLED_PLACES]:
        return None
    kind = rng.random()
    make = _flat if kind < 0.5 else cut_by_frame if kind < 0.87 else _small_sensor
    part = make(print_, rng)
    return part if len(part.cells) >= MIN_PLACES else None


def random_tip(print_: TrainingPrint, rng: Generator) -> PartialPrint | None:
    """The top of a print, down to about its core, or None if too little lies there."""
    foot = print_.focus + complex(rng.normal(0, FLAT_SHIFT), rng.uniform(*TIP_FOOT))
    high = max(foot.imag - print_.cells.imag.min(initial=foot.imag), 1) * rng.uniform(0.8, 1.1)
    wide, back = rng.uniform(*TIP_HALF_WIDTH), cmath.rect(1, rng.normal(0, 0.2))
    top = rng.uniform(15, 40) if rng.random() < STRIP_SHARE else high

    def depth(places: Complex) -> Real:
        offsets = (places - foot) * back
        dome = wide * (1 - np.hypot(offsets.real / wide, (offsets.imag / high) ** 2))
        return np.asarray(np.minimum(dome, np.minimum(-offsets.imag, offsets.imag + top)))

    part = PartialPrint(print_, depth, rng.uniform(0, RAGGEDNESS), rng.uniform(*TIP_ZOOM))
    return part if len(part.cells) >= MIN_PLACES else None


def coverage(print_: TrainingPrint, part: PartialPrint | None) -> float:
    """The share of the pattern area that shows on the print, or on that part of it."""
    places, flow = print_.focus + PATTERN_AREA, print_.model_input.flow
    if part:
        places = places[part.depth(places) > 0]
    rows, columns = places.imag.astype(int), places.real.astype(int)
    framed = (rows >= 0) & (rows < flow.shape[0]) & (columns >= 0) & (columns < flow.shape[1])
    return np.count_nonzero(flow[rows[framed], columns[framed]]) / len(PATTERN_AREA)


def cut_by_frame(print_: TrainingPrint, rng: Generator) -> PartialPrint:
    """What lies on one side of a straight edge."""
    degrees = rng.uniform(0, 360)
    if rng.random() < SQUARE_SHARE:
        degrees = 90 * rng.integers(4) + rng.normal(0, 8)
    back = cmath.rect(1, math.radians(degrees))
    along = np.sort((print_.cells * back).real)
    edge = along[int(rng.uniform(*KEPT_SHARE) * len(along))] if len(along) else 0
    return PartialPrint(print_, lambda places: edge - (places * back).real)


def _flat(print_: TrainingPrint, rng: Generator) -> PartialPrint:
    rise = rng.uniform(0, TIP_RISE) if rng.random() < TIP_SHARE else 0.0
    centre = print_.focus + complex(*rng.normal(0, FLAT_SHIFT, 2)) - 1j * rise
    wide, high = rng.uniform(*FLAT_HALF_WIDTH), rng.uniform(*FLAT_HALF_HEIGHT)
    back = cmath.rect(1, rng.normal(0, 0.3))
    # The sensor's own edge may cut off the foot of the oval.
    foot = high * rng.uniform(0.5, 1.6)

    def depth(places: Complex) -> Real:
        offsets = (places - centre) * back
        oval = wide * (1 - np.hypot(offsets.real / wide, offsets.imag / high))
        return np.asarray(np.minimum(oval, foot - offsets.imag))

    return PartialPrint(print_, depth, RAGGEDNESS)


def _small_sensor(print_: TrainingPrint, rng: Generator) -> PartialPrint:
    centre = print_.focus + complex(*rng.normal(0, SENSOR_SHIFT, 2))
    (wide, high), back = (
        rng.uniform(*SENSOR_HALF_SIDE, 2).tolist(),
        cmath.rect(1, rng.normal(0, 0.3)),
    )

    def depth(places: Complex) -> Real:
        offsets = (places - centre) * back
        return np.asarray(np.minimum(wide - np.abs(offsets.real), high - np.abs(offsets.imag)))

    return PartialPrint(print_, depth)
