"""The commands that draw the ridge area, and their bar, which shows only while one draws."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSlider

from fingerclass_gui.ui import widgets
from fingerclass_gui.ui.canvas.gestures import Tool
from fingerclass_gui.ui.canvas.glyphs import Overlay
from fingerclass_gui.ui.inspect.area_gestures import USUAL_BRUSH_MM, AreaGestures
from fingerclass_gui.ui.inspect.workspace import InspectWorkspace
from fingerclass_gui.ui.layouts import PanelWidget, hbox, stretch, vbox
from fingerclass_gui.ui.theme import icon
from fingerclass_gui.viewmodels.inspection import Inspection

MAX_BRUSH_MM = 15
POLYGON_HINT = "Click the corners and then Enter, or drag round. Shift swaps adding and removing."
BRUSH_HINT = "Drag to paint. Shift swaps adding and removing. The arrow keys pan."
EMPTY_HINT = "The area is empty: draw round the print, or paint it."


class AreaCommands(QObject):
    """`move` is the tool to go back to. The polygon and the brush join its group."""

    def __init__(self, workspace: InspectWorkspace, move: QAction) -> None:
        super().__init__(workspace)
        self._workspace, make = workspace, partial(widgets.action, workspace)
        self.gestures = AreaGestures(workspace.canvas)
        workspace.gestures.cancelled.connect(self.gestures.cancel)
        tip = "Draw the ridge area yourself, as a polygon"
        self.polygon = make("Draw Ridge Area", "P", tip, icon="area", checked=False)
        tip = "Paint the ridge area with a brush"
        self.brush = make("Paint Ridge Area", "Shift+P", tip, icon="brush", checked=False)
        for tool in (self.polygon, self.brush):
            tool.setActionGroup(move.actionGroup())
            tool.toggled.connect(self._tool_changed)
        tip = "Take what you draw out of the area, in place of adding it"
        self.remove = make("Remove from Area", "E", tip, icon="remove", checked=False)
        self.remove.toggled.connect(self._tool_changed)

        self.size = QSlider(Qt.Orientation.Horizontal)
        self.size.setRange(1, MAX_BRUSH_MM)
        self.size.setPageStep(3)
        self.size.setValue(USUAL_BRUSH_MM)
        self.size.setFixedWidth(80)
        self.size.valueChanged.connect(self._refresh)
        widgets.describe(self.size, "The brush’s width (, and .)")
        self.sizes = [
            make("Smaller Brush", ",", "Make the brush narrower", partial(self._resize, -1)),
            make("Larger Brush", ".", "Make the brush wider", partial(self._resize, 1)),
        ]
        edit = self._command
        tip = "Empty the ridge area, to draw it from nothing"
        self.clear = edit("Clear Area", "Ctrl+Shift+A", tip, Inspection.clear_area)
        tip = "Drop the drawn area, and go back to the machine’s"
        self.reset = edit("Reset Area", "Ctrl+Alt+A", tip, Inspection.reset_area)
        tip = "Make the region of interest that the file holds your own ridge area"
        self.take_stored = edit("Take Stored Area", "Shift+T", tip, Inspection.take_stored_area)
        self.done = QAction("Done", self, toolTip="Put these tools away (Esc)")
        self.done.triggered.connect(move.trigger)
        self.opener = QAction(icon("area"), "Area", self, toolTip="Draw the ridge area (P)")
        self.opener.setCheckable(True)
        self.opener.triggered.connect(lambda on: (self.polygon if on else move).trigger())

        self._width, self._hint = widgets.TextLabel(), widgets.TextLabel(tone="muted", scale=0.9)
        self._hint.setMinimumWidth(1)
        self.bar = self._make_bar()
        workspace.viewer.add_bar(self.bar, self.opener)
        workspace.changed.connect(self._refresh)
        self._refresh()

    @property
    def menu(self) -> list[list[QAction]]:
        tools = [self.polygon, self.brush, self.remove]
        return [tools, self.sizes, [self.clear, self.reset, self.take_stored]]

    def _make_bar(self) -> PanelWidget:
        commands = self.polygon, self.brush, self.remove, self.clear, self.reset, self.done
        for command, name in zip(
            commands, ("Polygon", "Brush", "Remove", "Clear", "Machine’s", "Done"), strict=True
        ):
            command.setIconText(name)
        polygon, brush, remove, clear, reset, done = buttons = [*map(widgets.tool_button, commands)]
        for control in (*buttons, self.size):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        row = hbox(polygon, brush, 4, self.size, self._width, 10, remove, spacing=3)
        row = hbox(row, stretch(1), clear, reset, done, spacing=3)
        bar = PanelWidget()
        bar.setLayout(vbox(row, self._hint, margins=(8, 4, 6, 5), spacing=3))
        return bar

    def _command(self, text: str, keys: str, tip: str, do: Callable[[Inspection], None]) -> QAction:
        def run() -> None:
            self._workspace.gestures.cancel()
            if self._workspace.inspection:
                do(self._workspace.inspection)

        return widgets.action(self._workspace, text, keys, tip, run)

    def _resize(self, by_mm: int) -> None:
        self.size.setValue(self.size.value() + by_mm)

    def _tool_changed(self) -> None:
        workspace, gestures, brushing = self._workspace, self.gestures, self.brush.isChecked()
        active = brushing or self.polygon.isChecked()
        if active and (active, brushing) != (gestures.active, gestures.brushing):
            workspace.gestures.cancel()
            workspace.gestures.use(Tool.AREA)
            workspace.viewer.switches[Overlay.OUTLINE].setChecked(True)
            workspace.canvas.setFocus()
        elif gestures.active and not active:
            self.remove.setChecked(False)  # or the next polygon would begin by removing
        gestures.active, gestures.brushing = active, brushing
        self._refresh()

    def _refresh(self) -> None:
        inspection, gestures = self._workspace.inspection, self.gestures
        gestures.removing, gestures.brush_mm = self.remove.isChecked(), self.size.value()
        area = inspection.area if inspection else None
        for tool in (self.polygon, self.brush, self.clear):
            tool.setEnabled(inspection is not None)
        self.remove.setEnabled(gestures.active)
        for command in self.sizes:
            command.setEnabled(gestures.brushing)
        for control in (self.size, self._width):
            control.setEnabled(gestures.brushing)
        self.reset.setEnabled(area is not None)
        self.take_stored.setEnabled(bool(inspection and inspection.stored_area))
        self._width.setText(f"{gestures.brush_mm} mm")
        hint = BRUSH_HINT if gestures.brushing else POLYGON_HINT
        self._hint.setText(EMPTY_HINT if area and inspection and not inspection.outlines else hint)
        self.bar.setVisible(gestures.active)
        self.opener.setChecked(gestures.active)
        self._workspace.canvas.viewport().update()
        if inspection:
            inspection.hold_turn(gestures.active)
