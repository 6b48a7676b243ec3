"""A print of a case as an ANSI/NIST transaction, following its corrections and conclusions."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fingerclass_gui.casework.blinding import review
from fingerclass_gui.casework.carrying import half_turns
from fingerclass_gui.casework.conclusions import Conclusion, conclusion
from fingerclass_gui.casework.efs_counts import tied_count
from fingerclass_gui.casework.exhibits import Examining, dealings
from fingerclass_gui.casework.progress import Progress, unwatched
from fingerclass_gui.casework.reports import StrPath, Work, Written, not_written, require_in_sight
from fingerclass_gui.casework.tenprints import is_scarred
from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.fbi import NO_DETAILS
from fingerclass_gui.domain.labels import Label, Level, Role, compatible
from fingerclass_gui.domain.points import Kind, Point
from fingerclass_gui.domain.positions import finger_of
from fingerclass_gui.domain.verdict import Verdict
from fingerclass_gui.engine.grid import value_at
from fingerclass_gui.formats.nist.efs import LONGEST_NAME, Markup, Origin, to_transaction
from fingerclass_gui.formats.nist.writing import Rows, ascii_name
from fingerclass_gui.formats.originals import save_export
from fingerclass_gui.report.pdf.exhibit import Exhibit
from fingerclass_gui.store.case import Case

POINT_FIELDS = {Kind.CORE: (320, 325), Kind.DELTA: (321, 326)}  # its points, and that it has none
AS_SCARRED = "The finger is scarred on its card, so it is written as SR, with no class or count."


def write_efs(case: Case, path: StrPath, print_id: int) -> Written:
    """Write a print, by its number, with its features. Raises CaseError, having written nothing."""
    written = plan_efs(case, Path(path), print_id)(unwatched)
    review(case, "labels")
    return written


def plan_efs(case: Case, path: Path, print_id: int) -> Work:
    """Take what the export needs from the case, and return the rest, which any thread may do."""
    require_in_sight(case, print_id)
    entry, settings = case.state.prints[print_id], case.state.settings
    people, said = dealings(case, print_id), conclusion(case, print_id) or Conclusion()
    edits = (one for one in case.history() if one.kind == "edit")
    own = (one.who for one in edits if json.loads(one.body)["print"] == print_id)
    editors = tuple(dict.fromkeys(filter(None, own)))
    scarred = is_scarred(case, entry)

    def write(progress: Progress) -> Written:
        exhibit = Examining(case, settings).exhibit(entry, people)
        markup, remarks = _markup(exhibit, said, editors, scarred=scarred)
        remarks += _respelt(markup)
        data = to_transaction(exhibit.filed, markup, entry.sha256)
        progress(1, 1)
        try:
            save_export(path, data)
        except OSError as error:
            raise not_written(path, error) from error
        return Written((print_id,), remarks)

    return write


def _markup(
    exhibit: Exhibit, said: Conclusion, editors: tuple[str, ...], *, scarred: bool
) -> tuple[Markup, tuple[str, ...]]:
    """With remarks on what had to be left out."""
    analysis, verdict, edit = exhibit.analysis, exhibit.verdict, exhibit.people.edit
    method = str(verdict.method)

    def flow(point: Point) -> float | None:
        place = analysis.grid.place(point)
        on_print = value_at(analysis.foreground.mask, place)
        return value_at(analysis.orientation, place) if on_print else None

    def origin(field: int, *, edited: bool) -> Origin:
        return Origin(field, "EDIT", method, editors) if edited else Origin(field, "AUTO", method)

    marks, points = [], []
    found = analysis.marks if edit.marks is None else edit.marks
    for kind, fields in POINT_FIELDS.items():
        theirs = [mark for mark in said.marks if mark.kind is kind]
        marks += theirs or [mark for mark in found if mark.kind is kind]
        if theirs or (found and all(mark.strength is None for mark in found)):
            people = (said.marked_by,) if theirs else editors
            points += [Origin(field, "MAN", people=people) for field in fields]
        else:
            points += [origin(field, edited=edit.marks is not None) for field in fields]
    origins = [origin(300, edited=False), origin(310, edited=False), *points]
    markup = Markup(
        marks, analysis.outline, flow, comment=_comment(exhibit), fingers=_stored_fingers(exhibit)
    )
    area, orientation = analysis.print.stored_area, analysis.print.stored_orientation
    if edit.turn:
        markup = replace(markup, turn=edit.turn)
        origins.append(Origin(301, "MAN", people=editors))
    elif area and orientation is not None:  # with no provenance, since it was not made here
        markup = replace(markup, turn=-orientation)
        if area.uncertainty is not None:
            markup = replace(markup, turn_uncertainty=area.uncertainty)
    else:
        origins.append(Origin(301, "AUTO", method, note="Assumed to be upright."))
    if scarred or said.scarred:
        classed = Origin(307, "MAN", people=said.by * said.scarred, note="The finger is scarred.")
        remarks = (AS_SCARRED,) * (not said.scarred)
        return replace(markup, scarred=True, origins=sorted([*origins, classed])), remarks
    patterns, disputed = (
        _patterns(verdict, said, exhibit.people.labels),
        Level.PATTERN in said.disputed,
    )
    # What people left open is the machine's, if that has the same pattern.
    details = verdict.details if patterns[:1] == [verdict.pattern] and not disputed else NO_DETAILS
    closed = {*said.disputed, *said.untold}
    subclass = said.subclass or (None if Level.SUBCLASS in closed else details.subclass)
    tracing = said.tracing or (None if Level.TRACING in closed else details.tracing)
    doubts = [*verdict.doubts, *details.doubts, verdict.reason]
    classed = origin(307, edited=exhibit.corrected is not None)._replace(note=_doubt(doubts))
    if said.by:
        classed = Origin(307, "MAN", people=said.by)
        if disputed:
            classed = classed._replace(note="Disputed: every class that was given is listed.")
        elif (subclass, tracing) != (said.subclass, said.tracing):
            note = "The class is the examiner's. The subclass or tracing is the algorithm's."
            classed = classed._replace(method="EDIT", algorithm=method, note=note)
    own = None if Level.RIDGE_COUNT in closed else details.count
    count, remarks = tied_count(exhibit, said, marks, own)
    counted = Origin(322, "MAN", people=said.by)
    if own and said.ridge_count is None:
        counted = origin(322, edited=exhibit.corrected is not None)._replace(
            note=_doubt([own.doubt])
        )
    markup = replace(markup, patterns=patterns, subclass=subclass, tracing=tracing, count=count)
    return replace(markup, origins=sorted([*origins, classed, counted])), remarks


def _stored_fingers(exhibit: Exhibit) -> Rows:
    """The file's own candidates for the print's finger, unless someone has overruled them."""
    print_, entry = exhibit.analysis.print, exhibit.entry
    area = print_.stored_area
    rows: Rows = (area and area.fingers) or [(one,) for one in print_.stored.candidates]
    if finger := finger_of(print_.position):
        return [row for row in rows if row[0] == finger]
    return rows if entry.cut.position == entry.first.position else []


def _respelt(markup: Markup) -> tuple[str, ...]:
    names = dict.fromkeys(name for origin in markup.origins for name in origin.people)
    return tuple(
        f"The name {name} is written as {ascii_name(name)[:LONGEST_NAME]}, since NIST’s reader"
        " takes only ASCII."
        for name in names
        if not name.isascii()
    )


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


def _doubt(sentences: Sequence[str | None]) -> str:
    text = " ".join(filter(None, sentences))
    return text and f"Needs review. {text}"


def _comment(exhibit: Exhibit) -> str:
    print_ = exhibit.analysis.print
    region, unsure = print_.region, print_.ppi_source.is_guess
    done = ["cropped"] * exhibit.cropped
    if region.box and region.box.turn % 360:
        turn = half_turns(region.box.turn)
        way = f"{abs(turn):g}° {'anti' * (turn > 0)}clockwise"
        done.append(f"turned {way}" + " (resampled)" * bool(region.box.turn % 90))
    done += ["mirrored"] * region.mirrored + ["inverted"] * region.inverted
    sentences = [f"The scale is {print_.ppi_source}."] * unsure
    return " ".join(sentences + [f"The image is its original {', '.join(done)}."] * bool(done))
