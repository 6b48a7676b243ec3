"""A print of a case as an ANSI/NIST transaction, following its corrections and conclusions."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fingerclass_gui.casework.conclusions import Conclusion, conclusion
from fingerclass_gui.casework.events import events
from fingerclass_gui.casework.exhibits import Examining, dealings
from fingerclass_gui.casework.packages import Progress
from fingerclass_gui.casework.reports import StrPath, Work, Written, not_written, require_in_sight
from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.fbi import NO_DETAILS, Count
from fingerclass_gui.domain.labels import Label, Level, Role, compatible
from fingerclass_gui.domain.points import Point
from fingerclass_gui.domain.prints import PpiSource
from fingerclass_gui.domain.verdict import Verdict
from fingerclass_gui.engine.grid import value_at
from fingerclass_gui.formats.nist.efs import Markup, Origin, to_transaction
from fingerclass_gui.formats.originals import save_export
from fingerclass_gui.report.pdf.exhibit import Exhibit
from fingerclass_gui.store.case import Case

POINT_FIELDS = 320, 321, 325, 326
COUNT_LEFT_OUT = "The examiner’s ridge count was left out: it needs a marked core and delta."


def write_efs(case: Case, path: StrPath, print_id: int) -> Written:
    """Write a print, by its number, with its features. Raises CaseError, having written nothing."""
    return plan_efs(case, Path(path), print_id)(lambda *_: None)


def plan_efs(case: Case, path: Path, print_id: int) -> Work:
    """Take what the export needs from the case, and return the rest, which any thread may do."""
    require_in_sight(case, print_id)
    entry, settings = case.state.prints[print_id], case.state.settings
    people, said = dealings(case, print_id), conclusion(case, print_id) or Conclusion()
    edits = {one.seq: one.who for one in case.history() if one.kind == "edit"}
    own = (edits.get(event.seq) for event in events(case, {print_id})[print_id])
    editors = tuple(dict.fromkeys(filter(None, own)))

    def write(progress: Progress) -> Written:
        exhibit = Examining(case, settings).exhibit(entry, people)
        markup = _markup(exhibit, said, editors)
        data = to_transaction(exhibit.analysis.print, markup, entry.sha256)
        progress(1, 1)
        try:
            save_export(path, data)
        except OSError as error:
            raise not_written(path, error) from error
        lost = said.ridge_count is not None and markup.count is None
        return Written((print_id,), (COUNT_LEFT_OUT,) * lost)

    return write


def _markup(exhibit: Exhibit, said: Conclusion, editors: tuple[str, ...]) -> Markup:
    analysis, verdict, edit = exhibit.analysis, exhibit.verdict, exhibit.people.edit
    marks, method = analysis.marks if edit.marks is None else edit.marks, str(verdict.method)

    def flow(point: Point) -> float | None:
        place = analysis.grid.place(point)
        on_print = value_at(analysis.foreground.mask, place)
        return value_at(analysis.orientation, place) if on_print else None

    def origin(field: int, *, edited: bool) -> Origin:
        return Origin(field, "EDIT", method, editors) if edited else Origin(field, "AUTO", method)

    points = [origin(field, edited=edit.marks is not None) for field in POINT_FIELDS]
    if marks and all(mark.strength is None for mark in marks):
        points = [Origin(field, "MAN", people=editors) for field in POINT_FIELDS]
    upright = Origin(301, "AUTO", method, note="Assumed to be upright.")
    if edit.turn:
        upright = Origin(301, "MAN", people=editors)
    origins = [origin(300, edited=False), upright, origin(310, edited=False), *points]
    patterns = _patterns(verdict, said, exhibit.people.labels)
    # What people left open is the machine's, if that has the same pattern.
    details = verdict.details if patterns[:1] == [verdict.pattern] else NO_DETAILS
    closed = {*said.disputed, *said.untold}
    subclass = said.subclass or (None if Level.SUBCLASS in closed else details.subclass)
    tracing = said.tracing or (None if Level.TRACING in closed else details.tracing)
    doubts = [*verdict.doubts, *details.doubts, verdict.reason]
    classed = origin(307, edited=exhibit.corrected is not None)._replace(note=_doubt(doubts))
    if said.by:
        classed = Origin(307, "MAN", people=said.by)
        if Level.PATTERN in said.disputed:
            classed = classed._replace(note="Disputed: every class that was given is listed.")
        elif (subclass, tracing) != (said.subclass, said.tracing):
            note = "The class is the examiner's. The subclass or tracing is the algorithm's."
            classed = classed._replace(method="EDIT", algorithm=method, note=note)
    count, counted = None, origin(322, edited=exhibit.corrected is not None)
    if said.ridge_count is not None and verdict.cores and verdict.deltas:
        count = (*_ends(verdict, verdict.details.count), said.ridge_count)
        counted = Origin(322, "MAN", people=said.by)
    elif details.count and not details.count.inferred and Level.RIDGE_COUNT not in closed:
        count = (*_ends(verdict, details.count), len(details.count.crossings))
        counted = counted._replace(note=_doubt([details.count.doubt]))
    markup = Markup(marks, analysis.outline, flow, edit.turn, patterns, subclass, tracing, count)
    origins = sorted([*origins, classed, counted])
    return replace(markup, origins=origins, comment=_comment(exhibit))


def _patterns(verdict: Verdict, said: Conclusion, labels: Sequence[Label]) -> list[Pattern]:
    """Where people name no single pattern, it is every one that their labels leave possible."""
    found: list[Pattern | None] = [verdict.pattern, verdict.reference] * bool(verdict.pattern)
    if said.pattern or said.unclassifiable:
        found = [said.pattern, said.reference]
    elif said.by:
        theirs = [
            one for one in labels if one.rater.name in said.by and one.rater.role is not Role.IMPORT
        ]
        answers = {one.rater: one.answer for one in theirs}.values()  # the last of each
        given = [class_ for one in answers for class_ in (one.class_, one.reference) if class_]
        found = [p for p in (verdict.pattern, *Pattern) if any(compatible(p, c) for c in given)]
    return list(dict.fromkeys(filter(None, found)))


def _ends(verdict: Verdict, count: Count | None) -> tuple[int, int]:
    """The core and the delta, each counted from 1, that lie nearest to a count's ends."""
    if count is None:
        return 1, 1
    core, delta = (
        min(range(len(marks)), key=lambda n: math.hypot(marks[n].x - at.x, marks[n].y - at.y))
        for marks, at in ((verdict.cores, count.end), (verdict.deltas, count.start))
    )
    return core + 1, delta + 1


def _doubt(sentences: Sequence[str | None]) -> str:
    text = " ".join(filter(None, sentences))
    return text and f"Needs review. {text}"


def _comment(exhibit: Exhibit) -> str:
    print_ = exhibit.analysis.print
    region, unsure = print_.region, print_.ppi_source in (PpiSource.ASSUMED, PpiSource.ESTIMATED)
    done = ["cropped"] * bool(region.box) + ["mirrored"] * region.mirrored
    done += ["inverted"] * region.inverted
    sentences = [f"The scale is {print_.ppi_source}."] * unsure
    return " ".join(sentences + [f"The image is its original {', '.join(done)}."] * bool(done))
