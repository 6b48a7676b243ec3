"""The Inspect canvas: one stage of the print under its overlays."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPainterPath

from fingerclass_gui.domain.prints import Pixels
from fingerclass_gui.domain.trace import Step
from fingerclass_gui.session.inspection import Inspection
from fingerclass_gui.session.stages import AnyStage, Stage, picture, tone_curve
from fingerclass_gui.ui import theme
from fingerclass_gui.ui.canvas.backdrop import Backdrop
from fingerclass_gui.ui.canvas.glyphs import Overlay, polyline, stroke
from fingerclass_gui.ui.canvas.overlays import OverlayPainter
from fingerclass_gui.ui.canvas.picture import Picture, turning


class Canvas(Picture):
    def __init__(self) -> None:
        self.inspection: Inspection | None = None
        super().__init__()
        self.stage: AnyStage = Stage.ORIGINAL
        self.pointed_at: Step | None = None
        self._tones = tone_curve(0, 0, invert=False)
        self._backdrop: Backdrop | None = None

    def inspect(self, inspection: Inspection | None) -> None:
        same_print = self.inspection and inspection and self.inspection.entry is inspection.entry
        self.inspection, self.pointed_at = inspection, None
        self._backdrop = Backdrop(inspection) if inspection else None
        self.follow(inspection, keep_view=bool(same_print))
        self._show_picture()

    def show_stage(self, stage: AnyStage) -> None:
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

    def marking_changed(self) -> None:
        self.pointed_at = None
        super().marking_changed()

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        if not (self.inspection and self._backdrop):
            return
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(theme.font(bold=True))
        painter.setOpacity(0.35 if self.pointed_at else 1.0)
        to_screen = self.to_screen()
        unturned = turning(self.inspection.frame) * to_screen
        self._backdrop.paint(painter, self.overlays, unturned, self.viewport().rect())
        overlays = OverlayPainter(painter, self.inspection, to_screen)
        overlays.paint(self.overlays, self.pointed_at)
        if self.guide:
            box = QPainterPath()
            box.addRect(QRectF(*self.guide))
            path = box if self.guide_is_box else polyline(*self.guide)
            stroke(painter, path, Overlay.GEOMETRY.colour, 2)
        self.warn_if_mirrored(painter)
        painter.restore()

    def _show_picture(self) -> None:
        if self.inspection:
            pixels = picture(self.inspection.analysis, self.stage)
            # The other stages' colours have a meaning that their captions give.
            adjustable = self.stage in (Stage.ORIGINAL, Stage.ENHANCED)
            self.show_pixels(self._tones[pixels] if adjustable else pixels)
