"""The print being labelled, with the examiner's own marks and, in assisted mode, the machine's."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QCursor, QPainter, QPainterPath

from fingerclass_gui.domain.points import Kind, Mark
from fingerclass_gui.ui import theme
from fingerclass_gui.ui.canvas import glyphs
from fingerclass_gui.ui.canvas.picture import Picture


def ruled_ends(marks: Sequence[Mark]) -> Sequence[Mark]:
    """A whorl's two deltas, or a loop's core and delta. Other marks give no line."""
    deltas = [mark for mark in marks if mark.kind is Kind.DELTA]
    if len(deltas) == 2:
        return deltas
    return marks if len(marks) == 2 and deltas else ()


def draw_rule(painter: QPainter, start: QPointF, end: QPointF) -> None:
    line = QPainterPath(start)
    line.lineTo(end)
    glyphs.stroke(painter, line, glyphs.OVERLAY_OF[Kind.DELTA].colour, 1.0)


class LabelCanvas(Picture):
    def __init__(self) -> None:
        self.suggested: tuple[Mark, ...] = ()
        self.ruled = False  # whether the line that the FBI's rules use joins the marks
        self.mask_warning = ""  # what the mask may hide
        super().__init__()

    def mark(self, kind: Kind) -> None:
        """Add a point under the pointer or, if that is off the canvas, in the middle."""
        view = self.viewport()
        at = view.mapFromGlobal(QCursor.pos()) if view.underMouse() else view.rect().center()
        if self.marking:
            self.marking.add(kind, self.image_point(QPointF(at)))

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        marking = self.marking
        self.warn_if_mirrored(painter)
        self._warn_of_mask(painter)
        if not marking or not (marking.marks or self.suggested):
            return
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.ruled and (ends := ruled_ends(marking.marks)):
            start, end = (self.screen_point(marking.frame.displayed(one.point)) for one in ends)
            draw_rule(painter, start, end)
        for number, mark in enumerate((*marking.marks, *self.suggested)):
            at, own = (
                self.screen_point(marking.frame.displayed(mark.point)),
                number < len(marking.marks),
            )
            colour = glyphs.OVERLAY_OF[mark.kind].colour
            glyphs.stroke(
                painter, glyphs.mark(mark.kind, at), colour, 2.4 if own else 1.6, dashed=not own
            )
            if number == marking.selected:
                glyphs.ring_selected(painter, at)
        painter.restore()

    def _warn_of_mask(self, painter: QPainter) -> None:
        if self.mask_warning:
            painter.save()
            painter.setFont(theme.font(1.1, bold=True))
            foot = QPointF(self.viewport().width() / 2, self.viewport().height())
            colour = glyphs.Overlay.GEOMETRY.colour
            glyphs.tag(painter, foot, QPointF(0, -1), self.mask_warning, colour)
            painter.restore()
