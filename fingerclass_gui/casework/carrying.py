"""What becomes of points and labels when a print is cut from its image in another way."""

from collections.abc import Iterable
from dataclasses import replace

from fingerclass_gui.domain.cases import UNEDITED, Edit
from fingerclass_gui.domain.points import Mark, Point
from fingerclass_gui.domain.regions import Box, Region
from fingerclass_gui.engine.cutting import Size, to_image, to_print, whole_box
from fingerclass_gui.store import bodies
from fingerclass_gui.store.case import Change


def same_finger(one: Region, other: Region, size: Size) -> bool:
    """Whether each of two regions of an image holds the other's centre."""
    a, b = (region.box or whole_box(size) for region in (one, other))
    return holds(a, Point(b.x, b.y)) and holds(b, Point(a.x, a.y))


def holds(box: Box, point: Point) -> bool:
    """Whether a point of the image lies in a box."""
    return _within(box, to_print(point, (0, 0), Region(box=box)))


def carried_marks(marks: Iterable[Mark], old: Region, new: Region, size: Size) -> tuple[Mark, ...]:
    """The marks on the same ridges in the new frame, less those that fall outside it."""
    moved = []
    for mark in marks:
        at = _carried(mark.point, old, new, size)
        directions = tuple(_carried_angle(angle, old, new) for angle in mark.directions)
        if _within(new.box or whole_box(size), at):
            moved.append(replace(mark, x=at.x, y=at.y, directions=directions))
    return tuple(moved)


def carried_edit(edit: Edit, old: Region, new: Region, size: Size) -> Edit:
    """The corrections in the new frame. A box that has left their finger starts afresh."""
    if old == new:
        return edit
    made_on = edit.made_on or old
    if edit == UNEDITED or not same_finger(made_on, new, size):
        return UNEDITED
    marks = edit.marks and (carried_marks(edit.marks, old, new, size) or None)
    turn = edit.turn and half_turns(90 - _carried_angle(90 - edit.turn, old, new))
    # Ticks hold only for their own line, so they go if any point does.
    line = tuple(_carried(end, old, new, size) for end in edit.line)
    whole = all(_within(new.box or whole_box(size), end) for end in line)
    if edit.crossings is None or not whole or len(marks or ()) != len(edit.marks or ()):
        return Edit(marks, turn, made_on=made_on)
    crossings = tuple(_carried(at, old, new, size) for at in edit.crossings)
    return Edit(marks, turn, crossings, line, made_on)


def carry_change(
    label_id: str, marks: Iterable[Mark], given_on: Region, now: Region, size: Size
) -> Change:
    """The entry that says whether a label counts for the print as it now is, and moves its marks.

    A mirror turns a left loop into a right one, and another finger has a class of its own.
    """
    counts = given_on.mirrored == now.mirrored and same_finger(given_on, now, size)
    moved = bodies.from_marks(carried_marks(marks, given_on, now, size))
    return Change("carry", {"id": label_id, "counts": counts, "marks": moved})


def half_turns(degrees: float) -> float:
    """An angle from -180 to 180, to a tenth of a degree."""
    return round(180 - (180 - degrees) % 360, 1)


def _carried(point: Point, old: Region, new: Region, size: Size) -> Point:
    at = to_print(to_image(point, size, old), size, new)
    return Point(round(at.x, 3), round(at.y, 3))


def _carried_angle(angle: float, old: Region, new: Region) -> float:
    on_image = (180 - angle if old.mirrored else angle) - (old.box.turn if old.box else 0)
    turned = on_image + (new.box.turn if new.box else 0)
    return (180 - turned if new.mirrored else turned) % 360


def _within(box: Box, point: Point) -> bool:
    return -1 < point.x < box.width and -1 < point.y < box.height
