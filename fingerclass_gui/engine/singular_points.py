"""Cores and deltas: the Poincaré singularities that the ridges bear out."""

import math

from fingerclass_gui.domain.points import Kind, Mark
from fingerclass_gui.engine.false_pairs import without_false_pairs
from fingerclass_gui.engine.grid import Flow, Grid, Real, value_at
from fingerclass_gui.engine.poincare import Singularity
from fingerclass_gui.engine.point_fit import describe
from fingerclass_gui.engine.recurve import innermost_recurve

LEAST_DEPTH = {Kind.CORE: 5.0, Kind.DELTA: 4.0}  # cells from the edge; true deltas lie further out
BRINK = 2.5  # cells from the edge: no point this far out is believed
LEAST_STRENGTH = 0.1
RIM = 16.0  # cells from the edge: a flaw here may have left its false partner off the print
RIM_STRENGTH = 0.3  # asked on top of the least at the very edge, and less across the rim
BEHIND = 120.0  # degrees from a loop's open end: its delta never lies further round
SURPLUS_STRENGTH = 0.5  # a third core or delta is so rare that it must be this strong


def find_marks(
    ridges: Real, flow: Flow, candidates: list[Singularity], depth: Real, grid: Grid
) -> tuple[Mark, ...]:
    """The cores and then the deltas, each from the top down."""
    # Ridges that end on a straight edge make cores there, which must not cancel a true delta.
    inner = [c for c in candidates if c.sign < 0 or value_at(depth, c.place) > BRINK]
    points = without_false_pairs(flow, inner, depth)
    marks: list[Mark] = []
    marginal: list[Mark] = []
    for point in points:
        kind = Kind.CORE if point.sign > 0 else Kind.DELTA
        inside = value_at(depth, point.place)
        if inside <= BRINK:
            continue
        others = [other for other in points if other is not point]
        strength, directions = describe(flow, point, others)
        if strength < LEAST_STRENGTH:
            continue
        place = point.place
        if kind is Kind.CORE and directions:
            place = innermost_recurve(ridges, place, directions[0])
        at = grid.point(place)
        asked = LEAST_STRENGTH + RIM_STRENGTH * max(0.0, 1 - inside / RIM)
        sure = inside >= LEAST_DEPTH[kind] and strength >= asked
        (marks if sure else marginal).append(Mark(kind, at.x, at.y, directions, round(strength, 3)))
    kept = [mark for kind in Kind for mark in _strong(marks, kind)]
    kept += _owed(kept, marginal + [mark for mark in marks if mark not in kept])
    return tuple(sorted(kept, key=lambda mark: (mark.kind is Kind.DELTA, mark.y, mark.x)))


def off_axis(core: Mark, other: Mark) -> float:
    """The degrees from a core's open end round to a point: 90 if the core opens in no direction."""
    bearing = math.degrees(math.atan2(core.y - other.y, other.x - core.x))
    return next((abs((bearing - way + 180) % 360 - 180) for way in core.directions), 90.0)


def _owed(marks: list[Mark], marginal: list[Mark]) -> list[Mark]:
    """A finger has as many deltas as cores, so the best doubtful point may make up for one."""
    kinds = [mark.kind for mark in marks]
    lacking = [mark for mark in marginal if 2 * kinds.count(mark.kind) < len(kinds)]
    if len(marks) == 1 and marks[0].kind is Kind.CORE:
        lacking = [mark for mark in lacking if off_axis(marks[0], mark) < BEHIND]
    return sorted(lacking, key=lambda mark: mark.strength or 0)[-1:]


def _strong(marks: list[Mark], kind: Kind) -> list[Mark]:
    ranked = sorted((m for m in marks if m.kind is kind), key=lambda m: -(m.strength or 0))
    surplus = [mark for mark in ranked[2:] if (mark.strength or 0) > SURPLUS_STRENGTH]
    return ranked[:2] + surplus
