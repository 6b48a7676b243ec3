"""The regions that cropping and turning a print lead to. Places are given as displayed."""

from dataclasses import replace

from fingerclass_gui.casework.carrying import half_turns
from fingerclass_gui.domain.frame import Frame
from fingerclass_gui.domain.points import Point
from fingerclass_gui.domain.regions import Box, Region
from fingerclass_gui.engine.cutting import Size, to_image, whole_box

LEAST_SIDE = 16  # px: a smaller box is a slip of the hand


def cropped(region: Region, size: Size, frame: Frame, start: Point, end: Point) -> Region | None:
    """The part of a displayed print between two corners, upright as it shows. None if too small."""
    left, right = sorted(round(min(max(p.x, 0), frame.width - 1)) for p in (start, end))
    top, bottom = sorted(round(min(max(p.y, 0), frame.height - 1)) for p in (start, end))
    width, height = right - left + 1, bottom - top + 1
    if min(width, height) < LEAST_SIDE:
        return None
    centre = to_image(frame.on_image(Point((left + right) / 2, (top + bottom) / 2)), size, region)
    turn = _turn(region, size, frame.turn)
    return replace(region, box=Box(centre.x, centre.y, width, height, turn))


def quarter_turned(region: Region, size: Size, degrees: int) -> Region:
    """The same pixels, turned 90° or -90° anticlockwise as they show."""
    box = region.box or whole_box(size)
    box = Box(box.x, box.y, box.height, box.width, _turn(region, size, degrees))
    return replace(region, box=None if box == whole_box(size) else box)


def _turn(region: Region, size: Size, degrees: float) -> float:
    box = region.box or whole_box(size)
    return half_turns(box.turn + (-degrees if region.mirrored else degrees))
