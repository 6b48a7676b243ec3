"""The canvas: one stage of the print, zoomed and panned, under its overlays."""

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPixmap, QTransform
from PySide6.QtWidgets import QGraphicsView

from fingerclass_gui.api import Point, Step
from fingerclass_gui.domain.frame import Frame
from fingerclass_gui.domain.prints import Pixels
from fingerclass_gui.session.inspection import Inspection
from fingerclass_gui.session.stages import Stage, picture, tone_curve
from fingerclass_gui.ui import theme
from fingerclass_gui.ui.canvas.field import paint_field
from fingerclass_gui.ui.canvas.glyphs import Overlay, polyline, stroke
from fingerclass_gui.ui.canvas.overlays import OverlayPainter

SHOW_PIXELS_FROM = 6.0  # zoom: beyond this, smoothing would only blur
ZOOMS = (0.02, 40.0)


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    zoomed = Signal(float)

    def __init__(self) -> None:
        super().__init__(background=theme.GROUND)
        self.setAccessibleName("Print")
        self.setAcceptDrops(False)  # so that dropped files reach the window
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.box = pg.ViewBox(lockAspect=True, invertY=True, enableMenu=False, enableMouse=False)
        self.box.disableAutoRange()
        self.setCentralItem(self.box)
        # pyqtgraph's default order transposes the image, which swaps left and right loops.
        self._image = pg.ImageItem(axisOrder="row-major", autoDownsample=True)
        self.box.addItem(self._image)
        self.inspection: Inspection | None = None
        self.stage = Stage.ORIGINAL
        self.overlays = set(Overlay)
        self.pointed_at: Step | None = None
        self.guide: tuple[QPointF, QPointF] | None = None
        self._tones = tone_curve(0, 0, invert=False)
        self._frame: Frame | None = None
        self._fitted = True
        self._field: tuple[object, QPixmap] | None = None
        self.box.sigResized.connect(self._resized)
        self.box.sigTransformChanged.connect(self._transformed)

    def inspect(self, inspection: Inspection | None) -> None:
        same_print = self.inspection and inspection and self.inspection.entry is inspection.entry
        self.inspection, self.pointed_at, self._field = inspection, None, None
        if inspection:
            inspection.listeners.append(self._changed)
            self._fitted |= not same_print
            self._show_picture()

    def show_stage(self, stage: Stage) -> None:
        self.stage = stage
        self._show_picture()

    def set_tones(self, tones: Pixels) -> None:
        self._tones = tones
        self._show_picture()

    def switch(self, overlay: Overlay, on: bool) -> None:
        (self.overlays.add if on else self.overlays.discard)(overlay)
        self.viewport().update()

    def point_at(self, step: Step | None) -> None:
        self.pointed_at = step if step and step.geometry else None
        self.viewport().update()

    def fit(self) -> None:
        self._fitted = True
        if self._frame:
            whole = QRectF(-0.5, -0.5, self._frame.width, self._frame.height)
            self.box.setRange(whole, padding=0.03)

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        """Zoom about a place on the screen, by default the middle."""
        self._fitted = False
        shrink = self.zoom / min(max(self.zoom * factor, ZOOMS[0]), ZOOMS[1])
        centre = None if about is None else self.box.mapSceneToView(about)
        self.box.scaleBy(s=(shrink, shrink), center=centre)

    def pan_by(self, right: float, down: float) -> None:
        """Move the view, in screen pixels."""
        self._fitted = False
        self.box.translateBy(x=right / self.zoom, y=down / self.zoom)

    @property
    def zoom(self) -> float:
        """Screen pixels for each of the print's."""
        return self.to_screen().m11()

    def to_screen(self) -> QTransform:
        """From the displayed image to the viewport."""
        self.box.updateMatrix()
        return QTransform(self.box.childGroup.sceneTransform())

    def screen_point(self, point: Point) -> QPointF:
        return self.to_screen().map(QPointF(point.x, point.y))

    def image_point(self, position: QPointF) -> Point:
        at = self.to_screen().inverted()[0].map(position)
        return Point(at.x(), at.y())

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        if not self.inspection:
            return
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(theme.font(bold=True))
        if Overlay.FIELD in self.overlays:
            painter.setOpacity(0.35 if self.pointed_at else 1.0)
            density = painter.deviceTransform().m11()
            painter.drawPixmap(0, 0, self._field_layer(self.inspection, density))
        overlays = OverlayPainter(painter, self.inspection, self.to_screen())
        overlays.paint(self.overlays, self.pointed_at)
        if self.guide:
            stroke(painter, polyline(*self.guide), Overlay.GEOMETRY.colour, 2)
        painter.restore()

    def _field_layer(self, inspection: Inspection, density: float) -> QPixmap:
        """The field is drawn once for each view, so that dragging a point does not redraw it."""
        to_screen, area = _turning(inspection.frame) * self.to_screen(), self.viewport().rect()
        key = to_screen, area, density
        if self._field is None or self._field[0] != key:
            layer = QPixmap(area.size() * density)
            layer.setDevicePixelRatio(density)
            layer.fill(Qt.GlobalColor.transparent)
            with QPainter(layer) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                paint_field(painter, inspection.analysis, to_screen, QRectF(area))
            self._field = key, layer
        return self._field[1]

    def _show_picture(self) -> None:
        if self.inspection:
            pixels = picture(self.inspection.analysis, self.stage)
            # The other stages' colours have a meaning that their captions give.
            adjustable = self.stage in (Stage.ORIGINAL, Stage.ENHANCED)
            self._image.setImage(self._tones[pixels] if adjustable else pixels, autoLevels=False)
            self._place_picture(self.inspection.frame)

    def _place_picture(self, frame: Frame) -> None:
        self._frame = frame
        rows, columns = self._image.image.shape[:2]
        cover = QTransform.fromScale(frame.image_width / columns, frame.image_height / rows)
        self._image.setTransform(cover * QTransform.fromTranslate(-0.5, -0.5) * _turning(frame))
        if self._fitted:
            self.fit()

    def _changed(self) -> None:
        if self.inspection and self.inspection.frame != self._frame:
            self._place_picture(self.inspection.frame)
        self.point_at(None)

    def _resized(self) -> None:
        if self._fitted:
            self.fit()

    def _transformed(self) -> None:
        zoom = self.box.childGroup.transform().m11()
        self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, zoom < SHOW_PIXELS_FROM)
        self.zoomed.emit(zoom)


def _turning(frame: Frame) -> QTransform:
    """`Frame.displayed` as a transform."""
    origin, right, down = (frame.displayed(Point(*p)) for p in ((0, 0), (1, 0), (0, 1)))
    return QTransform(
        *(right.x - origin.x, right.y - origin.y, down.x - origin.x, down.y - origin.y),
        *(origin.x, origin.y),
    )
