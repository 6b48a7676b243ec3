"""Where each class has its cores and deltas, and how much of the finger touched.

Lengths are px at 500 ppi, and angles radians. Places are as in `field`: complex, from the middle of
the image, imaginary axis up. The ranges were set by eye against rolled and flat prints, then
narrowed to keep well clear of the published rules' thresholds (Δx of 15 and 30 px).
"""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from numpy.random import Generator

from fingerclass_gui.domain.classes import Primary, Secondary
from fingerclass_gui.domain.points import Mark
from fingerclass_gui.training.canvas import SIZE
from fingerclass_gui.training.field import Flow, marks
from fingerclass_gui.training.outline import Outline, depth_at, finger_outline

_INSIDE = 52.0  # px: nearly six ridges round a visible point, enough for a detector to see it
_OUTSIDE = 28.0  # px: three ridges, so that a hidden delta's centre leaves no trace


@dataclass(frozen=True)
class Layout:
    """A finger's flow, and the part of it that left a print."""

    flow: Flow
    outline: Outline

    @property
    def visible(self) -> tuple[Mark, ...]:
        return tuple(m for m in marks(self.flow) if depth_at(self.outline, m.x, m.y) > 0)


def draw_layout(secondary: Secondary, rng: Generator) -> Layout:
    """A random layout whose visible points give `secondary`, none of them near the edge."""
    build, points = _RECIPES[secondary]
    while True:  # the ranges are such that most draws pass
        layout = build(rng)
        depths = [depth_at(layout.outline, m.x, m.y) for m in marks(layout.flow)]
        clear = all(depth >= _INSIDE or depth <= -_OUTSIDE for depth in depths)
        if clear and sum(depth > 0 for depth in depths) == points:
            break
    either_hand = secondary.primary in (Primary.A, Primary.CT)
    if secondary.primary is Primary.RL or (either_hand and rng.random() < 0.5):
        return _mirrored(layout)
    return layout


def _mirrored(layout: Layout) -> Layout:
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
    return Layout(flow, outline)


def _place(rng: Generator, x: tuple[float, float], y: tuple[float, float]) -> complex:
    return complex(rng.uniform(*x), rng.uniform(*y))


def _rolled(rng: Generator) -> Outline:
    return finger_outline(rng, rng.uniform(200, 218), rng.uniform(226, 238))


def _flat(rng: Generator) -> Outline:
    return finger_outline(rng, rng.uniform(146, 162), rng.uniform(212, 232))


def _base(rng: Generator) -> float:
    return rng.uniform(-255, -235)


def _plain_arch(rng: Generator) -> Layout:
    summit = _place(rng, (-20, 20), (-25, 15))
    rise, span, lean = rng.uniform(0.62, 0.76), rng.uniform(85, 110), rng.uniform(-0.1, 0.1)
    return Layout(Flow((), (), summit, _base(rng), rise, span, lean), _rolled(rng))


def _tented_arch(rng: Generator, aside: tuple[float, float]) -> Layout:
    core = _place(rng, (-20, 10), (-10, 25))
    delta = core + _place(rng, aside, (-100, -72))
    rise, span, stretch = rng.uniform(0.36, 0.44), rng.uniform(110, 140), rng.uniform(1.3, 1.5)
    flow = Flow((core,), (delta,), core, _base(rng), rise, span, stretch=stretch)
    return Layout(flow, _rolled(rng))


def _left_loop(rng: Generator, core: complex, to_delta: complex, outline: Outline) -> Layout:
    """A loop that opens to the lower left."""
    rise, span, stretch = rng.uniform(0.26, 0.34), rng.uniform(130, 160), rng.uniform(1.25, 1.4)
    flow = Flow((core,), (core + to_delta,), core, _base(rng), rise, span, stretch=stretch)
    # A twist turns the core twice as far. Aim it some 55 to 70 degrees below the level.
    twist = math.radians(rng.uniform(235, 250) - marks(flow)[0].directions[0]) / 2
    return Layout(replace(flow, twist=twist, hairpin=rng.uniform(0.28, 0.36)), outline)


def _loop_with_delta(rng: Generator) -> Layout:
    core = _place(rng, (-15, 20), (15, 50))
    return _left_loop(rng, core, _place(rng, (75, 110), (-155, -115)), _rolled(rng))


def _loop_without_delta(rng: Generator) -> Layout:
    core = _place(rng, (34, 52), (-15, 15))
    return _left_loop(rng, core, _place(rng, (135, 160), (-185, -155)), _flat(rng))


def _whorl(
    rng: Generator, middle: complex, left: complex, right: complex, outline: Outline
) -> Layout:
    """A round whorl or, as often, one with twin cores. Deltas are given from `middle`."""
    if rng.random() < 0.5:
        half, twist, hairpin = 0j, rng.uniform(-0.05, 0.05), 0.0
    else:
        half = cmath.rect(rng.uniform(28, 38), rng.uniform(1.85, 2.25))
        twist, hairpin = rng.uniform(0.08, 0.2), rng.uniform(0.3, 0.4)
    cores, deltas = (middle + half, middle - half), (middle + left, middle + right)
    rise, span, stretch = rng.uniform(0.2, 0.3), rng.uniform(170, 200), rng.uniform(1.12, 1.3)
    flow = Flow(cores, deltas, middle, _base(rng), rise, span, stretch=stretch)
    return Layout(replace(flow, twist=twist, hairpin=hairpin), outline)


def _whorl_with_two_deltas(rng: Generator) -> Layout:
    left, right = _place(rng, (-145, -120), (-150, -120)), _place(rng, (120, 145), (-150, -120))
    return _whorl(rng, _place(rng, (-10, 10), (15, 40)), left, right, _rolled(rng))


def _whorl_with_one_delta(rng: Generator) -> Layout:
    left, right = _place(rng, (-140, -120), (-150, -120)), _place(rng, (160, 180), (-170, -145))
    outline = finger_outline(rng, rng.uniform(160, 175), rng.uniform(220, 235))
    return _whorl(rng, _place(rng, (35, 55), (5, 30)), left, right, outline)


def _whorl_without_delta(rng: Generator) -> Layout:
    left, right = _place(rng, (-195, -175), (-185, -160)), _place(rng, (175, 195), (-185, -160))
    return _whorl(rng, _place(rng, (-8, 8), (-20, 5)), left, right, _flat(rng))


# For each class, its builder and the number of points that must be visible.
_RECIPES: dict[Secondary, tuple[Callable[[Generator], Layout], int]] = {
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
