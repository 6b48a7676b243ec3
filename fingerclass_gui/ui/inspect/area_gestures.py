"""Drawing the ridge area with the mouse: the polygon or brush stroke in progress, and its look."""

from PySide6.QtCore import QEvent, QLineF, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPen, QPolygonF

from fingerclass_gui.domain.points import Point
from fingerclass_gui.ui.canvas import glyphs
from fingerclass_gui.ui.canvas.overlays import outline_path
from fingerclass_gui.ui.canvas.view import DRAG_THRESHOLD, display_transform
from fingerclass_gui.ui.inspect.canvas import InspectCanvas
from fingerclass_gui.ui.widgets import reporting_errors
from fingerclass_gui.viewmodels.inspection import Inspection

USUAL_BRUSH_MM = 4  # eight ridges
CLOSING_RADIUS = 8  # screen pixels from a polygon's first corner, within which a click closes it
CORNER_RADIUS = 2.5  # screen pixels

ADDING, REMOVING = QColor("#35c9ff"), QColor("#ff8a3d")
OUTSIDE = QColor(20, 40, 90, 80)  # thin enough to see the ridges that could be added
STROKE_OPACITY = 0.4

_CLOSING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_BACK_KEYS = (Qt.Key.Key_Backspace, Qt.Key.Key_Delete)


class AreaGestures(QObject):
    """While `active`, it takes the canvas's left button, and leaves all else to `Gestures`.

    A polygon is clicked corner by corner, or dragged round. Holding Shift as a polygon or a stroke
    begins swaps adding and removing.
    """

    def __init__(self, canvas: InspectCanvas) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self.active = self.brushing = self.removing = False
        self.brush_mm = USUAL_BRUSH_MM
        self._points: list[Point] = []  # on the unturned print, so that a zoom does not move them
        self._pointer: QPointF | None = None
        self._held = self._swapped = False
        self._clicks = 0
        canvas.sketch = self._paint
        canvas.installEventFilter(self)
        canvas.viewport().installEventFilter(self)

    def cancel(self) -> None:
        """Give up the polygon or the stroke in progress."""
        self._points, self._held, self._clicks = [], False, 0
        self._canvas.viewport().update()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not self.active or not (inspection := self._canvas.inspection):
            return False
        if event.type() == QEvent.Type.Leave:
            self._pointer = None
            self._canvas.viewport().update()
        with reporting_errors(self._canvas):
            if isinstance(event, QKeyEvent):
                return self._key(inspection, event)
            if isinstance(event, QMouseEvent):
                return self._mouse(inspection, event)
            return False
        return True  # the change could not be kept, and the examiner has been told

    def _key(self, inspection: Inspection, event: QKeyEvent) -> bool:
        key = Qt.Key.Key_Backspace if event.matches(QKeySequence.StandardKey.Undo) else event.key()
        if not self._points or key not in (*_CLOSING_KEYS, *_BACK_KEYS, Qt.Key.Key_Escape):
            return False
        event.accept()  # of a ShortcutOverride: the menus have other uses for these keys
        if event.type() != QEvent.Type.KeyPress:
            return True
        if key in _CLOSING_KEYS:
            self._finish(inspection)
        elif key in _BACK_KEYS and len(self._points) > 1:
            self._points.pop()
            self._canvas.viewport().update()
        else:
            self.cancel()
        return True

    def _mouse(self, inspection: Inspection, event: QMouseEvent) -> bool:
        self._pointer = at = event.position()
        self._canvas.viewport().update()
        if not self._points:
            self._swapped = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if event.type() == QEvent.Type.MouseMove:
            if self._held:
                self._extend(inspection, at)
            return False
        if event.button() != Qt.MouseButton.LeftButton:
            return False
        if event.type() == QEvent.Type.MouseButtonRelease:
            was_held, self._held = self._held, False
            dragged_round = self._clicks == 1 and self._encloses
            if was_held and (self.brushing or dragged_round or self._closes_at(at)):
                self._finish(inspection)
        elif event.type() == QEvent.Type.MouseButtonDblClick and not self.brushing:
            if len(self._points) >= 3:
                self._finish(inspection)
        elif self._closes_at(at):
            self._finish(inspection)
        else:
            self._canvas.setFocus()
            self._held, self._clicks = True, self._clicks + 1
            self._extend(inspection, at)
        return True

    def _extend(self, inspection: Inspection, at: QPointF) -> None:
        if not self._points or self._distance(self._points[-1], at) > DRAG_THRESHOLD:
            self._points.append(inspection.frame.on_image(self._canvas.image_point(at)))

    def _closes_at(self, at: QPointF) -> bool:
        return self._encloses and self._distance(self._points[0], at) <= CLOSING_RADIUS

    @property
    def _encloses(self) -> bool:
        """Whether the points make a polygon, and are not just those of a click that slipped."""
        if len(self._points) < 3:
            return False
        box = QPolygonF([self._canvas.on_screen(point) for point in self._points]).boundingRect()
        return min(box.width(), box.height()) > CLOSING_RADIUS

    def _distance(self, point: Point, at: QPointF) -> float:
        return QLineF(self._canvas.on_screen(point), at).length()

    def _finish(self, inspection: Inspection) -> None:
        points, brush = self._points, self._brush(inspection)
        self.cancel()
        inspection.draw_area(points, brush, removes=self.removing != self._swapped)

    def _brush(self, inspection: Inspection) -> float:
        """The brush's width in the print's pixels, or 0 for a polygon."""
        return self.brush_mm / inspection.print.mm_per_pixel if self.brushing else 0.0

    def _paint(self, painter: QPainter) -> None:
        canvas, inspection = self._canvas, self._canvas.inspection
        if not self.active or not inspection:
            return
        outside = outline_path(inspection.outlines)
        outside.addRect(QRectF(-0.5, -0.5, inspection.print.width, inspection.print.height))
        to_screen = display_transform(inspection.frame) * canvas.to_screen()
        painter.fillPath(to_screen.map(outside), OUTSIDE)
        colour = REMOVING if self.removing != self._swapped else ADDING
        points = [canvas.on_screen(point) for point in self._points]
        if self.brushing:
            self._paint_brush(painter, points, self._brush(inspection) * canvas.zoom, colour)
        elif points:
            self._paint_polygon(painter, points, colour)

    def _paint_brush(
        self, painter: QPainter, points: list[QPointF], width: float, colour: QColor
    ) -> None:
        if points:
            painter.save()
            painter.setOpacity(STROKE_OPACITY)
            painter.setPen(
                QPen(colour, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
            )
            painter.drawPolyline(QPolygonF([points[0] + QPointF(0.1, 0), *points]))
            painter.restore()
        if self._pointer is not None:
            glyphs.stroke(painter, glyphs.circle(self._pointer, width / 2), colour, 1.4)

    def _paint_polygon(self, painter: QPainter, points: list[QPointF], colour: QColor) -> None:
        pointer = points[-1] if self._pointer is None else self._pointer
        glyphs.stroke(painter, glyphs.polyline(*points, pointer), colour, 1.8)
        glyphs.stroke(painter, glyphs.polyline(pointer, points[0]), colour, 1, dashed=True)
        radius = CLOSING_RADIUS if self._closes_at(pointer) else CORNER_RADIUS
        glyphs.stroke(painter, glyphs.circle(points[0], radius), colour, 1.8)
