"""Editing an image's boxes, and cropping or turning a print. Nothing here changes the case."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from fingerclass_gui.case import cuts
from fingerclass_gui.domain.cases import CasePrint, Filing
from fingerclass_gui.domain.points import DisplayFrame, Point
from fingerclass_gui.domain.prints import Box, Region
from fingerclass_gui.engine.splitting.cutting import ImageSize, corners, to_image, whole_box
from fingerclass_gui.store.case import Case

MIN_BOX_SIDE = 16  # px: a smaller box is a slip of the hand


@dataclass(frozen=True)
class DraftBox:
    """A box, with the print that it belongs to unless it is new."""

    box: Box
    title: str = "new"
    print_id: int | None = None


class BoxEditor:
    """The boxes of one image. Changes show at once, and `settle` makes them one undoable step."""

    def __init__(self, case: Case, print_: CasePrint, size: ImageSize) -> None:
        self._case, self._print, self.size = case, print_, size
        self.drafts = tuple(
            DraftBox(
                one.cut.region.box or whole_box(size),
                ", ".join(filter(None, (one.part, "mirrored" if one.cut.region.mirrored else ""))),
                one.id,
            )
            for one in cuts.prints_of_image(case, print_)
        )
        self.selected = [draft.print_id for draft in self.drafts].index(print_.id)
        self.listeners: list[Callable[[], None]] = []
        self._steps, self._step = [self.drafts], 0

    @property
    def box(self) -> Box:
        return self.drafts[self.selected].box

    @property
    def can_undo(self) -> bool:
        return self._step > 0

    @property
    def can_redo(self) -> bool:
        return self._step < len(self._steps) - 1

    def box_at(self, point: Point) -> int | None:
        """The smallest box that holds a point."""
        around = [n for n, draft in enumerate(self.drafts) if cuts.box_contains(draft.box, point)]
        boxes = [draft.box for draft in self.drafts]
        return min(around, key=lambda n: boxes[n].width * boxes[n].height, default=None)

    def select(self, number: int) -> None:
        self._show(self.drafts, number % len(self.drafts))

    def change(self, box: Box) -> None:
        """Put the selected box here, with its centre on the image and its size within reason."""
        (width, height), longest = self.size, math.ceil(math.hypot(*self.size))
        box = Box(
            min(max(round(box.x, 1), 0.0), width - 1.0),
            min(max(round(box.y, 1), 0.0), height - 1.0),
            min(max(box.width, MIN_BOX_SIDE), longest),
            min(max(box.height, MIN_BOX_SIDE), longest),
            cuts.normalise_angle(box.turn),
        )
        drafts = list(self.drafts)
        drafts[self.selected] = replace(drafts[self.selected], box=box)
        self._show(tuple(drafts), self.selected)

    def stretch(self, start: Box, corner: int, to: Point) -> None:
        """Take a corner of `start` to a point, while the opposite corner stays."""
        fixed, angle = corners(start)[(corner + 2) % 4], math.radians(start.turn)
        x, y = to.x - fixed.x, to.y - fixed.y
        width = round(abs(x * math.cos(angle) + y * math.sin(angle)))
        height = round(abs(y * math.cos(angle) - x * math.sin(angle)))
        self.change(Box(fixed.x + x / 2, fixed.y + y / 2, width, height, start.turn))

    def aim(self, tip: Point) -> None:
        """Turn the selected box so that its top faces a point."""
        box = self.box
        self.change(replace(box, turn=math.degrees(math.atan2(tip.x - box.x, box.y - tip.y))))

    def add(self, box: Box) -> None:
        self._show((*self.drafts, DraftBox(box)), len(self.drafts))
        self.change(box)

    def remove(self) -> None:
        """Remove the selected box, unless it is the last."""
        if self.drafts[1:]:
            self._show(self.drafts[: self.selected] + self.drafts[self.selected + 1 :], 0)

    def settle(self) -> None:
        if self.drafts != self._steps[self._step]:
            self._steps[self._step + 1 :] = [self.drafts]
            self.go(1)

    def go(self, steps: int) -> None:
        """Undo (-1), redo (1), or drop what has not been settled (0)."""
        self._step = min(max(self._step + steps, 0), len(self._steps) - 1)
        self._show(self._steps[self._step], self.selected)

    def cut_states(self) -> dict[int, cuts.CutState]:
        """The `CutState` of every print of the image, with a new number for each new box."""
        case, old = self._case, self._print.cut
        wanted, number = {}, case.prints.next_id - 1
        filing = Filing(self._print.filing.subject)
        boxes = {draft.print_id: draft.box for draft in self.drafts}
        for first in self._steps[0]:
            assert first.print_id
            now, box = cuts.cut_state(case, first.print_id), boxes.get(first.print_id)
            if box is None:
                now = replace(now, listed=False)
            elif box != first.box:
                now = cuts.with_region(case, first.print_id, replace(now.cut.region, box=box))
            wanted[first.print_id] = now
        for draft in self.drafts:
            if draft.print_id is None:
                # Every finger of a photograph is a mirror image, but not every print of a page.
                mirrored = old.region.mirrored and self._print.first.region.mirrored
                region = replace(old.region, box=draft.box, mirrored=mirrored)
                number += 1
                cut = replace(old, region=region, position=None)
                wanted[number] = cuts.CutState(cut, filing=filing)
        return wanted

    def _show(self, drafts: tuple[DraftBox, ...], selected: int) -> None:
        self.drafts, self.selected = drafts, min(selected, len(drafts) - 1)
        for listener in self.listeners:
            listener()


def cropped(
    region: Region, size: ImageSize, frame: DisplayFrame, start: Point, end: Point
) -> Region | None:
    """The part of a displayed print between two corners, upright as it shows. None if too small."""
    left, right = sorted(round(min(max(p.x, 0), frame.width - 1)) for p in (start, end))
    top, bottom = sorted(round(min(max(p.y, 0), frame.height - 1)) for p in (start, end))
    width, height = right - left + 1, bottom - top + 1
    if min(width, height) < MIN_BOX_SIDE:
        return None
    centre = to_image(frame.on_image(Point((left + right) / 2, (top + bottom) / 2)), size, region)
    turn = _turn(region, size, frame.turn)
    return replace(region, box=Box(centre.x, centre.y, width, height, turn))


def quarter_turned(region: Region, size: ImageSize, degrees: int) -> Region:
    """The same pixels, turned 90° or -90° anticlockwise as they show."""
    box = region.box or whole_box(size)
    box = Box(box.x, box.y, box.height, box.width, _turn(region, size, degrees))
    return replace(region, box=None if box == whole_box(size) else box)


def _turn(region: Region, size: ImageSize, degrees: float) -> float:
    box = region.box or whole_box(size)
    return cuts.normalise_angle(box.turn + (-degrees if region.mirrored else degrees))
