"""One of the two prints that are compared, under its minutiae."""

from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter

from fingerclass_gui.domain.cases import Edit
from fingerclass_gui.domain.points import Point
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.search import Minutia
from fingerclass_gui.session.edits import History
from fingerclass_gui.session.marking import Marking
from fingerclass_gui.ui.canvas.gestures import REACH
from fingerclass_gui.ui.canvas.glyphs import circle, stroke, tag
from fingerclass_gui.ui.canvas.minutiae import PAIRED_COLOUR, paint_minutiae
from fingerclass_gui.ui.canvas.picture import turning
from fingerclass_gui.ui.whole.view import WholeView

HALO = QColor("white")
STEP = 40  # screen pixels that an arrow key pans
_ARROWS: Mapping[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-STEP, 0),
    Qt.Key.Key_Right: (STEP, 0),
    Qt.Key.Key_Up: (0, -STEP),
    Qt.Key.Key_Down: (0, STEP),
}


class Side(WholeView):
    """`paired` lists places in `minutiae`, pair by pair, and `lit` is the pair that stands out."""

    moved = Signal()  # zoomed, panned or fitted, other than by `look_at`
    pointed = Signal(object)  # the number of a pair, or None

    def __init__(self, name: str) -> None:
        self.minutiae: Sequence[Minutia] = ()
        self.paired: Sequence[int] = ()
        self.lit: int | None = None
        self.shows_paired = self.shows_unpaired = True
        self.notice = ""
        super().__init__(Print(np.zeros((1, 1), np.uint8)))
        self.setAccessibleName(name)
        self.setMinimumSize(200, 200)
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        self.clear("")

    def show_print(self, print_: Print, minutiae: Sequence[Minutia], turn: float) -> None:
        """The view is kept if the print is the one on show."""
        same = bool(self.marking and self.marking.print.pixels is print_.pixels)
        self.minutiae, self.paired, self.lit, self.notice = minutiae, (), None, ""
        self.follow(Marking(print_, History(Edit(turn=turn))), keep_view=same)
        self.show_pixels(print_.pixels)

    def clear(self, notice: str) -> None:
        self.minutiae, self.paired, self.lit, self.notice = (), (), None, notice
        self.follow(None)
        self.viewport().update()

    @property
    def middle(self) -> Point:
        """The place on the unturned print that is in the middle of the view."""
        assert self.marking
        return self.marking.frame.on_image(self.image_point(self.box.sceneBoundingRect().center()))

    def on_screen(self, place: Point | Minutia) -> QPointF:
        assert self.marking
        return self.screen_point(self.marking.frame.displayed(Point(place.x, place.y)))

    def look_at(self, place: Point | Minutia, zoom: float) -> None:
        super().zoom_by(zoom / self.zoom)
        away = self.on_screen(place) - self.box.sceneBoundingRect().center()
        super().pan_by(away.x(), away.y())

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        super().zoom_by(factor, about)
        self.moved.emit()

    def pan_by(self, right: float, down: float) -> None:
        super().pan_by(right, down)
        self.moved.emit()

    def begin(self, at: QPointF) -> None:
        """Every drag pans."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        distances = [
            QLineF(event.position(), self.on_screen(self.minutiae[at])).length()
            for at in self.paired
        ]
        nearest = min(distances, default=np.inf)
        self.pointed.emit(distances.index(nearest) if nearest <= REACH else None)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ARROWS:
            self.pan_by(*_ARROWS[event.key()])
        else:
            event.ignore()

    def draw(self, painter: QPainter) -> None:
        if not self.marking:
            painter.setPen(QColor("#b8bec7"))
            centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self.viewport().rect().adjusted(30, 0, -30, 0), centred, self.notice)
            return
        to_screen = turning(self.marking.frame) * self.to_screen()
        if self.shows_unpaired:
            others = (each for at, each in enumerate(self.minutiae) if at not in self.paired)
            paint_minutiae(painter, others, to_screen)
        if self.shows_paired:
            paired = (self.minutiae[at] for at in self.paired)
            paint_minutiae(painter, paired, to_screen, paired=True)
        if self.lit is not None:
            at = self.on_screen(self.minutiae[self.paired[self.lit]])
            stroke(painter, circle(at, 1.2 * REACH), HALO, 2.4)
            above = at - QPointF(0, REACH)
            tag(painter, above, QPointF(0, -1), f"Pair {self.lit + 1}", PAIRED_COLOUR)
        self.warn_if_mirrored(painter)
