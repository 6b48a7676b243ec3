"""Minutiae drawn over a print, the same size on the screen at any zoom.

An ending is a ring and a fork a square, each with a tail. Paired ones are larger, and filled.
"""

from collections.abc import Iterable

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath, QTransform

from fingerclass_gui.domain.search import Minutia
from fingerclass_gui.ui.canvas.glyphs import Overlay, circle, polyline, stroke, towards
from fingerclass_gui.ui.theme import GROUND

PAIRED_COLOUR = QColor("#ffb52e")
PAIRED_FILL = QColor(255, 181, 46, 110)  # thin enough to see the ridge through
RADIUS, PAIRED_RADIUS, TAIL = 3.6, 5.2, 9.0  # screen pixels
SWATCH = 20.0  # screen pixels that a legend's square stands for


def paint_minutiae(
    painter: QPainter, minutiae: Iterable[Minutia], to_screen: QTransform, *, paired: bool = False
) -> None:
    """`to_screen` takes the print's pixels to the screen: `turning(frame) * view.to_screen()`."""
    radius, colour = (PAIRED_RADIUS, PAIRED_COLOUR) if paired else (RADIUS, Overlay.MINUTIAE.colour)
    for minutia in minutiae:
        place = QPointF(minutia.x, minutia.y)
        ray = to_screen.map(QLineF(place, towards(place, minutia.direction, 1)))
        path = _symbol(ray.p1(), ray.angle(), radius, fork=minutia.fork)
        stroke(painter, path, colour, 1.8 if paired else 1.3)
        if paired:
            painter.fillPath(path, PAIRED_FILL)


def minutia_swatch(
    painter: QPainter, rect: QRectF, *, fork: bool = False, paired: bool = False
) -> None:
    """A minutia's symbol, for a legend: `icons.drawn(minutia_swatch)`."""
    painter.save()
    ground = QPainterPath()
    ground.addRoundedRect(rect, 4, 4)
    painter.fillPath(ground, QColor(GROUND))
    painter.translate(rect.center())
    painter.scale(rect.width() / SWATCH, rect.width() / SWATCH)
    paint_minutiae(painter, [Minutia(-3, 3, 45, fork, 1)], QTransform(), paired=paired)
    painter.restore()


def _symbol(at: QPointF, direction: float, radius: float, *, fork: bool) -> QPainterPath:
    corners = (towards(at, direction + angle, 1.3 * radius) for angle in (45, 135, 225, 315))
    path = polyline(*corners, closed=True) if fork else circle(at, radius)
    path.addPath(polyline(towards(at, direction, radius), towards(at, direction, radius + TAIL)))
    return path
