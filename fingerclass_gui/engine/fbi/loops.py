"""A loop's ridge count."""

from collections.abc import Iterable
from dataclasses import replace

from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.fbi import Count, Details
from fingerclass_gui.domain.points import Kind, Point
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


def loop_details(scene: Scene, loop: Pattern, crossings: Iterable[Point] | None) -> Details:
    """`crossings` are an examiner's, on the unturned image."""
    best = [max(marks, key=trust) for marks in (scene.cores, scene.deltas) if marks]
    marks = {mark.kind: mark for mark in best}
    marked = {mark.kind: mark.point for mark in best}
    inferred = inferred_points(scene, loop, marks)
    count = _count(scene, marked | inferred)
    # Inferred points with no ridge between them are no loop's.
    if inferred and not (count and count.crossings):
        inferred, count = {}, _count(scene, marked)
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
    line = Shape(Figure.LINE, (count.start, count.end), f"count {len(ticks)}")
    shapes = (line, Shape(Figure.SPOTS, ticks)) if ticks else (line,)
    steps += (apply(rule, Measurement(len(ticks), shapes)),)
    return Details(count=count, doubts=doubts + (NO_RIDGE,) * (not ticks), trace=steps)


def _count(scene: Scene, ends: dict[Kind, Point]) -> Count | None:
    if len(ends) < len(Kind):
        return None
    delta, core = ends[Kind.DELTA], ends[Kind.CORE]
    places = (scene.analysis.grid.place(scene.frame.on_image(end)) for end in (delta, core))
    cut = section(scene.analysis, *places)
    return Count(delta, core, scene.shown(ridges_cut(cut, from_ridges=True)), doubt_on(cut))
