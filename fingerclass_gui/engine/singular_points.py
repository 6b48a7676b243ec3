"""Cores and deltas: the Poincaré singularities that the ridges bear out."""

from fingerclass_gui.domain.points import Kind, Mark
from fingerclass_gui.engine.false_pairs import without_false_pairs
from fingerclass_gui.engine.grid import Flow, Grid, Real, value_at
from fingerclass_gui.engine.poincare import Singularity
from fingerclass_gui.engine.point_fit import describe
from fingerclass_gui.engine.recurve import innermost_recurve

LEAST_DEPTH = {Kind.CORE: 5.0, Kind.DELTA: 4.0}  # cells from the edge; true deltas lie further out
LEAST_STRENGTH = 0.1
RIM = 16.0  # cells from the edge: a flaw here may have left its false partner off the print
RIM_STRENGTH = 0.3  # asked on top of the least at the very edge, and less across the rim
SURPLUS_STRENGTH = 0.5  # a third core or delta is so rare that it must be this strong


def find_marks(
    ridges: Real, flow: Flow, candidates: list[Singularity], depth: Real, grid: Grid
) -> tuple[Mark, ...]:
    """The cores and then the deltas, each from the top down."""
    points = without_false_pairs(flow, candidates, depth)
    marks = []
    for point in points:
        kind = Kind.CORE if point.sign > 0 else Kind.DELTA
        inside = value_at(depth, point.place)
        if inside < LEAST_DEPTH[kind]:
            continue
        others = [other for other in points if other is not point]
        strength, directions = describe(flow, point, others)
        if strength < LEAST_STRENGTH + RIM_STRENGTH * max(0.0, 1 - inside / RIM):
            continue
        place = point.place
        if kind is Kind.CORE and directions:
            place = innermost_recurve(ridges, place, directions[0])
        at = grid.point(place)
        marks.append(Mark(kind, at.x, at.y, directions, round(strength, 3)))
    return tuple(mark for kind in Kind for mark in _strong(marks, kind))


def _strong(marks: list[Mark], kind: Kind) -> list[Mark]:
    ranked = sorted((m for m in marks if m.kind is kind), key=lambda m: -(m.strength or 0))
    surplus = [mark for mark in ranked[2:] if (mark.strength or 0) > SURPLUS_STRENGTH]
    return sorted(ranked[:2] + surplus, key=lambda mark: (mark.y, mark.x))
