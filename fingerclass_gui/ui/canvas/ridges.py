"""A count's line with its ticks, and the ridge that a whorl's tracing followed."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QColor, QPainter, QPainterPath

from fingerclass_gui.ui.canvas.glyphs import Overlay, circle, polyline, stroke, towards

TICK = 5.0  # screen pixels to each side of the line
MEASURE_COLOUR = QColor("white")


def ticked_line(start: QPointF, end: QPointF, crossings: Sequence[QPointF]) -> QPainterPath:
    path, across = polyline(start, end), towards(QPointF(), QLineF(start, end).angle() + 90, TICK)
    for at in crossings:
        path.moveTo(at - across)
        path.lineTo(at + across)
    return path


def paint_followed(painter: QPainter, points: Sequence[QPointF]) -> None:
    """It ends in a dot, where the tracing stopped."""
    stroke(painter, polyline(*points), Overlay.RIDGES.colour, 1.8)
    stroke(painter, circle(points[-1], 2), Overlay.RIDGES.colour, 3)
