"""A loop's ridge count."""

from collections.abc import Iterable

from fingerclass_gui.domain.fbi import Count, Details
from fingerclass_gui.domain.points import Point
from fingerclass_gui.domain.rules import Branch, Rule
from fingerclass_gui.domain.trace import Figure, Shape
from fingerclass_gui.engine.fbi.counting import count_between
from fingerclass_gui.engine.measures import Measurement
from fingerclass_gui.engine.scene import Scene
from fingerclass_gui.engine.walk import apply

_ANY = (Branch("≥", 1, None), Branch("<", 1, None))
COUNTED = Rule(
    "ridge_count", "How many ridges lie between delta and core?", "ridges", "", None, _ANY
)
BY_HAND = Rule("ridge_count", "How many ridges did the examiner tick?", "ridges", "", None, _ANY)


def loop_details(scene: Scene, crossings: Iterable[Point] | None) -> Details:
    if not (scene.cores and scene.deltas):
        missing = "core" if scene.deltas else "delta"
        return Details(untold=(f"The ridge count can't be told: no {missing} was found.",))
    frame, delta, core = scene.frame, scene.deltas[0].point, scene.cores[0].point
    rule = COUNTED if crossings is None else BY_HAND
    if crossings is None:
        crossings = count_between(scene.analysis, *map(frame.on_image, (delta, core))).crossings
    count = Count(delta, core, tuple(map(frame.displayed, crossings)))
    shapes = Shape(Figure.LINE, (delta, core)), Shape(Figure.SPOTS, count.crossings)
    return Details(count=count, trace=(apply(rule, Measurement(len(count.crossings), shapes)),))
