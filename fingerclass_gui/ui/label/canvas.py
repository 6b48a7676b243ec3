"""The print being labelled, with the examiner's own marks and, in assisted mode, the machine's."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from fingerclass_gui.api import Mark
from fingerclass_gui.ui.canvas import glyphs
from fingerclass_gui.ui.canvas.picture import Picture


class LabelCanvas(Picture):
    def __init__(self) -> None:
        self.suggested: tuple[Mark, ...] = ()
        super().__init__()

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        marking = self.marking
        self.warn_if_mirrored(painter)
        if not marking or not (marking.marks or self.suggested):
            return
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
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
                glyphs.stroke(painter, glyphs.circle(at, 2 * glyphs.RADIUS), QColor("white"), 1.2)
        painter.restore()
