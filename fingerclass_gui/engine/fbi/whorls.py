"""A whorl's kind and its tracing."""

import cmath
import math

from fingerclass_gui.domain.fbi import Details, Subclass, Tracing
from fingerclass_gui.domain.rules import Branch, Rule
from fingerclass_gui.domain.trace import Figure, Shape
from fingerclass_gui.engine.fbi.counting import count_between
from fingerclass_gui.engine.flow_lines import flow_line
from fingerclass_gui.engine.measures import Measurement
from fingerclass_gui.engine.scene import Scene
from fingerclass_gui.engine.walk import apply

_APART = (Branch("≥", 3.0, None), Branch("<", 3.0, None))
LOOPS = Rule("loops", "Are there two separate loops?", "core to core", "mm", None, _APART)
_SIDES = (Branch("≥", 3, None), Branch("≤", -3, None), Branch("<", 3, None))
TRACING = Rule("tracing", "Where does the traced ridge pass?", "ridges inside", "", None, _SIDES)


def whorl_details(scene: Scene) -> Details:
    if len(scene.deltas) < 2:
        return Details(
            untold=("The kind of whorl and its tracing can't be told without two deltas.",)
        )
    analysis, frame = scene.analysis, scene.frame
    left, *_, right = sorted(scene.deltas, key=lambda mark: mark.x)
    cores = tuple(core.point for core in scene.cores[:2])
    gap = math.dist((cores[0].x, cores[0].y), (cores[-1].x, cores[-1].y)) if cores else 0.0
    spots = (Shape(Figure.SPOTS, cores),)
    loops = apply(LOOPS, Measurement(round(gap * analysis.print.mm_per_pixel, 2), spots))
    arm = max(left.directions or (0.0,), key=lambda angle: math.cos(math.radians(angle + 30)))
    heading = cmath.rect(1, -math.radians(arm - frame.turn))
    line = flow_line(analysis.field, analysis.foreground.depth, scene.place(left), heading, 30)
    path = [frame.displayed(analysis.grid.point(place)) for place in line]
    last = min(
        range(1, len(path)), key=lambda i: math.hypot(path[i].x - right.x, path[i].y - right.y)
    )
    followed = tuple(path[: last + 1])
    ridges = len(count_between(analysis, *map(frame.on_image, (path[last], right.point))).crossings)
    inside = ridges if path[last].y < right.y else -ridges
    traced = apply(TRACING, Measurement(inside, (Shape(Figure.PATH, followed),)))
    return Details(
        (Subclass.DOUBLE_LOOP, Subclass.PLAIN_WHORL)[loops.branch],
        (Tracing.INNER, Tracing.OUTER, Tracing.MEETING)[traced.branch],
        followed=followed,
        trace=(loops, traced),
    )
