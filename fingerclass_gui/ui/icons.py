"""Line icons, drawn in the theme's text colour at whatever size is asked for."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from fingerclass_gui.ui import theme

# SVG paths on a square of 20.
_PATHS = {
    "file": "M5 2.5h7l3.5 3.5v11.5h-10.5z M11.5 2.5v4h4",
    "folder": "M2.5 4.5h5l2 2h8v9.5h-15z",
    "undo": "M7 4l-4 4 4 4 M3 8h9.5a4 4 0 0 1 0 8h-4",
    "redo": "M13 4l4 4-4 4 M17 8h-9.5a4 4 0 0 0 0 8h4",
    "reset": "M3.5 3.5v4h4 M3.8 7.5a6.7 6.7 0 1 1-.3 4",
    "move": "M5 3v12.5l3.5-3 2.3 5 2.2-1-2.3-4.8 4.6-.4z",
    "core": "M3 11.5a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0 M16 1.5v5 M13.5 4h5",
    "delta": "M2.5 17h12l-6-10.5z M16 1.5v5 M13.5 4h5",
    "delete": "M3.5 5.5h13 M8 5.5v-2.5h4v2.5 M5.5 5.5l.7 11.5h7.6l.7-11.5",
    "upright": "M10 17v-13.5 M6 7l4-4 4 4 M4 17.5h12",
    "picture": "M2.5 4h15v12h-15z M2.5 13.5l4.5-4.5 4 4 2.5-2.5 4 3.5",
    "trace": "M4 3v12h4 M4 8h4 M10.5 8h6.5 M10.5 15h6.5 M7 3h10",
    "tone": "M3 10a7 7 0 1 0 14 0a7 7 0 1 0-14 0 M10 3v14 M10 7h6 M10 10h7 M10 13h6",
    "crop": "M5.5 2v12.5h12.5 M2 5.5h12.5v12.5",
    "boxes": "M2.5 3.5h6v9h-6z M11.5 7.5h6v9h-6z",
    "ruler": "M2 7h16v6h-16z M6 7v3 M10 7v3 M14 7v3",
    "fit": "M3 7.5v-4.5h4.5 M12.5 3h4.5v4.5 M17 12.5v4.5h-4.5 M7.5 17h-4.5v-4.5",
    "settings": "M3 6h14 M3 14h14 M7.5 3.5v5 M12.5 11.5v5",
    "search": "M3 8.5a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0 M12.5 12.5l5 5",
    "enrol": "M3 3h14v14h-14z M10 6.5v7 M6.5 10h7",
    "link": "M8 6.5h-2.5a3.5 3.5 0 0 0 0 7h2.5 M12 6.5h2.5a3.5 3.5 0 0 1 0 7h-2.5 M7 10h6",
    "print": "M7.5 18c1.5-3 2.5-5 2.5-9 M4.5 15c1.5-2 2-4 2-6a3.5 3.5 0 0 1 7 0"
    "c0 3-.5 6-2 9 M2.8 11c.3-5 2-9 7.2-9s7.5 4 6.5 10l-.7 3.5",
}


class _Engine(QIconEngine):
    def __init__(self, draw: Callable[[QPainter, QRectF], None]) -> None:
        super().__init__()
        self._draw = draw

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setOpacity(0.3 if mode == QIcon.Mode.Disabled else 1.0)
        self._draw(painter, QRectF(rect))
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, pixmap.rect(), mode, state)
        return pixmap

    def clone(self) -> QIconEngine:
        return _Engine(self._draw)


def painted_icon(draw: Callable[[QPainter, QRectF], None]) -> QIcon:
    """An icon that `draw` paints into a rectangle each time it is shown."""
    return QIcon(_Engine(draw))


def icon(name: str) -> QIcon:
    def draw(painter: QPainter, rect: QRectF) -> None:
        QSvgRenderer(
            f'<svg viewBox="0 0 20 20"><path d="{_PATHS[name]}" fill="none" stroke-width="1.4" '
            f'stroke="{theme.current().text}" stroke-linecap="round" stroke-linejoin="round"/>'
            "</svg>".encode()
        ).render(painter, rect)

    return painted_icon(draw)
