"""What the canvas says of, and offers for, the place under the pointer."""

from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QMenu

from fingerclass_gui.domain.points import Kind
from fingerclass_gui.session.marking import Marking
from fingerclass_gui.ui.canvas.picture import Picture
from fingerclass_gui.ui.canvas.ticks import tick_at
from fingerclass_gui.ui.widgets import guarded


def menu_at(canvas: Picture, marking: Marking, at: QPointF) -> QMenu:
    menu = QMenu(canvas)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for kind in Kind:
        add = partial(marking.add, kind, canvas.image_point(at))
        menu.addAction(f"Add a {kind} here", guarded(canvas, add))
    if marking.selected is not None:
        kind = marking.marks[marking.selected].kind
        menu.addAction(f"Delete this {kind}", guarded(canvas, marking.delete))
    if change := tick_at(canvas, at):
        menu.addAction(change.words, guarded(canvas, change.make))
    return menu


def describe(marking: Marking, number: int) -> str:
    mark = marking.frame.displayed_mark(marking.marks[number])
    parts = [f"{mark.kind.capitalize()} at x {mark.x:.0f}, y {mark.y:.0f}"]
    if mark.directions:
        parts.append("pointing " + ", ".join(f"{angle:.0f}°" for angle in mark.directions))
    parts.append("placed by hand" if mark.strength is None else f"strength {mark.strength:.2f}")
    return " · ".join(parts)
