"""The symbols drawn on a print. Sizes are in screen pixels, so they stay the same at any zoom.

Each differs in shape as well as colour, and has a dark edge that shows on any grey.
"""

import math
from collections.abc import Iterable
from enum import Enum

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from fingerclass_gui.domain.points import Kind
from fingerclass_gui.session.stages import CORE_RGB, DELTA_RGB

EDGE = QColor(10, 12, 16, 200)
RADIUS = 8.0
NEAR_VIEW = 50  # a text for a place this near the view is kept inside it, not cut off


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


USUAL = frozenset(Overlay) - {Overlay.MINUTIAE}  # those that are on to begin with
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


def ring_selected(painter: QPainter, at: QPointF) -> None:
    """Show which point the arrow keys move."""
    stroke(painter, circle(at, 2 * RADIUS), QColor("white"), 1.2)


def circle(centre: QPointF, radius: float) -> QPainterPath:
    path = QPainterPath()
    path.addEllipse(centre, radius, radius)
    return path


def towards(start: QPointF, degrees: float, length: float) -> QPointF:
    angle = math.radians(degrees)
    return start + QPointF(math.cos(angle), -math.sin(angle)) * length


def mark(kind: Kind, at: QPointF, directions: Iterable[float] = ()) -> QPainterPath:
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


def stored(kind: Kind, at: QPointF) -> QPainterPath:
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


def tag(painter: QPainter, at: QPointF, away: QPointF, text: str, colour: QColor) -> None:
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
