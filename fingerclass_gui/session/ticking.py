"""The geometry of ticking ridges along a count's line."""

import math
from collections.abc import Iterable

from fingerclass_gui.domain.fbi import Count
from fingerclass_gui.domain.frame import Frame
from fingerclass_gui.domain.points import SAME_PLACE, Point


def along(count: Count, point: Point) -> tuple[float, float]:
    """How far a point is along the line from its start, and how far aside, in pixels."""
    run = _run(count)
    offset = complex(point.x - count.start.x, point.y - count.start.y) * abs(run) / (run or 1)
    return offset.real, abs(offset.imag)


def length(count: Count) -> float:
    return abs(_run(count))


def with_crossing(count: Count, point: Point) -> list[Point]:
    """The crossings in order, with one more where the line comes nearest to a point."""
    step = _run(count) * along(count, point)[0] / length(count)
    new = Point(count.start.x + step.real, count.start.y + step.imag)
    return sorted((*count.crossings, new), key=lambda one: along(count, one))


def same_places(these: Iterable[Point], those: Iterable[Point]) -> bool:
    ours, theirs = ([(p.x, p.y) for p in points] for points in (these, those))
    return len(ours) == len(theirs) and all(
        math.dist(*pair) < SAME_PLACE for pair in zip(ours, theirs, strict=True)
    )


def ends_on_image(count: Count | None, frame: Frame) -> list[Point]:
    return [frame.on_image(count.start), frame.on_image(count.end)] if count else []


def _run(count: Count) -> complex:
    return complex(count.end.x - count.start.x, count.end.y - count.start.y)
