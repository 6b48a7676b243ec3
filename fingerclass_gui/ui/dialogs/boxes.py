"""The dialog in which the boxes of an image are moved, resized, turned, added and removed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QAction, QPainter, QPolygonF
from PySide6.QtWidgets import QWidget

from fingerclass_gui.domain.points import Point
from fingerclass_gui.domain.prints import Box, Print
from fingerclass_gui.engine.splitting.cutting import corners
from fingerclass_gui.ui.canvas import glyphs
from fingerclass_gui.ui.canvas.view import DragHandler, DragView, picked
from fingerclass_gui.ui.dialogs.whole_image import (
    SELECTED_COLOUR,
    UNSELECTED_COLOUR,
    WholeImageDialog,
)
from fingerclass_gui.ui.theme import icon
from fingerclass_gui.ui.widgets import TextLabel, action, tool_button
from fingerclass_gui.viewmodels.boxes import BoxEditor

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

KNOB_DISTANCE = 24  # screen pixels from a box's top to the knob that turns it


class BoxesDialog(WholeImageDialog):
    def __init__(self, parent: QWidget, image: Print, boxes: BoxEditor) -> None:
        view = BoxView(image, boxes)
        super().__init__(parent, "Adjust Boxes", view, HINT)
        self.view, self.boxes, make = view, boxes, self._command
        self.ok.setText("Apply")
        self.undo = make("Undo", "Ctrl+Z", "Take back the last change", partial(boxes.go, -1))
        self.redo = make("Redo", "Ctrl+Shift+Z; Ctrl+Y", "Make it again", partial(boxes.go, 1))
        self.remove = make("Remove Box", "Del; Backspace", "Remove this print’s box", boxes.remove)
        self.draw = action(self, "Draw Box", "D", "Drag round a print to add it", checked=False)
        add = make("Add Box", "A", "Add a box in the middle of the view", self._add)
        selects = [
            make("Next Box", "N; J", "Select the next box", partial(self._select, 1)),
            make("Previous Box", "P; K", "Select the one before", partial(self._select, -1)),
        ]
        small, large = [], []
        for text, key, field, amount in (step for pair in _STEPS for step in pair):
            step, tip = partial(self._step, field), f"{text.capitalize()}, for the selected box"
            small.append(make(text, key, tip, partial(step, amount)))
            keys = _SHIFTED.get(key, f"Shift+{key}")
            large.append(make(f"{text} × 10", keys, tip, partial(step, 10 * amount)))
        edits = [[self.undo, self.redo], [self.draw, add, self.remove], selects]
        self.set_menus({"&Edit": edits, "&Box": [small, large]})
        for command, name in zip(edits[0] + edits[1], _ICONS, strict=True):
            command.setIcon(icon(name))
            self.top.addWidget(tool := tool_button(command))
            tool.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.top.addStretch()
        self.facts = TextLabel()
        self.bottom.addWidget(self.facts)
        self.draw.toggled.connect(self._set_drawing)
        view.dropped.connect(lambda: self.draw.setChecked(False))
        boxes.listeners.append(self._refresh)
        self._refresh()

    def reject(self) -> None:
        """Cancel a drag or the drawing of a box, if there is one, and otherwise the dialog."""
        if self.view.cancel_drag() or self.draw.isChecked():
            self.draw.setChecked(False)
            self.boxes.go(0)
        else:
            super().reject()

    def _command(self, text: str, keys: str, tip: str, do: Callable[[], None]) -> QAction:
        def run() -> None:
            if self.view.cancel_drag():
                self.boxes.go(0)
            do()
            self.boxes.settle()

        return action(self, text, keys, tip, run)

    def _set_drawing(self, drawing: bool) -> None:
        self.view.drawing = drawing
        shape = Qt.CursorShape
        self.view.viewport().setCursor(shape.CrossCursor if drawing else shape.ArrowCursor)

    def _add(self) -> None:
        at = self.view.image_point(QPointF(self.view.viewport().rect().center()))
        box, (width, height) = self.boxes.box, self.boxes.size
        self.boxes.add(Box(at.x, at.y, min(box.width, width // 2), min(box.height, height)))

    def _select(self, by: int) -> None:
        self.boxes.select(self.boxes.selected + by)

    def _step(self, field: str, amount: int) -> None:
        box = self.boxes.box
        self.boxes.change(replace(box, **{field: getattr(box, field) + amount}))

    def _refresh(self) -> None:
        boxes, box = self.boxes, self.boxes.box
        self.undo.setEnabled(boxes.can_undo)
        self.redo.setEnabled(boxes.can_redo)
        self.remove.setEnabled(len(boxes.drafts) > 1)
        self.facts.setText(
            f"Box {boxes.selected + 1} of {len(boxes.drafts)}  ·  {box.width} × {box.height} px"
            f" at x {box.x:.0f}, y {box.y:.0f}  ·  turned {round(box.turn, 1):g}°"
        )


class BoxView(DragView):
    """Every print's box, with handles on the selected one. While `drawing`, a drag adds a box."""

    def __init__(self, image: Print, boxes: BoxEditor) -> None:
        self.boxes, self.drawing = boxes, False
        super().__init__(image)
        boxes.listeners.append(self.viewport().update)
        self.dropped.connect(boxes.settle)

    def extent(self) -> QRectF:
        """The image and every box, with room for a knob, since a box may reach past the edge."""
        points = [QPointF(p.x, p.y) for one in self.boxes.drafts for p in corners(one.box)]
        whole = super().extent().united(QPolygonF(points).boundingRect())
        room = max(whole.height(), whole.width() / 2) * 0.04
        return whole.adjusted(-room, -room, room, room)

    def knob(self) -> QPointF:
        """Where the handle that turns the selected box lies on the screen."""
        box = self.boxes.box
        left, right, *_ = self._corners(box)
        return glyphs.towards((left + right) / 2, 90 - box.turn, KNOB_DISTANCE)

    def begin_drag(self, at: QPointF) -> DragHandler | None:
        boxes, point = self.boxes, self.image_point(at)
        if self.drawing:
            return partial(self._draw_box, point, len(boxes.drafts))
        if (handle := picked(at, [*self._corners(boxes.box), self.knob()])) is not None:
            return boxes.aim if handle == 4 else partial(boxes.stretch, boxes.box, handle)
        if (number := boxes.box_at(point)) is None:
            return None
        boxes.select(number)
        return partial(self._move_box, boxes.box, point)

    def draw(self, painter: QPainter) -> None:
        boxes = self.boxes
        for number, draft in enumerate(boxes.drafts):
            colour = SELECTED_COLOUR if number == boxes.selected else UNSELECTED_COLOUR
            points = self._corners(draft.box)
            glyphs.stroke(painter, glyphs.polyline(*points, closed=True), colour, 2)
            glyphs.stroke(painter, glyphs.polyline(*points[:2]), colour, 4)  # its top
            room = round(QLineF(*points[2:]).length())
            # A title that is wider than its box would cover its neighbours'.
            fits = painter.fontMetrics().horizontalAdvance(draft.title) + 10 < room
            if draft.title and (fits or number == boxes.selected):
                foot = (points[2] + points[3]) / 2
                glyphs.paint_tag(painter, foot, QPointF(0, -1), draft.title, colour)
        left, right, *_ = points = self._corners(boxes.box)
        for point in points:
            glyphs.stroke(painter, glyphs.square(point), SELECTED_COLOUR, 2)
        stalk = glyphs.polyline((left + right) / 2, self.knob())
        glyphs.stroke(painter, stalk, SELECTED_COLOUR, 1.3)
        glyphs.stroke(painter, glyphs.circle(self.knob(), 6), SELECTED_COLOUR, 2)

    def _corners(self, box: Box) -> list[QPointF]:
        return [self.screen_point(corner) for corner in corners(box)]

    def _move_box(self, box: Box, start: Point, to: Point) -> None:
        right, down = round(to.x - start.x), round(to.y - start.y)
        self.boxes.change(replace(box, x=box.x + right, y=box.y + down))

    def _draw_box(self, start: Point, count: int, to: Point) -> None:
        size = round(abs(to.x - start.x)), round(abs(to.y - start.y))
        box = Box((start.x + to.x) / 2, (start.y + to.y) / 2, *size)
        if len(self.boxes.drafts) == count:
            self.boxes.add(box)
        else:
            self.boxes.change(box)
