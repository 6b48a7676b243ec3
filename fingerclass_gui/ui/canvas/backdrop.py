"""The overlays that no edit of a point changes: the field, the outline and the minutiae.

They are drawn once for each view, so that dragging a point does not redraw them.
"""

import math
from collections.abc import Iterable
from functools import cache

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPixmap, QPolygonF, QTransform

from fingerclass_gui.domain.search import Minutia
from fingerclass_gui.session.inspection import Inspection
from fingerclass_gui.ui.canvas.field import paint_field
from fingerclass_gui.ui.canvas.glyphs import Overlay, polyline, stroke
from fingerclass_gui.ui.canvas.minutiae import RADIUS, TAIL, paint_minutiae

LAYERS = frozenset({Overlay.FIELD, Overlay.OUTLINE, Overlay.MINUTIAE})
HEADINGS = 72  # a minutia's tail is then within half a screen pixel of its true end
REACH = math.ceil(RADIUS + TAIL + 2)  # screen pixels from a minutia to the edge of its symbol


class Backdrop:
    def __init__(self, inspection: Inspection) -> None:
        self._inspection = inspection
        self._outline = QPolygonF([QPointF(at.x, at.y) for at in inspection.analysis.outline])
        self._key: object = None
        self._layer = QPixmap()

    def paint(
        self, painter: QPainter, shown: set[Overlay], to_screen: QTransform, area: QRect
    ) -> None:
        """`to_screen` maps the unturned image."""
        if not (wanted := LAYERS & shown):
            return
        analysis, minutiae = self._inspection.analysis, self._inspection.minutiae
        density = painter.deviceTransform().m11()
        if (key := (wanted, to_screen, area, density, minutiae is None)) != self._key:
            self._key, self._layer = key, _blank(area.size(), density)
            with QPainter(self._layer) as own:
                own.setRenderHint(QPainter.RenderHint.Antialiasing)
                if Overlay.FIELD in wanted:
                    paint_field(own, analysis, to_screen, QRectF(area))
                if Overlay.OUTLINE in wanted and analysis.outline:
                    outline = polyline(*to_screen.map(self._outline).toList(), closed=True)
                    stroke(own, outline, Overlay.OUTLINE.colour, 1, dashed=True)
                if Overlay.MINUTIAE in wanted and minutiae:
                    _stamp_minutiae(own, minutiae, to_screen, density)
        painter.drawPixmap(0, 0, self._layer)


def _stamp_minutiae(
    painter: QPainter, minutiae: Iterable[Minutia], to_screen: QTransform, density: float
) -> None:
    """Copying a symbol takes a tenth of the time of drawing it."""
    turn = math.degrees(math.atan2(-to_screen.m12(), to_screen.m11()))
    to_corner = to_screen * QTransform.fromTranslate(-REACH, -REACH)
    for one in minutiae:
        heading = round((one.direction + turn) * HEADINGS / 360) % HEADINGS
        painter.drawPixmap(to_corner.map(QPointF(one.x, one.y)), _stamp(heading, one.fork, density))


@cache
def _stamp(heading: int, fork: bool, density: float) -> QPixmap:
    stamp = _blank(QSize(2 * REACH, 2 * REACH), density)
    with QPainter(stamp) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        minutia = Minutia(REACH, REACH, heading * 360 / HEADINGS, fork, 1)
        paint_minutiae(painter, [minutia], QTransform())
    return stamp


def _blank(size: QSize, density: float) -> QPixmap:
    pixmap = QPixmap(size * density)
    pixmap.setDevicePixelRatio(density)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap
