"""The ridge count of an export, which field 9.322 must tie to one core and one delta."""

import math
from collections.abc import Sequence

from fingerclass_gui.casework.conclusions import Conclusion
from fingerclass_gui.domain.fbi import Count
from fingerclass_gui.domain.frame import Frame
from fingerclass_gui.domain.points import SAME_PLACE, Kind, Mark
from fingerclass_gui.report.pdf.exhibit import Exhibit

COUNT_LEFT_OUT = (
    "The examiner’s ridge count was left out: it needs just one core and one delta, both certain."
    " Mark them with the label, or in Inspect."
)
END_UNMARKED = (
    "The {} ridge count of {} was left out: its line does not end on an exported core and delta."
    " Mark both ends."
)
Tied = tuple[int, int, int]  # the core and the delta, each counted from 1, and the ridges between


def tied_count(
    exhibit: Exhibit, said: Conclusion, marks: Sequence[Mark], count: Count | None
) -> tuple[Tied | None, tuple[str, ...]]:
    """The examiners' count, or else the verdict's `count`. If it can't be tied, a remark on why."""
    if said.ridge_count is not None:
        # Where the verdict inferred a point, the one that it detected is in the wrong place.
        own, theirs = exhibit.verdict.details.count, {mark.kind for mark in said.marks}
        doubted = own and set(own.inferred) - theirs
        if doubted or sorted(mark.kind for mark in marks) != sorted(Kind):
            return None, (COUNT_LEFT_OUT,)
        return (1, 1, said.ridge_count), ()
    if count is None:
        return None, ()
    print_, edit = exhibit.analysis.print, exhibit.people.edit
    frame, places = Frame(print_.width, print_.height, edit.turn), []
    for kind, end in ((Kind.CORE, count.end), (Kind.DELTA, count.start)):
        shown = (frame.displayed(mark.point) for mark in marks if mark.kind is kind)
        gaps = [math.hypot(at.x - end.x, at.y - end.y) for at in shown]
        if min(gaps, default=math.inf) >= SAME_PLACE:
            whose = "machine’s" if edit.crossings is None else "ticked"
            return None, (END_UNMARKED.format(whose, len(count.crossings)),)
        places.append(gaps.index(min(gaps)) + 1)
    return (places[0], places[1], len(count.crossings)), ()
