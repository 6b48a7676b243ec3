"""REWRITE THIS DOCSTRING.

The questions behind the FBI's details. docs/fbi-rules.md explains them.

A whorl's kind and its tracing, which both stand on its two deltas.

A pocket of one or two ridges, whose second core and delta the smoothed field rubs out.

The kind of a whorl, asked in the FBI's order: accidental, double loop, then the other two.

Tracing a whorl: following the ridge from the left delta until it is level with the right.
"""

import cmath
import math
from dataclasses import replace
from itertools import islice, product

import numpy as np

from fingerclass_gui.domain.fbi import Details, Subclass, Tracing
from fingerclass_gui.domain.points import Kind, Mark
from fingerclass_gui.domain.rules import Branch, Rule, ShapeKind, Step, TraceShape
from fingerclass_gui.engine.analysis import Analysis
from fingerclass_gui.engine.fbi.ridge_count import (
    PERIOD,
    clear_at,
    ink_at,
    ridges_cut,
    section_between,
    section_doubt,
)
from fingerclass_gui.engine.points.detection import RECURVE_AFTER, off_axis
from fingerclass_gui.engine.points.flow_lines import follow_ridges
from fingerclass_gui.engine.points.poincare import (
    poincare_index,
    singularities,
    strength_and_directions,
)
from fingerclass_gui.engine.ridges.grid import CELL, CELL_MM
from fingerclass_gui.engine.rules.doubts import faint_point_doubts
from fingerclass_gui.engine.rules.flow import LOOP_RIDGES
from fingerclass_gui.engine.rules.landmarks import Landmarks
from fingerclass_gui.engine.rules.walk import (
    Measurement,
    apply_rule,
    count_of,
    ridges_between,
    threshold_rule,
)

SEPARATE_RIDGES = 2.5  # each loop has its own recurve; an S or a spiral's end shares one
INNER_RIDGES = 1.0  # one recurve that the line from delta to delta cuts
TRACING_RIDGES = 3
DELTAS = threshold_rule(
    "whorl_deltas", "Are both deltas on the print?", "deltas", 2, "both are", "it can’t be told"
)
POCKET = threshold_rule(
    "pocket",
    "Does a closer look find a pocket, with its own delta, at the core?",
    "deltas",
    1,
    "a second delta",
    "no second delta",
)
FORMATIONS = threshold_rule(
    "formations",
    "Are there more cores or deltas than one whorl has?",
    "points of a kind",
    3,
    "accidental: two patterns",
    "two at most",
)
TENT = threshold_rule(
    "tent",
    "How many ridges pass between a core and the delta that it opens towards?",
    "ridges",
    LOOP_RIDGES,
    "a loop",
    "accidental: a loop over a tented arch",
)
TWO_LOOPS = threshold_rule(
    "loops",
    "How many ridges part the two cores?",
    "ridges",
    SEPARATE_RIDGES,
    "double loop: each has its own shoulders",
    "one centre",
)
RECURVES = threshold_rule(
    "recurves",
    "How many inner recurves does the line from delta to delta cut?",
    "recurves",
    INNER_RIDGES,
    "plain whorl: the line cuts a recurve",
    "central pocket: the line cuts none",
)
TRACING = Rule(
    "tracing",
    "By how many ridges does the ridge from the left delta pass inside the right one?",
    "ridges inside",
    "",
    None,
    (
        Branch("≥", TRACING_RIDGES, None, "inner: three or more inside"),
        Branch("≤", -TRACING_RIDGES, None, "outer: three or more outside"),
        Branch("<", TRACING_RIDGES, None, "meeting: fewer than three either way"),
    ),
)

NARROW = 0.5  # ridges: two impressions of one finger often differ by this much
MAX_DELTA_GAP_MM = 16.0  # from a delta to the nearest core: 99 in 100 whorls have under 14.5

UNTOLD = "The kind of whorl and its tracing can’t be told: {} marked."
LEAVES = "The tracing can’t be told: the ridge from the left delta leaves the print."
IN_A_POCKET = "The second delta lies in a very small pocket, so check that it is one."
STRAY = "A delta far from every core is taken to be another finger’s, and left out."
FEW_CORES = "Fewer than two cores are marked, so a double loop can’t be ruled out."
BORDERLINE = "The kind of whorl is within half a ridge of another."
NEARLY = "The tracing is within one ridge of another."
UNCLEAR_TRACING = "The ridges are unclear where the tracing is counted."

POCKET_REACH = 9  # cells from the core: four ridges

OPEN_END = 45.0  # degrees from a core's direction, within which it opens towards a delta
# Circles have no recurve to stop at, so their cores are placed past the centre, facing outwards.
BACK_TO_BACK = 150.0  # degrees from each core's open end to the other
ONE_CENTRE = 2 * RECURVE_AFTER  # px
GRAZING = math.sin(math.radians(12))  # a line this near to the ridges' way is at their turn
THROUGH_CORE = 1.5 * PERIOD / CELL  # cells: ridges turn too sharply here for the field to show it
SPINE_PLACES = 12  # from core to core: closer together than that, in the longest oval

SAG = math.radians(30)  # a delta's lower arm leaves about this far below the line to the other
MAX_STEPS = 200  # 60 mm: further than round any pattern area
ASIDE = np.arange(-36, 37)  # px outwards from the flow line: four ridges either way
SWAY = 2  # px a step: a crest further aside than this is another ridge's
DROP = 11  # px: the next ridge outwards lies within this
MIN_INK = 0.1  # of a crest


def whorl_details(scene: Landmarks) -> Details:
    deltas, steps = _own_deltas(scene), []
    strays = (STRAY,) * (deltas != scene.deltas)
    # A closer look must not bring back a point that an examiner deleted.
    if len(scene.cores) == len(deltas) == 1 and not any(map(scene.lacks, Kind)):
        inner = (delta,) if (delta := _pocket_delta(scene)) else ()
        steps.append(apply_rule(POCKET, count_of(inner)))
        deltas += inner
    steps.append(apply_rule(DELTAS, count_of(deltas)))
    if len(deltas) < 2:
        why = "only one delta is" if deltas else "no delta is"
        return Details(untold=(UNTOLD.format(why),), trace=tuple(steps))
    subclass, asked = _subclass_of(scene, deltas)
    doubts = strays + faint_point_doubts(scene.marks) + (BORDERLINE,) * any(map(_is_narrow, asked))
    if len(deltas) > len(scene.deltas):
        doubts += (IN_A_POCKET,)
    elif len(scene.cores) < 2:
        doubts += (FEW_CORES,)
    left, *_, right = sorted(deltas, key=lambda mark: mark.x)
    traced = _traced(scene, left, right)
    trace = (*steps, *asked, *traced.trace)
    return replace(traced, subclass=subclass, doubts=doubts + traced.doubts, trace=trace)


def _own_deltas(scene: Landmarks) -> tuple[Mark, ...]:
    """Less any surplus one that was detected on the next finger, as where a card's prints touch."""

    def own(delta: Mark) -> bool:
        gaps = (abs(scene.place(delta) - scene.place(core)) for core in scene.cores)
        return delta.strength is None or min(gaps, default=0) * CELL_MM <= MAX_DELTA_GAP_MM

    kept = tuple(filter(own, scene.deltas))
    return kept if len(kept) >= 2 else scene.deltas


def _traced(scene: Landmarks, left: Mark, right: Mark) -> Details:
    if (ridge := _traced_ridge(scene, left, right)) is None:
        return Details(untold=(LEAVES,))
    end, goal = ridge[-1], scene.place(right)
    cut = section_between(scene.analysis, end, goal)
    ticks, followed = scene.shown(ridges_cut(cut, from_ridges=True)), scene.shown(ridge)
    # The pattern lies to the left of the way that the ridge runs, so a delta on its right is out.
    inside = ((goal - end) * (end - ridge[max(-4, -len(ridge))]).conjugate()).imag > 0
    shapes = (
        TraceShape(ShapeKind.PATH, followed),
        TraceShape(ShapeKind.LINE, (followed[-1], right.point), f"{len(ticks)} between"),
        *(TraceShape(ShapeKind.SPOTS, ticks),) * bool(ticks),
    )
    step = apply_rule(TRACING, Measurement(len(ticks) if inside else -len(ticks), shapes))
    doubts = (NEARLY,) * (len(ticks) in (TRACING_RIDGES - 1, TRACING_RIDGES))
    return Details(
        tracing=(Tracing.INNER, Tracing.OUTER, Tracing.MEETING)[step.branch],
        followed=followed,
        doubts=doubts + (UNCLEAR_TRACING,) * bool(section_doubt(cut)),
        trace=(step,),
    )


def _is_narrow(step: Step) -> bool:
    return step.margin is not None and step.margin < NARROW


def _pocket_delta(scene: Landmarks) -> Mark | None:
    """The delta, as displayed, if each cell's own flow shows it and two cores at the one core."""
    analysis, centre = scene.analysis, scene.place(scene.in_flow(scene.cores[0]))
    left, top = (max(0, round(at) - POCKET_REACH) for at in (centre.real, centre.imag))
    window = np.s_[top : top + 2 * POCKET_REACH + 1, left : left + 2 * POCKET_REACH + 1]
    flow = analysis.flow[window]
    found = singularities(flow, poincare_index(flow, analysis.foreground.mask[window]))
    corner, known = complex(left, top), scene.place(scene.deltas[0])
    near = [one._replace(place=one.place + corner) for one in found]
    near = [
        one for one in near if abs(one.place - centre) < min(POCKET_REACH, abs(one.place - known))
    ]
    if sorted(one.sign for one in near) != [-1, 1, 1]:
        return None
    delta, *cores = sorted(near, key=lambda one: one.sign)
    strength, directions = strength_and_directions(analysis.flow, delta, cores)
    at = analysis.grid.point(delta.place)
    return scene.frame.displayed_mark(Mark(Kind.DELTA, at.x, at.y, directions, strength))


def _subclass_of(scene: Landmarks, deltas: tuple[Mark, ...]) -> tuple[Subclass, tuple[Step, ...]]:
    """For two deltas or more, as displayed."""
    cores = tuple(replace(one, directions=scene.in_flow(one).directions) for one in scene.cores)
    spots = TraceShape(ShapeKind.SPOTS, tuple(mark.point for mark in cores + deltas))
    steps = [apply_rule(FORMATIONS, Measurement(max(len(cores), len(deltas)), (spots,)))]
    if steps[-1].branch == 0:
        return Subclass.ACCIDENTAL, tuple(steps)
    if len(cores) == 2:
        steps.append(apply_rule(TWO_LOOPS, _parting(scene, *cores)))
        if steps[-1].branch == 0:
            facing = [pair for pair in product(cores, deltas) if off_axis(*pair) < OPEN_END]
            if gaps := [ridges_between(scene, *pair) for pair in facing]:
                steps.append(apply_rule(TENT, min(gaps, key=lambda gap: gap.value)))
            tented = gaps and steps[-1].branch == 1
            return Subclass.ACCIDENTAL if tented else Subclass.DOUBLE_LOOP, tuple(steps)
    steps.append(apply_rule(RECURVES, _recurves(scene, *deltas)))
    return (Subclass.PLAIN_WHORL, Subclass.CENTRAL_POCKET)[steps[-1].branch], tuple(steps)


def _parting(scene: Landmarks, a: Mark, b: Mark) -> Measurement:
    """How far apart two cores are across the ridges, in ridges of the usual width.

    A ridge that the line cuts and cuts back again, as in a bent oval, does not part them.
    """
    cut = section_between(scene.analysis, scene.place(a), scene.place(b))
    across = abs(float(np.sin(np.unwrap(np.angle(cut.slant), period=np.pi)).sum()))
    back_to_back = min(off_axis(a, b), off_axis(b, a)) > BACK_TO_BACK
    ridges = 0.0 if back_to_back and len(cut.places) <= ONE_CENTRE else round(across / PERIOD, 1)
    return Measurement(
        ridges, (TraceShape(ShapeKind.LINE, (a.point, b.point), f"{ridges} ridges"),)
    )


def _recurves(scene: Landmarks, a: Mark, b: Mark) -> Measurement:
    """The ridges that the line cuts twice: on its way into the pattern, and on its way out.

    It is deepest where it grazes a ridge, or passes a core or between two. Past a pocket it only
    ever goes out.
    """
    cut = section_between(scene.analysis, scene.place(a), scene.place(b))
    turns = np.abs(cut.slant.imag) < GRAZING
    if cores := [scene.place(core) for core in scene.cores]:
        spine = np.linspace(cores[0], cores[-1], SPINE_PLACES)
        distances = np.abs(cut.places[:, None] - spine).min(axis=1)
        turns[distances.argmin()] |= distances.min() < THROUGH_CORE
    depths = np.minimum(cut.across, cut.across[-1] - cut.across) * turns
    ridges = round(float(depths.max()) / PERIOD, 1)
    return Measurement(
        ridges, (TraceShape(ShapeKind.LINE, (a.point, b.point), f"{ridges} recurves"),)
    )


def _traced_ridge(scene: Landmarks, left: Mark, right: Mark) -> list[complex] | None:
    """The ridge as places on the grid, or None if it leaves the print too soon."""
    analysis, start, goal = scene.analysis, scene.place(left), scene.place(right)
    if start == goal:
        return None
    wanted = (goal - start) / abs(goal - start) * cmath.rect(1, SAG)
    arms = (cmath.rect(1, -math.radians(way - scene.frame.turn)) for way in left.directions)
    arm = max(arms, key=lambda arm: (arm / wanted).real, default=wanted)
    places = follow_ridges(analysis.field, analysis.foreground.depth, start, arm)
    line = [next(places), next(places)]
    for place in islice(places, MAX_STEPS):
        if abs(place - goal) > abs(line[-1] - goal):
            return _on_the_ridges(analysis, line)
        line.append(place)
    return None


def _on_the_ridges(analysis: Analysis, line: list[complex]) -> list[complex]:
    """A flow line moved on to a crest. Where the crest ends it drops to the next one outwards."""
    places = np.array(line, np.complex64)
    ways = np.gradient(places)
    ways /= np.abs(ways) + 1e-9
    beside = places[:, None] + (1j / CELL * ways[:, None] * ASIDE).astype(np.complex64)
    ink = ink_at(analysis, beside, ways[:, None])
    crests = np.zeros(ink.shape, bool)
    crests[:, 1:-1] = ink[:, 1:-1] > np.maximum(np.maximum(ink[:, :-2], ink[:, 2:]), MIN_INK)
    at, columns, lost = len(ASIDE) // 2, [], True
    for row, clear in zip(crests.tolist(), clear_at(analysis, places).tolist(), strict=True):
        # One step without a crest is a nick in the ridge, and a smudge shows no ending at all.
        reach = DROP if lost else SWAY
        onward = range(max(0, at - SWAY), min(len(row), at + reach + 1))
        crest = next((column for column in onward if row[column]), None)
        if clear and crest is not None:
            at = crest
        lost = clear and crest is None
        columns.append(at)
    return [line[0], *beside[np.arange(len(line)), columns][1:].tolist()]
