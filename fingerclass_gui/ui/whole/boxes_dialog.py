"""The dialog in which the boxes of an image are moved, resized, turned, added and removed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.regions import Box
from fingerclass_gui.session.boxing import Boxing
from fingerclass_gui.ui.icons import icon
from fingerclass_gui.ui.whole.box_view import BoxView
from fingerclass_gui.ui.whole.sheet import Sheet
from fingerclass_gui.ui.widgets import Text, action, button

HINT = (
    "Drag a box to move it, a corner to resize it, or its knob towards the fingertip. "
    "Arrows move it, Ctrl with arrows resizes it, [ and ] turn it, and Shift makes each step ten."
)
# A command, its key, and what it adds to which field of the box.
_STEPS = (
    (("Move Left", "Left", "x", -1), ("Move Right", "Right", "x", 1)),
    (("Move Up", "Up", "y", -1), ("Move Down", "Down", "y", 1)),
    (("Narrower", "Ctrl+Left", "width", -2), ("Wider", "Ctrl+Right", "width", 2)),
    (("Shorter", "Ctrl+Down", "height", -2), ("Taller", "Ctrl+Up", "height", 2)),
    # The box leans one way, and so its content is turned the other to stand upright.
    (("Lean Left", "[", "turn", -1), ("Lean Right", "]", "turn", 1)),
)
_SHIFTED = {"[": "{", "]": "}"}
_ICONS = ("undo", "redo", "crop", "boxes", "delete")


class BoxesDialog(Sheet):
    def __init__(self, parent: QWidget, image: Print, boxing: Boxing) -> None:
        view = BoxView(image, boxing)
        super().__init__(parent, "Adjust Boxes", view, HINT)
        self.view, self.boxing, make = view, boxing, self._command
        self.ok.setText("Apply")
        self.undo = make("Undo", "Ctrl+Z", "Take back the last change", partial(boxing.go, -1))
        self.redo = make("Redo", "Ctrl+Shift+Z; Ctrl+Y", "Make it again", partial(boxing.go, 1))
        self.remove = make("Remove Box", "Del; Backspace", "Remove this print’s box", boxing.remove)
        self.draw = action(self, "Draw Box", "D", "Drag round a print to add it", checked=False)
        add = make("Add Box", "A", "Add a box in the middle of the view", self._add)
        walk = [
            make("Next Box", "N; J", "Select the next box", partial(self._walk, 1)),
            make("Previous Box", "P; K", "Select the one before", partial(self._walk, -1)),
        ]
        small, large = [], []
        for text, key, field, amount in (step for pair in _STEPS for step in pair):
            step, tip = partial(self._step, field), f"{text.capitalize()}, for the selected box"
            small.append(make(text, key, tip, partial(step, amount)))
            keys = _SHIFTED.get(key, f"Shift+{key}")
            large.append(make(f"{text} × 10", keys, tip, partial(step, 10 * amount)))
        edits = [[self.undo, self.redo], [self.draw, add, self.remove], walk]
        self.set_menus({"&Edit": edits, "&Box": [small, large]})
        for command, name in zip(edits[0] + edits[1], _ICONS, strict=True):
            command.setIcon(icon(name))
            self.top.addWidget(tool := button(command))
            tool.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.top.addStretch()
        self.facts = Text()
        self.bottom.addWidget(self.facts)
        self.draw.toggled.connect(self._set_drawing)
        view.dropped.connect(lambda: self.draw.setChecked(False))
        boxing.listeners.append(self._refresh)
        self._refresh()

    def reject(self) -> None:
        """Esc gives up a drag, or the drawing of a box, before it gives up the dialog."""
        if self.view.give_up() or self.draw.isChecked():
            self.draw.setChecked(False)
            self.boxing.go(0)
        else:
            super().reject()

    def _command(self, text: str, keys: str, tip: str, do: Callable[[], None]) -> QAction:
        def run() -> None:
            if self.view.give_up():
                self.boxing.go(0)
            do()
            self.boxing.settle()

        return action(self, text, keys, tip, run)

    def _set_drawing(self, drawing: bool) -> None:
        self.view.drawing = drawing
        shape = Qt.CursorShape
        self.view.viewport().setCursor(shape.CrossCursor if drawing else shape.ArrowCursor)

    def _add(self) -> None:
        at = self.view.image_point(QPointF(self.view.viewport().rect().center()))
        box, (width, height) = self.boxing.box, self.boxing.size
        self.boxing.add(Box(at.x, at.y, min(box.width, width // 2), min(box.height, height)))

    def _walk(self, by: int) -> None:
        self.boxing.select(self.boxing.selected + by)

    def _step(self, field: str, amount: int) -> None:
        box = self.boxing.box
        self.boxing.change(replace(box, **{field: getattr(box, field) + amount}))

    def _refresh(self) -> None:
        boxing, box = self.boxing, self.boxing.box
        self.undo.setEnabled(boxing.can_undo)
        self.redo.setEnabled(boxing.can_redo)
        self.remove.setEnabled(len(boxing.drafts) > 1)
        self.facts.setText(
            f"Box {boxing.selected + 1} of {len(boxing.drafts)}  ·  {box.width} × {box.height} px"
            f" at x {box.x:.0f}, y {box.y:.0f}  ·  turned {round(box.turn, 1):g}°"
        )
