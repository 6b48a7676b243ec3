"""A loop's ridge count."""

from collections.abc import Iterable

from fingerclass_gui.domain.fbi import Count, Details
from fingerclass_gui.domain.points import Point
from fingerclass_gui.domain.trace import Figure, Shape
from fingerclass_gui.engine.fbi.counting import doubt_on, ridges_cut
from fingerclass_gui.engine.fbi.points import faint_points, trust
from fingerclass_gui.engine.fbi.rules import COUNTED, TICKED
from fingerclass_gui.engine.fbi.section import section
from fingerclass_gui.engine.measures import Measurement
from fingerclass_gui.engine.scene import Scene
from fingerclass_gui.engine.walk import apply

NO_RIDGE = "No ridge lies between delta and core. A loop needs one, or it is a tented arch."
SURPLUS = "There are more points than a loop has, so check the two that the count joins."


def loop_details(scene: Scene, crossings: Iterable[Point] | None) -> Details:
    """`crossings` are an examiner's, on the unturned image."""
    if not (scene.cores and scene.deltas):
        missing = "core" if scene.deltas else "delta"
        return Details(untold=(f"The ridge count can’t be told: no {missing} is marked.",))
    delta, core = max(scene.deltas, key=trust), max(scene.cores, key=trust)
    if crossings is None:
        cut = section(scene.analysis, scene.place(delta), scene.place(core))
        ticks = scene.shown(ridges_cut(cut, from_ridges=True))
        count, rule = Count(delta.point, core.point, ticks, doubt_on(cut)), COUNTED
        doubts = faint_points((delta, core)) + (SURPLUS,) * (len(scene.marks) > 2)
    else:
        ticks = tuple(map(scene.frame.displayed, crossings))
        count, rule, doubts = Count(delta.point, core.point, ticks), TICKED, ()
    doubts += (count.doubt,) if count.doubt else ()
    line = Shape(Figure.LINE, (count.start, count.end), f"count {len(ticks)}")
    shapes = (line, Shape(Figure.SPOTS, ticks)) if ticks else (line,)
    step = apply(rule, Measurement(len(ticks), shapes))
    return Details(count=count, doubts=doubts + (NO_RIDGE,) * (not ticks), trace=(step,))
