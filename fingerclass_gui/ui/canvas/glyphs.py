"""REWRITE THIS DOCSTRING.

The symbols drawn on a print. Sizes are in screen pixels, so they stay the same at any zoom.

Each differs in shape as well as colour, and has a dark edge that shows on any grey.

A count's line with its ticks, and the ridge that a whorl's tracing followed.

Minutiae drawn over a print, the same size on the screen at any zoom.

An ending is a ring and a fork a square, each with a tail. Paired ones are larger, and filled.

The overlays' symbols, as a legend shows them.
"""

import math
from collections.abc import Iterable, Sequence
from enum import Enum

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from fingerclass_gui.domain.points import Kind, Mark
from fingerclass_gui.domain.search import Minutia
from fingerclass_gui.ui.theme import CANVAS_BACKGROUND
from fingerclass_gui.viewmodels.stages import CORE_RGB, DELTA_RGB

EDGE = QColor(10, 12, 16, 200)
RADIUS = 8.0
NEAR_VIEW = 50  # a text for a place this near the view is kept inside it, not cut off

TICK_HALF_LENGTH = 5.0  # screen pixels to each side of the line
MEASURE_COLOUR = QColor("white")

PAIRED_COLOUR = QColor("#ffb52e")
PAIRED_FILL = QColor(255, 181, 46, 110)  # thin enough to see the ridge through
MINUTIA_RADIUS, PAIRED_RADIUS, MINUTIA_TAIL = 3.6, 5.2, 9.0  # screen pixels
MINUTIA_SWATCH = 20.0  # screen pixels that a legend's square stands for


class Overlay(Enum):
    """A layer's name in the legend, its shortcut, its colour and its meaning."""

    CORES = "Cores", "1", QColor(*CORE_RGB), "cores, each pointing out of its open end"
    DELTAS = "Deltas", "2", QColor(*DELTA_RGB), "deltas with their three arms"
    TFCP = "TFCP", "3", QColor("#f7a1e0"), "the true fingerprint centre point and its axes"
    PEDESTRIAN = "Pedestrian", "4", QColor("#f7a1e0"), "the pedestrian point, below the TFCP"
    FIELD = "Field", "5", QColor("#00e0b0"), "the orientation field, fainter where unreliable"
    OUTLINE = "Outline", "6", QColor("#ffffff"), "the outline of the foreground"
    GEOMETRY = "Geometry", "7", QColor("#ffe14d"), "the geometry that decided: Δx, C-slope or θ"
    STORED = "Stored", "8", QColor("#b6ff5c"), "the cores and deltas that the file itself holds"
    RIDGES = "Ridges", "9", QColor("#c58cff"), "a loop’s counted ridges, or a whorl’s traced one"
    MINUTIAE = "Minutiae", "Shift+M", QColor("#2fd4ff"), "ridge endings as rings, forks as squares"

    def __init__(self, title: str, key: str, colour: QColor, meaning: str) -> None:
        self.title, self.key, self.colour, self.meaning = title, key, colour, meaning


DEFAULT_OVERLAYS = frozenset(Overlay) - {Overlay.MINUTIAE}  # those that are on to begin with
OVERLAY_OF = {Kind.CORE: Overlay.CORES, Kind.DELTA: Overlay.DELTAS}


def stroke(
    painter: QPainter, path: QPainterPath, colour: QColor, width: float, *, dashed: bool = False
) -> None:
    for shade, thickness in ((EDGE, width + 1.6), (colour, width)):
        pen = QPen(shade, thickness, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
        if dashed:
            pen.setDashPattern([6 / thickness, 5 / thickness])
        painter.strokePath(path, pen)


def polyline(*points: QPointF, closed: bool = False) -> QPainterPath:
    path = QPainterPath()
    path.addPolygon(QPolygonF(points))
    if closed:
        path.closeSubpath()
    return path


def paint_selection(painter: QPainter, at: QPointF) -> None:
    """Show which point the arrow keys move."""
    stroke(painter, circle(at, 2 * RADIUS), QColor("white"), 1.2)


def circle(centre: QPointF, radius: float) -> QPainterPath:
    path = QPainterPath()
    path.addEllipse(centre, radius, radius)
    return path


def towards(start: QPointF, degrees: float, length: float) -> QPointF:
    angle = math.radians(degrees)
    return start + QPointF(math.cos(angle), -math.sin(angle)) * length


def mark_symbol(kind: Kind, at: QPointF, directions: Iterable[float] = ()) -> QPainterPath:
    """A ring for a core, or a triangle for a delta, with a tail for each direction."""
    directions = list(directions)
    if kind is Kind.CORE:
        path, start, end = circle(at, RADIUS), RADIUS, 3 * RADIUS
    else:
        start, end = 1.25 * RADIUS, 2.4 * RADIUS
        corners = (towards(at, angle, start) for angle in directions or (90, 210, 330))
        path = polyline(*corners, closed=True)
    for angle in directions:
        path.addPath(polyline(towards(at, angle, start), towards(at, angle, end)))
    return path


def stored_symbol(kind: Kind, at: QPointF) -> QPainterPath:
    """A small ring or triangle in a diamond, which is wide enough to show round a found point."""
    corners = (towards(at, angle, 2.2 * RADIUS) for angle in (0, 90, 180, 270))
    small = polyline(*(towards(at, angle, RADIUS / 2) for angle in (90, 210, 330)), closed=True)
    path = polyline(*corners, closed=True)
    path.addPath(circle(at, RADIUS / 2.4) if kind is Kind.CORE else small)
    return path


def cross(at: QPointF) -> QPainterPath:
    path = polyline(towards(at, 0, RADIUS), towards(at, 180, RADIUS))
    path.addPath(polyline(towards(at, 90, RADIUS), towards(at, 270, RADIUS)))
    return path


def square(at: QPointF) -> QPainterPath:
    return polyline(*(towards(at, angle, RADIUS) for angle in (45, 135, 225, 315)), closed=True)


def paint_tag(painter: QPainter, at: QPointF, away: QPointF, text: str, colour: QColor) -> None:
    """A short text on a dark plate beside `at`, on the side that the unit vector `away` gives."""
    metrics = painter.fontMetrics()
    plate = QRectF(0, 0, metrics.horizontalAdvance(text) + 10, metrics.height() + 4)
    reach = (abs(away.x()) * plate.width() + abs(away.y()) * plate.height()) / 2
    plate.moveCenter(at + away * (reach + 8))
    view = QRectF(painter.window()).adjusted(2, 2, -2, -2)
    if view.adjusted(-NEAR_VIEW, -NEAR_VIEW, NEAR_VIEW, NEAR_VIEW).contains(at):
        plate.moveLeft(min(max(plate.left(), view.left()), view.right() - plate.width()))
        plate.moveTop(min(max(plate.top(), view.top()), view.bottom() - plate.height()))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(EDGE)
    painter.drawRoundedRect(plate, 4, 4)
    painter.setPen(colour)
    painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)


def ticked_line(start: QPointF, end: QPointF, crossings: Sequence[QPointF]) -> QPainterPath:
    path, across = (
        polyline(start, end),
        towards(QPointF(), QLineF(start, end).angle() + 90, TICK_HALF_LENGTH),
    )
    for at in crossings:
        path.moveTo(at - across)
        path.lineTo(at + across)
    return path


def paint_tracing(painter: QPainter, points: Sequence[QPointF]) -> None:
    """It ends in a dot, where the tracing stopped."""
    stroke(painter, polyline(*points), Overlay.RIDGES.colour, 1.8)
    stroke(painter, circle(points[-1], 2), Overlay.RIDGES.colour, 3)


def paint_minutiae(
    painter: QPainter, minutiae: Iterable[Minutia], to_screen: QTransform, *, paired: bool = False
) -> None:
    """`to_screen` takes the print's pixels to the screen: `turning(frame) * view.to_screen()`."""
    radius, colour = (
        (PAIRED_RADIUS, PAIRED_COLOUR) if paired else (MINUTIA_RADIUS, Overlay.MINUTIAE.colour)
    )
    for minutia in minutiae:
        place = QPointF(minutia.x, minutia.y)
        ray = to_screen.map(QLineF(place, towards(place, minutia.direction, 1)))
        path = _minutia_symbol(ray.p1(), ray.angle(), radius, fork=minutia.fork)
        stroke(painter, path, colour, 1.8 if paired else 1.3)
        if paired:
            painter.fillPath(path, PAIRED_FILL)


def paint_minutia_swatch(
    painter: QPainter, rect: QRectF, *, fork: bool = False, paired: bool = False
) -> None:
    """A minutia's symbol, for a legend: `icons.drawn(minutia_swatch)`."""
    painter.save()
    ground = QPainterPath()
    ground.addRoundedRect(rect, 4, 4)
    painter.fillPath(ground, QColor(CANVAS_BACKGROUND))
    painter.translate(rect.center())
    painter.scale(rect.width() / MINUTIA_SWATCH, rect.width() / MINUTIA_SWATCH)
    paint_minutiae(painter, [Minutia(-3, 3, 45, fork, 1)], QTransform(), paired=paired)
    painter.restore()


def _minutia_symbol(at: QPointF, direction: float, radius: float, *, fork: bool) -> QPainterPath:
    corners = (towards(at, direction + angle, 1.3 * radius) for angle in (45, 135, 225, 315))
    path = polyline(*corners, closed=True) if fork else circle(at, radius)
    path.addPath(
        polyline(towards(at, direction, radius), towards(at, direction, radius + MINUTIA_TAIL))
    )
    return path


def paint_swatch(overlay: Overlay, painter: QPainter, rect: QRectF) -> None:
    """An overlay's symbol, for the legend."""
    if overlay is Overlay.MINUTIAE:
        paint_minutia_swatch(painter, rect)
        return
    at = QPointF()
    slant = polyline(QPointF(-8, 7), QPointF(8, -7))
    strokes = QPainterPath()
    for shift in (-5, 0, 5):
        strokes.addPath(polyline(QPointF(-5, 4), QPointF(5, -4)).translated(shift * 0.8, shift))
    path = {
        Overlay.CORES: mark_symbol(Kind.CORE, at),
        Overlay.DELTAS: mark_symbol(Kind.DELTA, QPointF(0, 2)),
        Overlay.TFCP: cross(at),
        Overlay.PEDESTRIAN: square(at),
        Overlay.FIELD: strokes,
        Overlay.OUTLINE: circle(at, RADIUS),
        Overlay.GEOMETRY: slant,
        Overlay.STORED: QTransform.fromScale(0.6, 0.6).map(stored_symbol(Kind.CORE, at)),
        Overlay.RIDGES: ticked_line(
            QPointF(-10, 0), QPointF(10, 0), (QPointF(-5, 0), at, QPointF(5, 0))
        ),
    }[overlay]
    painter.save()
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(CANVAS_BACKGROUND))
    painter.drawRoundedRect(rect, 4, 4)
    painter.translate(rect.center())
    painter.scale(rect.width() / 26, rect.width() / 26)
    stroke(painter, path, overlay.colour, 2.2, dashed=overlay is Overlay.OUTLINE)
    painter.restore()


def rule_line_ends(marks: Sequence[Mark]) -> Sequence[Mark]:
    """A whorl's two deltas, or a loop's core and delta. Other marks give no line."""
    deltas = [mark for mark in marks if mark.kind is Kind.DELTA]
    if len(deltas) == 2:
        return deltas
    return marks if len(marks) == 2 and deltas else ()


def paint_rule_line(painter: QPainter, start: QPointF, end: QPointF) -> None:
    line = QPainterPath(start)
    line.lineTo(end)
    stroke(painter, line, OVERLAY_OF[Kind.DELTA].colour, 1.0)
