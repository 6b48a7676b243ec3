"""A picture of a print that is zoomed, panned and turned. Subclasses draw over it."""

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QTransform
from PySide6.QtWidgets import QGraphicsView

from fingerclass_gui.domain.frame import Frame
from fingerclass_gui.domain.points import Point
from fingerclass_gui.domain.prints import Pixels
from fingerclass_gui.session.marking import Marking
from fingerclass_gui.ui import theme
from fingerclass_gui.ui.canvas.glyphs import USUAL, Overlay, tag

SHOW_PIXELS_FROM = 6.0  # zoom: beyond this, smoothing would only blur
MIRRORED = "MIRRORED: left and right are swapped"
THINNED_FROM = 900  # px: a smaller picture is seldom shown at under half its size
ZOOMS = (0.02, 40.0)


class Picture(pg.GraphicsView):  # type: ignore[misc]
    zoomed = Signal(float)

    def __init__(self) -> None:
        super().__init__(background=theme.GROUND)
        self.setAccessibleName("Print")
        self.setAcceptDrops(False)  # so that dropped files reach the window
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        # Left to itself, the scene paints twice for each change of the view.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.box = pg.ViewBox(lockAspect=True, invertY=True, enableMenu=False, enableMouse=False)
        self.box.disableAutoRange()
        self.setCentralItem(self.box)
        # pyqtgraph's default order transposes the image, which swaps left and right loops.
        self._image = pg.ImageItem(axisOrder="row-major")
        self.box.addItem(self._image)
        self.marking: Marking | None = None
        self.overlays = set(USUAL)
        self.guide: tuple[QPointF, QPointF] | None = None
        self.guide_is_box = False
        self._frame: Frame | None = None
        self._fitted = True
        self.box.sigResized.connect(self._resized)
        self.box.sigRangeChanged.connect(self._moved)
        self.box.sigTransformChanged.connect(self._transformed)

    def follow(self, marking: Marking | None, *, keep_view: bool = False) -> None:
        """Take up a print. `show_pixels` then gives its picture."""
        self.marking = marking
        self._fitted |= not keep_view
        if marking:
            marking.listeners.append(self.marking_changed)
        else:
            self._image.clear()
            self.viewport().update()

    def show_pixels(self, pixels: Pixels) -> None:
        """Show a picture, of any size, that covers the print."""
        # Thinning averages the pixels to floats, which need levels, and both slow a small picture.
        large = max(pixels.shape) > THINNED_FROM
        self._image.setLevels((0, 255) if large else None, update=False)
        self._image.setImage(pixels, autoLevels=False, autoDownsample=large)
        self._place_picture()

    def marking_changed(self) -> None:
        if self.marking and self.marking.frame != self._frame:
            self._place_picture()
        self.viewport().update()

    def fit(self) -> None:
        self._fitted = True
        if self._frame:
            self.box.setRange(self.extent(), padding=0.03)

    def extent(self) -> QRectF:
        """What `fit` brings into view."""
        assert self._frame
        return QRectF(-0.5, -0.5, self._frame.width, self._frame.height)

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

    def warn_if_mirrored(self, painter: QPainter) -> None:
        """Say so over the picture, where no switch can hide it."""
        if self.marking and self.marking.print.region.mirrored:
            painter.save()
            painter.setOpacity(1.0)
            painter.setFont(theme.font(1.15, bold=True))
            top = QPointF(self.viewport().width() / 2, 0)
            tag(painter, top, QPointF(0, 1), MIRRORED, Overlay.GEOMETRY.colour)
            painter.restore()

    def _place_picture(self) -> None:
        assert self.marking
        frame = self._frame = self.marking.frame
        rows, columns = self._image.image.shape[:2]
        cover = QTransform.fromScale(frame.image_width / columns, frame.image_height / rows)
        self._image.setTransform(cover * QTransform.fromTranslate(-0.5, -0.5) * turning(frame))
        self.viewport().update()
        if self._fitted:
            self.fit()

    def _resized(self) -> None:
        if self._fitted:
            self.fit()

    def _moved(self) -> None:
        self.box.updateMatrix()
        self.viewport().update()

    def _transformed(self) -> None:
        zoom = self.box.childGroup.transform().m11()
        self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, zoom < SHOW_PIXELS_FROM)
        self.zoomed.emit(zoom)


def turning(frame: Frame) -> QTransform:
    """`Frame.displayed` as a transform."""
    origin, right, down = (frame.displayed(Point(*p)) for p in ((0, 0), (1, 0), (0, 1)))
    return QTransform(
        *(right.x - origin.x, right.y - origin.y, down.x - origin.x, down.y - origin.y),
        *(origin.x, origin.y),
    )
