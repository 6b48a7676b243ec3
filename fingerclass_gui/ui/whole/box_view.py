"""Every print's box on the whole image, with handles on the selected one."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPolygonF

from fingerclass_gui.domain.points import Point
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.regions import Box
from fingerclass_gui.engine.cutting import corners
from fingerclass_gui.session.boxing import Boxing
from fingerclass_gui.ui.canvas import glyphs
from fingerclass_gui.ui.canvas.gestures import REACH
from fingerclass_gui.ui.whole.view import Drag, WholeView

STALK = 24  # screen pixels from a box's top to the knob that turns it
SELECTED, OTHERS = QColor("#ffe14d"), QColor("#28b0ff")


class BoxView(WholeView):
    """While `drawing`, the next drag makes a new box."""

    def __init__(self, image: Print, boxing: Boxing) -> None:
        self.boxing, self.drawing = boxing, False
        super().__init__(image)
        boxing.listeners.append(self.viewport().update)
        self.dropped.connect(boxing.settle)

    def extent(self) -> QRectF:
        """The image and every box, with room for a knob, since a box may reach past the edge."""
        points = [QPointF(p.x, p.y) for one in self.boxing.drafts for p in corners(one.box)]
        whole = super().extent().united(QPolygonF(points).boundingRect())
        room = max(whole.height(), whole.width() / 2) * 0.04
        return whole.adjusted(-room, -room, room, room)

    def knob(self) -> QPointF:
        box = self.boxing.box
        left, right, *_ = self._corners(box)
        return glyphs.towards((left + right) / 2, 90 - box.turn, STALK)

    def begin(self, at: QPointF) -> Drag | None:
        boxing, point = self.boxing, self.image_point(at)
        if self.drawing:
            return partial(self._draw_box, point, len(boxing.drafts))
        reaches = [QLineF(at, spot).length() for spot in (*self._corners(boxing.box), self.knob())]
        if min(reaches) <= REACH:
            handle = reaches.index(min(reaches))
            return boxing.aim if handle == 4 else partial(boxing.stretch, boxing.box, handle)
        if (number := boxing.box_at(point)) is None:
            return None
        boxing.select(number)
        return partial(self._move_box, boxing.box, point)

    def draw(self, painter: QPainter) -> None:
        boxing = self.boxing
        for number, draft in enumerate(boxing.drafts):
            colour = SELECTED if number == boxing.selected else OTHERS
            points = self._corners(draft.box)
            glyphs.stroke(painter, glyphs.polyline(*points, closed=True), colour, 2)
            glyphs.stroke(painter, glyphs.polyline(*points[:2]), colour, 4)  # its top
            room = round(QLineF(*points[2:]).length())
            # A title that is wider than its box would cover its neighbours'.
            fits = painter.fontMetrics().horizontalAdvance(draft.title) + 10 < room
            if draft.title and (fits or number == boxing.selected):
                foot = (points[2] + points[3]) / 2
                glyphs.tag(painter, foot, QPointF(0, -1), draft.title, colour)
        left, right, *_ = points = self._corners(boxing.box)
        for point in points:
            glyphs.stroke(painter, glyphs.square(point), SELECTED, 2)
        glyphs.stroke(painter, glyphs.polyline((left + right) / 2, self.knob()), SELECTED, 1.3)
        glyphs.stroke(painter, glyphs.circle(self.knob(), 6), SELECTED, 2)

    def _corners(self, box: Box) -> list[QPointF]:
        return [self.screen_point(corner) for corner in corners(box)]

    def _move_box(self, box: Box, start: Point, to: Point) -> None:
        right, down = round(to.x - start.x), round(to.y - start.y)
        self.boxing.change(replace(box, x=box.x + right, y=box.y + down))

    def _draw_box(self, start: Point, count: int, to: Point) -> None:
        size = round(abs(to.x - start.x)), round(abs(to.y - start.y))
        box = Box((start.x + to.x) / 2, (start.y + to.y) / 2, *size)
        (self.boxing.add if len(self.boxing.drafts) == count else self.boxing.change)(box)
