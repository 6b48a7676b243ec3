"""The quantities that only the `flow` rules ask for. A signed one is positive to the right."""

from collections.abc import Callable

from fingerclass_gui.domain.points import Mark, Point
from fingerclass_gui.domain.trace import Figure, Shape
from fingerclass_gui.engine.axis import turn_between
from fingerclass_gui.engine.flow_lines import ridges_crossed
from fingerclass_gui.engine.grid import CELL_MM
from fingerclass_gui.engine.measures import Measurement
from fingerclass_gui.engine.scene import Scene

GUIDE_CELLS = 15.0  # the length of a line that only shows a direction


def _kink(scene: Scene) -> Measurement:
    tent = scene.analysis.tent
    spot = Shape(Figure.SPOTS, (scene.frame.displayed(tent.point),), f"kink {tent.kink:.0f}°/mm")
    return Measurement(round(tent.kink, 2), (spot,))


def _curl(scene: Scene) -> Measurement:
    return Measurement(round(scene.axis.curl, 1), (_axis(scene),))


def _course(scene: Scene) -> Measurement:
    """The heading, from straight down, that the axis would have if it swung as far again.

    The exit alone is the surer sign on an upright print, and the swing alone ignores any tilt.
    """
    axis = scene.axis
    exit_, at_end = _turn(scene, axis.stem[-1], scene.down, axis.ending, "exit")
    swing, at_core = _turn(scene, axis.stem[0], axis.opening, axis.ending, "swing")
    return Measurement(round(exit_ + swing, 1) + 0.0, (_axis(scene), *at_core, *at_end))


def _turn(
    scene: Scene, apex: complex, first: complex, second: complex, name: str
) -> tuple[float, tuple[Shape, ...]]:
    """The angle anticlockwise from one heading on the grid to another, and its drawing."""
    angle = round(turn_between(first, second), 1) + 0.0
    arms = (apex + GUIDE_CELLS * arm / abs(arm) for arm in (first, second))
    return angle, _angle(scene.shown((apex, *arms)), angle, name)


def between(scene: Scene, core: Mark, delta: Mark) -> Measurement:
    ridges = round(ridges_crossed(scene.analysis.field, scene.place(core), scene.place(delta)), 1)
    return Measurement(ridges, (Shape(Figure.LINE, (core.point, delta.point), f"{ridges} ridges"),))


def _side(scene: Scene) -> Measurement:
    delta = scene.place(scene.deltas[0])
    foot, on_the_right = scene.axis.beside(delta)
    gap = round(abs(delta - foot) * CELL_MM, 3)
    guide = Shape(Figure.GUIDE, scene.shown((foot, delta)))
    return Measurement(gap if on_the_right else -gap, (_axis(scene), guide))


def _bearing(scene: Scene) -> Measurement:
    """The angle at the core from straight down to the delta, either way round."""
    core, delta = scene.place(scene.cores[0]), scene.place(scene.deltas[0])
    angle, drawing = _turn(scene, core, scene.down, delta - core, "bearing")
    return Measurement(abs(angle), drawing)


def _angle(corner: tuple[Point, ...], sweep: float, name: str) -> tuple[Shape, ...]:
    """The angle at the first point, which sweeps anticlockwise from the second to the third."""
    apex, straight, aside = corner
    arms = (straight, aside) if sweep >= 0 else (aside, straight)
    return (
        Shape(Figure.GUIDE, (apex, straight)),
        Shape(Figure.GUIDE, (apex, aside)),
        Shape(Figure.ANGLE, (apex, *arms), f"{name} {abs(sweep):.0f}°"),
    )


def _axis(scene: Scene) -> Shape:
    return Shape(Figure.PATH, scene.shown(scene.axis.line))


FLOW_MEASURES: dict[str, Callable[[Scene], Measurement]] = {
    "kink": _kink,
    "curl": _curl,
    "course": _course,
    "between": lambda scene: between(scene, scene.cores[0], scene.deltas[0]),
    "side": _side,
    "bearing": _bearing,
}
