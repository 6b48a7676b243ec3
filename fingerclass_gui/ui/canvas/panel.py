"""The canvas between its row of stages and its legend, whose entries are the overlays' switches."""

from functools import partial

from PySide6.QtCore import QPoint, QSize
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from fingerclass_gui.session.inspection import Inspection
from fingerclass_gui.session.stages import PAPER_STAGES, AnyStage, Stage
from fingerclass_gui.ui import theme
from fingerclass_gui.ui.canvas.glyphs import USUAL, Overlay
from fingerclass_gui.ui.canvas.legend import swatch
from fingerclass_gui.ui.canvas.tones import Tones
from fingerclass_gui.ui.canvas.view import Canvas
from fingerclass_gui.ui.canvas.zooming import zoom_commands
from fingerclass_gui.ui.icons import drawn, icon
from fingerclass_gui.ui.widgets import Text, action, button

NARROWEST = 28  # px: where the legend lacks room, a switch keeps its symbol and cuts its name


class CanvasPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        canvas = self.canvas = Canvas()
        self.tones = Tones(canvas, self)
        self._caption = Text(tone="muted")
        self._caption.setContentsMargins(12, 0, 0, 5)
        self._caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._zoom = Text(tone="muted")
        canvas.zoomed.connect(self._show_zoom)
        self._make_actions()

        top, legend = QHBoxLayout(), QHBoxLayout()
        for command in (*self.stages.values(), self.paper):
            top.addWidget(button(command))
        top.addStretch()
        top.addWidget(self._zoom)
        top.addSpacing(4)
        self._adjust_button = button(self.adjust)
        top.addWidget(button(self.fit))
        top.addWidget(self._adjust_button)
        legend.addStretch()
        self._legend = {overlay: button(command) for overlay, command in self.every_switch.items()}
        for switch in self._legend.values():
            legend.addWidget(switch)
            switch.setIconSize(QSize(16, 16))
            switch.setFont(theme.font(0.9))
            switch.setStyleSheet("QToolButton { padding: 4px 0 4px 2px; }")
            switch.setMinimumWidth(NARROWEST)
        legend.addStretch()
        for row in (top, legend):
            row.setContentsMargins(6, 5, 6, 5)
            row.setSpacing(3)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(top)
        layout.addWidget(self._caption)
        layout.addWidget(canvas, 1)
        layout.addLayout(legend)
        self._show_stage(Stage.ORIGINAL)

    def inspect(self, inspection: Inspection | None) -> None:
        self.canvas.inspect(inspection)
        self._legend[Overlay.STORED].setVisible(bool(inspection and inspection.print.stored.marks))

    def _make_actions(self) -> None:
        canvas, make = self.canvas, partial(action, self)
        group = QActionGroup(self)
        self.stages: dict[Stage, QAction] = {}
        for number, stage in enumerate(Stage, 1):
            show, first = partial(self._show_stage, stage), number == 1
            command = make(stage.title, f"Ctrl+{number}", stage.meaning, show, checked=first)
            self.stages[stage] = group.addAction(command)
        tip = "Step through the stages of the learning paper’s recipe"
        paper = make("Paper", f"Ctrl+{len(Stage) + 1}", tip, self._next_paper_stage, checked=False)
        self.paper = group.addAction(paper)
        self.every_switch: dict[Overlay, QAction] = {}
        for overlay in Overlay:
            symbol, tip = drawn(partial(swatch, overlay)), f"Show {overlay.meaning}"
            command = make(overlay.title, overlay.key, tip, icon=symbol, checked=overlay in USUAL)
            command.setIconVisibleInMenu(False)
            command.toggled.connect(partial(canvas.switch, overlay))
            self.every_switch[overlay] = command
        # Only these are remembered: minutiae take time to find, so they are off at every start.
        self.switches = {o: switch for o, switch in self.every_switch.items() if o in USUAL}
        self._hidden = set(USUAL)
        self.bare = make(
            "Hide or Show All", "H", "Hide the overlays, or bring them back", self._bare
        )
        *steps, self.fit = zoom_commands(self, canvas.zoom_by, canvas.fit)
        actual = make("Actual Pixels", "0", "Zoom to 100%", lambda: canvas.zoom_by(1 / canvas.zoom))
        self.zooms = [*steps, actual, self.fit]
        tip = "Brightness, contrast and inversion, for viewing"
        self.adjust = make("Adjust…", "B", tip, self._show_tones, icon=icon("tone"))
        tip = "Swap light and dark on the screen alone: the verdict does not change"
        self.invert = make("Invert View Only", "I", tip, checked=False)
        self.invert.toggled.connect(self.tones.invert.setChecked)
        self.tones.invert.toggled.connect(self.invert.setChecked)

    def _bare(self) -> None:
        shown = set(self.canvas.overlays)
        for overlay, switch in self.every_switch.items():
            switch.setChecked(not shown and overlay in self._hidden)
        self._hidden = shown or self._hidden

    def _next_paper_stage(self) -> None:
        stage = self.canvas.stage
        number = (PAPER_STAGES.index(stage) + 1) % len(PAPER_STAGES) if stage in PAPER_STAGES else 0
        self._show_stage(stage := PAPER_STAGES[number])
        self._caption.say(
            f"{stage.meaning} ({number + 1} of {len(PAPER_STAGES)}; press again for the next)"
        )

    def _show_stage(self, stage: AnyStage) -> None:
        self.canvas.show_stage(stage)
        self._caption.say("" if stage is Stage.ORIGINAL else stage.meaning)

    def _show_tones(self) -> None:
        corner = self._adjust_button.mapToGlobal(self._adjust_button.rect().bottomRight())
        self.tones.move(corner - QPoint(self.tones.sizeHint().width(), -4))
        self.tones.show()
        self.tones.brightness.setFocus()

    def _show_zoom(self, zoom: float) -> None:
        self._zoom.setText(f"{zoom:.0%}")
