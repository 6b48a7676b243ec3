"""The quantity that each rule asks for, with the geometry it was taken from."""

import math
from collections.abc import Callable
from typing import NamedTuple

from fingerclass_gui.domain.points import Mark, Point
from fingerclass_gui.domain.trace import Figure, Shape
from fingerclass_gui.engine.scene import Scene


class Measurement(NamedTuple):
    """A value in its rule's unit. A count is an int."""

    value: float
    geometry: tuple[Shape, ...] = ()


def _ridge_area(scene: Scene) -> Measurement:
    outline = tuple(map(scene.frame.displayed, scene.analysis.outline))
    geometry = (Shape(Figure.OUTLINE, outline),) if outline else ()
    return Measurement(round(scene.analysis.foreground.clear_mm2, 1), geometry)


def _shorter_side(scene: Scene) -> Measurement:
    print_ = scene.analysis.print
    right, bottom = print_.width - 1, print_.height - 1
    corners = (Point(x, y) for x, y in ((0, 0), (right, 0), (right, bottom), (0, bottom)))
    edge = Shape(Figure.OUTLINE, tuple(map(scene.frame.displayed, corners)))
    return Measurement(round(min(print_.width, print_.height) * print_.mm_per_pixel, 2), (edge,))


def counted(marks: tuple[Mark, ...]) -> Measurement:
    spots = Shape(Figure.SPOTS, tuple(mark.point for mark in marks))
    return Measurement(len(marks), (spots,) if marks else ())


def _at_summit(scene: Scene, value: float) -> Measurement:
    summit = scene.frame.displayed(scene.analysis.summit.point)
    return Measurement(round(value, 2), (Shape(Figure.SPOTS, (summit,), "sharpest bend"),))


def _theta(scene: Scene) -> Measurement:
    core, foot = scene.cores[0].point, scene.pedestrian
    assert foot is not None  # a scene with no foreground is refused before this is asked
    theta = _exact(math.degrees(math.atan2(foot.y - core.y, core.x - foot.x))) % 180
    level = Point(foot.x + math.dist((core.x, core.y), (foot.x, foot.y)) / 3, foot.y)
    return Measurement(
        theta,
        (
            Shape(Figure.LINE, (core, foot)),
            Shape(Figure.GUIDE, (foot, level)),
            Shape(Figure.ANGLE, (foot, level, core), f"θ {theta:.1f}°"),
        ),
    )


def dx_mm(scene: Scene, core: Mark, delta: Mark) -> float:
    """The paper's Δx."""
    return _exact(abs(delta.x - core.x) * scene.analysis.print.mm_per_pixel)


def _dx(scene: Scene) -> Measurement:
    core, delta = scene.cores[0].point, scene.deltas[0].point
    dx = dx_mm(scene, scene.cores[0], scene.deltas[0])
    corner = Point(core.x, delta.y)
    across = Shape(Figure.LINE, (corner, delta), f"Δx {dx:.2f} mm")
    return Measurement(dx, (Shape(Figure.GUIDE, (core, corner)), across))


def _slope(scene: Scene) -> Measurement:
    core, delta = scene.cores[0].point, scene.deltas[0].point
    # y runs down the screen, and the paper's slope rises to the right.
    slope = _exact((core.y - delta.y) / (delta.x - core.x))
    label = f"C-slope {slope:+.2f}".replace(" -", " −")
    return Measurement(slope, (Shape(Figure.LINE, (core, delta), label),))


def _exact(value: float) -> float:
    """Drop floating-point dust, so that 30 px at 500 ppi is 1.524 mm and not just over it."""
    return round(value, 9) + 0.0


MEASURES: dict[str, Callable[[Scene], Measurement]] = {
    "ridges": _ridge_area,
    "prints": lambda scene: Measurement(scene.analysis.foreground.fingers),
    "cores": lambda scene: counted(scene.cores),
    "deltas": lambda scene: counted(scene.deltas),
    "frame": _shorter_side,
    "bend": lambda scene: _at_summit(scene, scene.analysis.summit.bend),
    "summit": lambda scene: _at_summit(scene, scene.analysis.summit.depth_mm),
    "theta": _theta,
    "dx_upper": _dx,
    "dx_lower": _dx,
    "slope": _slope,
}
