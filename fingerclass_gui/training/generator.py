"""Generating a print of a class: where its cores and deltas lie, and how much of it touched.

Lengths are px at 500 ppi, and angles radians. Places are complex, from the middle of the image,
with the imaginary axis up. The ranges were set by eye against rolled and flat prints, then
narrowed to keep well clear of the published rules' thresholds (Δx of 15 and 30 px).
"""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from fingerclass_gui.domain.classes import Primary, Secondary
from fingerclass_gui.domain.points import Mark
from fingerclass_gui.synthetic.flow import FlowModel, orientation, singular_points
from fingerclass_gui.synthetic.rendering import PPI, SIZE, Plane, grow_ridges, ink_ridges

DEFAULT_NOISE = 0.3  # a well-taken inked print

_INSIDE = 52.0  # px: nearly six ridges round a visible point, enough for a detector to see it
_OUTSIDE = 28.0  # px: three ridges, so that a hidden delta's centre leaves no trace
_OUTLINE_CORNERS = 180  # sides of about 8 px, too short to see

FingerOutline = NDArray[np.float32]  # a closed polygon: rows of (x, y) in image pixels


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
    layout = random_layout(secondary, rng)
    field = orientation(layout.flow)
    depth = depth_map(layout.outline)
    pixels = ink_ridges(grow_ridges(field, rng), depth, noise, rng)
    return SyntheticPrint(pixels, PPI, secondary, layout.visible, field, depth > 0)


@dataclass(frozen=True)
class FingerLayout:
    """A finger's flow, and the part of it that left a print."""

    flow: FlowModel
    outline: FingerOutline

    @property
    def visible(self) -> tuple[Mark, ...]:
        return tuple(m for m in singular_points(self.flow) if depth_at(self.outline, m.x, m.y) > 0)


def random_layout(secondary: Secondary, rng: Generator) -> FingerLayout:
    """A random layout whose visible points give `secondary`, none of them near the edge."""
    build, points = _LAYOUTS[secondary]
    while True:  # the ranges are such that most draws pass
        layout = build(rng)
        depths = [depth_at(layout.outline, m.x, m.y) for m in singular_points(layout.flow)]
        clear = all(depth >= _INSIDE or depth <= -_OUTSIDE for depth in depths)
        if clear and sum(depth > 0 for depth in depths) == points:
            break
    either_hand = secondary.primary in (Primary.A, Primary.CT)
    if secondary.primary is Primary.RL or (either_hand and rng.random() < 0.5):
        return _mirrored(layout)
    return layout


def _mirrored(layout: FingerLayout) -> FingerLayout:
    flow = layout.flow
    flow = replace(
        flow,
        cores=tuple(-core.conjugate() for core in flow.cores),
        deltas=tuple(-delta.conjugate() for delta in flow.deltas),
        summit=-flow.summit.conjugate(),
        lean=-flow.lean,
        twist=-flow.twist,
    )
    outline = layout.outline.copy()
    outline[:, 0] = SIZE - 1 - outline[:, 0]
    return FingerLayout(flow, outline)


def _place(rng: Generator, x: tuple[float, float], y: tuple[float, float]) -> complex:
    return complex(rng.uniform(*x), rng.uniform(*y))


def _rolled(rng: Generator) -> FingerOutline:
    return finger_outline(rng, rng.uniform(200, 218), rng.uniform(226, 238))


def _flat(rng: Generator) -> FingerOutline:
    return finger_outline(rng, rng.uniform(146, 162), rng.uniform(212, 232))


def _base(rng: Generator) -> float:
    """The height of the joint's crease."""
    return rng.uniform(-255, -235)


def _plain_arch(rng: Generator) -> FingerLayout:
    summit = _place(rng, (-20, 20), (-25, 15))
    rise, span, lean = rng.uniform(0.62, 0.76), rng.uniform(85, 110), rng.uniform(-0.1, 0.1)
    return FingerLayout(FlowModel((), (), summit, _base(rng), rise, span, lean), _rolled(rng))


def _tented_arch(rng: Generator, aside: tuple[float, float]) -> FingerLayout:
    core = _place(rng, (-20, 10), (-10, 25))
    delta = core + _place(rng, aside, (-100, -72))
    rise, span, stretch = rng.uniform(0.36, 0.44), rng.uniform(110, 140), rng.uniform(1.3, 1.5)
    flow = FlowModel((core,), (delta,), core, _base(rng), rise, span, stretch=stretch)
    return FingerLayout(flow, _rolled(rng))


def _left_loop(
    rng: Generator, core: complex, to_delta: complex, outline: FingerOutline
) -> FingerLayout:
    """A loop that opens to the lower left."""
    rise, span, stretch = rng.uniform(0.26, 0.34), rng.uniform(130, 160), rng.uniform(1.25, 1.4)
    flow = FlowModel((core,), (core + to_delta,), core, _base(rng), rise, span, stretch=stretch)
    # A twist turns the core twice as far. Aim it some 55 to 70 degrees below the level.
    twist = math.radians(rng.uniform(235, 250) - singular_points(flow)[0].directions[0]) / 2
    return FingerLayout(replace(flow, twist=twist, hairpin=rng.uniform(0.28, 0.36)), outline)


def _loop_with_delta(rng: Generator) -> FingerLayout:
    core = _place(rng, (-15, 20), (15, 50))
    return _left_loop(rng, core, _place(rng, (75, 110), (-155, -115)), _rolled(rng))


def _loop_without_delta(rng: Generator) -> FingerLayout:
    core = _place(rng, (34, 52), (-15, 15))
    return _left_loop(rng, core, _place(rng, (135, 160), (-185, -155)), _flat(rng))


def _whorl(
    rng: Generator, middle: complex, left: complex, right: complex, outline: FingerOutline
) -> FingerLayout:
    """A round whorl or, as often, one with twin cores. Deltas are given from `middle`."""
    if rng.random() < 0.5:
        half, twist, hairpin = 0j, rng.uniform(-0.05, 0.05), 0.0
    else:
        half = cmath.rect(rng.uniform(28, 38), rng.uniform(1.85, 2.25))
        twist, hairpin = rng.uniform(0.08, 0.2), rng.uniform(0.3, 0.4)
    cores, deltas = (middle + half, middle - half), (middle + left, middle + right)
    rise, span, stretch = rng.uniform(0.2, 0.3), rng.uniform(170, 200), rng.uniform(1.12, 1.3)
    flow = FlowModel(cores, deltas, middle, _base(rng), rise, span, stretch=stretch)
    return FingerLayout(replace(flow, twist=twist, hairpin=hairpin), outline)


def _whorl_with_two_deltas(rng: Generator) -> FingerLayout:
    left, right = _place(rng, (-145, -120), (-150, -120)), _place(rng, (120, 145), (-150, -120))
    return _whorl(rng, _place(rng, (-10, 10), (15, 40)), left, right, _rolled(rng))


def _whorl_with_one_delta(rng: Generator) -> FingerLayout:
    left, right = _place(rng, (-140, -120), (-150, -120)), _place(rng, (160, 180), (-170, -145))
    outline = finger_outline(rng, rng.uniform(160, 175), rng.uniform(220, 235))
    return _whorl(rng, _place(rng, (35, 55), (5, 30)), left, right, outline)


def _whorl_without_delta(rng: Generator) -> FingerLayout:
    left, right = _place(rng, (-195, -175), (-185, -160)), _place(rng, (175, 195), (-185, -160))
    return _whorl(rng, _place(rng, (-8, 8), (-20, 5)), left, right, _flat(rng))


# For each class, its builder and the number of points that must be visible.
_LAYOUTS: dict[Secondary, tuple[Callable[[Generator], FingerLayout], int]] = {
    Secondary.A_1: (_plain_arch, 0),
    Secondary.A_2: (lambda rng: _tented_arch(rng, aside=(21, 24)), 2),
    Secondary.A_3: (lambda rng: _tented_arch(rng, aside=(0, 4)), 2),
    Secondary.CT_1: (_whorl_with_two_deltas, 4),
    Secondary.CT_2: (_whorl_with_one_delta, 3),
    Secondary.CT_3: (_whorl_without_delta, 2),
    Secondary.LL_1: (_loop_with_delta, 2),
    Secondary.LL_2: (_loop_without_delta, 1),
    Secondary.RL_1: (_loop_with_delta, 2),
    Secondary.RL_2: (_loop_without_delta, 1),
}


def finger_outline(rng: Generator, half_width: float, half_height: float) -> FingerOutline:
    """A fingertip about the middle of the image: round above, blunt below. Sizes are px."""
    turn = np.linspace(0, 2 * np.pi, _OUTLINE_CORNERS, endpoint=False)
    across, up = np.cos(turn), np.sin(turn)
    # A superellipse: power 2 is an ellipse, and higher powers are squarer.
    power = np.where(up > 0, rng.uniform(2.2, 2.6), rng.uniform(3.0, 4.0))
    radius = (np.abs(across) ** power + np.abs(up) ** power) ** (-1 / power)
    for lobes in range(3, 9):  # unevenness of up to 3% of the radius, less for the finer lobes
        radius += rng.uniform(0, 0.06) / lobes * np.cos(lobes * turn + rng.uniform(0, 2 * np.pi))
    across, up = radius * across, radius * up
    taper, slant = rng.uniform(0.06, 0.12), rng.uniform(-0.04, 0.04)  # shares of the half width
    x = half_width * (across * (1 - taper * up) + slant * up)
    return np.asarray(np.stack([x, -half_height * up], axis=1) + (SIZE - 1) / 2, np.float32)


def depth_at(outline: FingerOutline, x: float, y: float) -> float:
    """How far a point lies inside the outline, in px; negative outside."""
    return float(cv2.pointPolygonTest(outline, (x, y), measureDist=True))


def depth_map(outline: FingerOutline) -> Plane:
    """How far each pixel lies inside the outline, in px; 0 outside."""
    inside = np.zeros((SIZE, SIZE), np.uint8)
    cv2.fillPoly(inside, [np.rint(outline).astype(np.int32)], (1,))
    return np.asarray(cv2.distanceTransform(inside, cv2.DIST_L2, 5), np.float32)
