"""A whole image that is zoomed and panned. Subclasses say what a drag with the left button does."""

from collections.abc import Callable

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QWheelEvent

from fingerclass_gui.domain.points import Point
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.session.edits import History
from fingerclass_gui.session.marking import Marking
from fingerclass_gui.ui import theme
from fingerclass_gui.ui.canvas.gestures import SLACK
from fingerclass_gui.ui.canvas.picture import Picture
from fingerclass_gui.ui.canvas.zooming import wheel_factor

Drag = Callable[[Point], None]  # is given each place of the image that the pointer reaches


class WholeView(Picture):
    dropped = Signal()

    def __init__(self, image: Print) -> None:
        super().__init__()
        self.setAccessibleName("Whole image")
        self._drag: Drag | None = None
        self._last: QPointF | None = None  # where the pointer was, while a button is down
        self._slipping = False
        self.follow(Marking(image, History()))
        self.show_pixels(image.pixels)

    def begin(self, at: QPointF) -> Drag | None:
        """What a drag from this place on the screen does. None pans."""
        raise NotImplementedError

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def give_up(self) -> bool:
        """Stop following the pointer, and return whether a drag was in progress."""
        drag, self._drag, self._last = self._drag, None, None
        return drag is not None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._last is None:
            self._last, self._slipping = event.position(), True
            left = event.button() == Qt.MouseButton.LeftButton
            self._drag = self.begin(event.position()) if left else None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at, last = event.position(), self._last
        if last is None or (self._slipping and QLineF(last, at).length() <= SLACK):
            return
        self._last, self._slipping = at, False
        if self._drag:
            self._drag(self.image_point(at))
            self.viewport().update()
        else:
            self.pan_by(last.x() - at.x(), last.y() - at.y())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.give_up():
            self.dropped.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(wheel_factor(event), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The dialog takes the keys."""
        event.ignore()

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(theme.font(0.9, bold=True))
        self.draw(painter)
        painter.restore()
