"""A loop's ridge count."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.fbi import Count, Details
from fingerclass_gui.domain.points import SAME_PLACE, Kind, Mark, Point
from fingerclass_gui.domain.trace import Figure, Shape, Step
from fingerclass_gui.engine.fbi.counting import doubt_on, ridges_cut
from fingerclass_gui.engine.fbi.points import faint_points, trust
from fingerclass_gui.engine.fbi.rules import COUNTED, SECOND_LOOK, TICKED
from fingerclass_gui.engine.fbi.second_look import inferred_points
from fingerclass_gui.engine.fbi.section import section
from fingerclass_gui.engine.measures import Measurement
from fingerclass_gui.engine.scene import Scene
from fingerclass_gui.engine.walk import apply

NO_RIDGE = "No ridge lies between delta and core. A loop needs one, or it is a tented arch."
SURPLUS = "There are more points than a loop has, so check the two that the count joins."
INFERRED = {
    (Kind.CORE,): "The count’s core is inferred from the ridges round it. Mark it if you see it.",
    (Kind.DELTA,): "The count’s delta is inferred from the ridges round it. Mark it if you see it.",
    tuple(Kind): "The count’s core and delta are inferred from the ridges. Mark any that you see.",
}
_Line = tuple[Count | None, dict[Kind, Point]]  # with those of its ends that are inferred


def loop_details(
    scene: Scene, loop: Pattern, crossings: Iterable[Point] | None, line: Sequence[Point]
) -> Details:
    """`crossings` and their `line` are an examiner's, on the unturned image."""
    best = [max(marks, key=trust) for marks in (scene.cores, scene.deltas) if marks]
    ticked = crossings is not None and line
    count, inferred = _kept_line(scene, line) if ticked else _found_line(scene, loop, best)
    if count is None:
        missing = "core" if scene.deltas else "delta"
        return Details(untold=(f"The ridge count can’t be told: no {missing} is marked.",))
    if crossings is None:
        rule, doubts = COUNTED, faint_points(mark for mark in best if mark.kind not in inferred)
        doubts += (SURPLUS,) * (len(scene.marks) > len(best))
    else:
        count = Count(count.start, count.end, tuple(map(scene.frame.displayed, crossings)))
        rule, doubts = TICKED, ()
    steps: tuple[Step, ...] = ()
    if inferred:
        doubt = " ".join(filter(None, (INFERRED[tuple(inferred)], count.doubt)))
        count = replace(count, doubt=doubt, inferred=tuple(inferred))
        spots = (Shape(Figure.SPOTS, (at,), f"inferred {kind}") for kind, at in inferred.items())
        steps = (apply(SECOND_LOOK, Measurement(len(inferred), tuple(spots))),)
    doubts += (count.doubt,) if count.doubt else ()
    ticks = count.crossings
    drawn = Shape(Figure.LINE, (count.start, count.end), f"count {len(ticks)}")
    shapes = (drawn, Shape(Figure.SPOTS, ticks)) if ticks else (drawn,)
    steps += (apply(rule, Measurement(len(ticks), shapes)),)
    return Details(count=count, doubts=doubts + (NO_RIDGE,) * (not ticks), trace=steps)


def _found_line(scene: Scene, loop: Pattern, best: list[Mark]) -> _Line:
    marked = {mark.kind: mark.point for mark in best}
    inferred = inferred_points(scene, loop, {mark.kind: mark for mark in best})
    count = _count(scene, marked | inferred)
    # Inferred points with no ridge between them are no loop's.
    if inferred and not (count and count.crossings):
        return _count(scene, marked), {}
    return count, inferred


def _kept_line(scene: Scene, line: Sequence[Point]) -> _Line:
    """An end that was inferred is not inferred again, since it would move under the ticks."""
    delta, core = map(scene.frame.displayed, line)
    ends = {Kind.CORE: core, Kind.DELTA: delta}
    marked = {
        mark.kind
        for mark in scene.marks
        if math.hypot(mark.x - ends[mark.kind].x, mark.y - ends[mark.kind].y) < SAME_PLACE
    }
    return Count(delta, core, ()), {kind: at for kind, at in ends.items() if kind not in marked}


def _count(scene: Scene, ends: dict[Kind, Point]) -> Count | None:
    if len(ends) < len(Kind):
        return None
    delta, core = ends[Kind.DELTA], ends[Kind.CORE]
    places = (scene.analysis.grid.place(scene.frame.on_image(end)) for end in (delta, core))
    cut = section(scene.analysis, *places)
    return Count(delta, core, scene.shown(ridges_cut(cut, from_ridges=True)), doubt_on(cut))
