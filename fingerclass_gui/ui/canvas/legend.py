"""The overlays' symbols, as a legend shows them."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QTransform

from fingerclass_gui.domain.points import Kind
from fingerclass_gui.ui.canvas.glyphs import (
    RADIUS,
    Overlay,
    circle,
    cross,
    mark,
    polyline,
    square,
    stored,
    stroke,
)
from fingerclass_gui.ui.canvas.minutiae import minutia_swatch
from fingerclass_gui.ui.canvas.ridges import ticked_line
from fingerclass_gui.ui.theme import GROUND


def swatch(overlay: Overlay, painter: QPainter, rect: QRectF) -> None:
    """An overlay's symbol, for the legend."""
    if overlay is Overlay.MINUTIAE:
        minutia_swatch(painter, rect)
        return
    at = QPointF()
    slant = polyline(QPointF(-8, 7), QPointF(8, -7))
    strokes = QPainterPath()
    for shift in (-5, 0, 5):
        strokes.addPath(polyline(QPointF(-5, 4), QPointF(5, -4)).translated(shift * 0.8, shift))
    path = {
        Overlay.CORES: mark(Kind.CORE, at),
        Overlay.DELTAS: mark(Kind.DELTA, QPointF(0, 2)),
        Overlay.TFCP: cross(at),
        Overlay.PEDESTRIAN: square(at),
        Overlay.FIELD: strokes,
        Overlay.OUTLINE: circle(at, RADIUS),
        Overlay.GEOMETRY: slant,
        Overlay.STORED: QTransform.fromScale(0.6, 0.6).map(stored(Kind.CORE, at)),
        Overlay.RIDGES: ticked_line(
            QPointF(-10, 0), QPointF(10, 0), (QPointF(-5, 0), at, QPointF(5, 0))
        ),
    }[overlay]
    painter.save()
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(GROUND))
    painter.drawRoundedRect(rect, 4, 4)
    painter.translate(rect.center())
    painter.scale(rect.width() / 26, rect.width() / 26)
    stroke(painter, path, overlay.colour, 2.2, dashed=overlay is Overlay.OUTLINE)
    painter.restore()
