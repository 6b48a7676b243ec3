"""Cores and deltas: the Poincaré singularities that the ridges bear out."""

import cmath
import math

from fingerclass_gui.domain.points import Kind, Mark
from fingerclass_gui.engine.grid import Flow, Grid, Real, value_at
from fingerclass_gui.engine.poincare import Singularity
from fingerclass_gui.engine.point_fit import FIT_SIGMA, NEIGHBOURHOOD, describe, fit, near

# A flaw in the ridges makes a core and a delta together, so false points are removed in pairs.
CLOSEST_PAIR = 2.5  # cells: no ridge fits between points closer than this
PLAIN_SHARE = 0.5  # a pair must fit better than this share of the fit without it ...
PAIR_GAIN = 0.17  # ... by this much
LEAST_DEPTH = {Kind.CORE: 7.0, Kind.DELTA: 4.0}  # cells from the edge; true deltas lie further out
LEAST_STRENGTH = 0.1
SURPLUS_STRENGTH = 0.5  # a third core or delta is so rare that it must be this strong
CORE_DRIFT = 1.0  # cells: smoothing moves a core away from its open end by about this
WHORL_DRIFT = 3.0  # cells: and a whorl's two cores further, since their flows cancel between them
WHORL_SPAN = 20.0  # cells: cores further apart than this drift as single ones do


def find_marks(
    flow: Flow, candidates: list[Singularity], depth: Real, grid: Grid
) -> tuple[Mark, ...]:
    """The cores and then the deltas, each from the top down."""
    points = _without_false_pairs(flow, candidates)
    marks = []
    for point in points:
        kind = Kind.CORE if point.sign > 0 else Kind.DELTA
        if value_at(depth, point.place) < LEAST_DEPTH[kind]:
            continue
        others = [other for other in points if other is not point]
        strength, directions = describe(flow, point, others)
        place = point.place
        if kind is Kind.CORE and directions:
            place += cmath.rect(_drift(point, others), -math.radians(directions[0]))
        at = grid.point(place)
        marks.append(Mark(kind, at.x, at.y, directions, round(strength, 3)))
    return tuple(mark for kind in Kind for mark in _strong(marks, kind))


def _drift(core: Singularity, others: list[Singularity]) -> float:
    gap = min((abs(p.place - core.place) for p in others if p.sign > 0), default=math.inf)
    return min(WHORL_DRIFT, gap / 5) if gap < WHORL_SPAN else CORE_DRIFT


def _without_false_pairs(flow: Flow, candidates: list[Singularity]) -> list[Singularity]:
    pairs = [
        (core, delta)
        for core in candidates
        if core.sign > 0
        for delta in near(core.place, candidates)
        if delta.sign < 0
    ]
    kept = list(candidates)
    for core, delta in sorted(pairs, key=lambda pair: abs(pair[0].place - pair[1].place)):
        if core in kept and delta in kept:
            rest = [point for point in kept if point not in (core, delta)]
            if not _borne_out(flow, core, delta, rest):
                kept = rest
    return kept


def _borne_out(flow: Flow, core: Singularity, delta: Singularity, rest: list[Singularity]) -> bool:
    distance = abs(core.place - delta.place)
    if distance < CLOSEST_PAIR:
        return False
    middle = (core.place + delta.place) / 2
    sigma = max(FIT_SIGMA, 0.6 * min(distance, NEIGHBOURHOOD))
    others = near(middle, rest)
    with_pair = abs(fit(flow, middle, [core, delta, *others], sigma))
    return with_pair - PLAIN_SHARE * abs(fit(flow, middle, others, sigma)) >= PAIR_GAIN


def _strong(marks: list[Mark], kind: Kind) -> list[Mark]:
    ranked = sorted((m for m in marks if m.kind is kind), key=lambda m: -(m.strength or 0))
    strong = [
        mark
        for rank, mark in enumerate(ranked)
        if (mark.strength or 0) > (LEAST_STRENGTH if rank < 2 else SURPLUS_STRENGTH)
    ]
    return sorted(strong, key=lambda mark: (mark.y, mark.x))
