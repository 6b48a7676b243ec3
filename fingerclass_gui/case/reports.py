"""REWRITE THIS DOCSTRING.

Reports on the prints of a case. None shows a finger that is hidden from whoever is at work.

Gathering what a report or an export says of a print.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from pathlib import Path, PureWindowsPath

from fingerclass_gui.case.history import OF_THE_CASE, events_by_print
from fingerclass_gui.case.labelling.conclusions import Conclusion, conclusion
from fingerclass_gui.case.prints import load_image, load_print
from fingerclass_gui.case.tenprints import tenprints, withheld_prints
from fingerclass_gui.case.verdicts import verdict_on
from fingerclass_gui.domain.cases import UNEDITED, CasePrint
from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.errors import CaseError, UnreadableError
from fingerclass_gui.domain.fbi import detail_words
from fingerclass_gui.domain.labels import COMPARED_LEVELS, Label, Role
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.progress import Progress, no_progress
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.domain.tenprint import Tenprint
from fingerclass_gui.engine.pipeline import analyse
from fingerclass_gui.formats.images.file_types import file_format
from fingerclass_gui.prints import explain_failure
from fingerclass_gui.report.casework import (
    HistoryEvent,
    OriginalFile,
    PrintHistory,
    ReportedPrint,
    UnexaminedPrint,
)
from fingerclass_gui.store.case import Case

StrPath = str | os.PathLike[str]

_MIRRORED = "it was given on the mirror image of the print as it is now"
_ELSEWHERE = "it was given while the box was on another finger"


@dataclass(frozen=True)
class WrittenReport:
    """The prints that a file shows, and sentences for the user. `failed` could not be examined."""

    prints: tuple[int, ...]
    remarks: tuple[str, ...] = ()
    failed: int = 0


WriteJob = Callable[[Progress], WrittenReport]


def write_report(
    case: Case,
    path: StrPath,
    of: int | Tenprint | None = None,
    progress: Progress = no_progress,
) -> WrittenReport:
    """Write the PDF of a print, by its number, of a card, or else of the whole case.

    Raises CaseError, having written nothing.
    """
    written = plan_report(case, Path(path), of)(progress)
    case.sightings.review("labels")
    return written


def plan_report(
    case: Case,
    path: Path,
    of: int | Tenprint | None = None,
    *,
    scratch: bool = False,
    unread: Sequence[str] = (),
) -> WriteJob:
    """Take what the report needs from the case, and return the rest, which any thread may do.

    A `scratch` case only holds some files for the moment, so it has no name or history to show.
    `unread` says which of them could not be read, and why.
    """
    unseen = withheld_prints(case)
    if isinstance(of, int):
        require_visible(case, of)
        kind, name, numbers, cards = "Print", case.prints[of].name, [of], []
    elif of:
        kind, name, cards = "Tenprint", of.subject, [of]
        numbers = [*of.print_ids, *of.unplaced]
    else:
        kind, name, cards = "Case", case.path.stem, tenprints(case)
        numbers = [n for n in case.prints if n not in unseen]
    if not numbers or not unseen.isdisjoint(numbers):
        raise CaseError(_why_not(case) if unseen else "There are no prints to report on.")
    missing = len(unseen) if kind == "Case" else 0
    left_out = f"Prints left out, because their fingers are hidden until labelled: {missing:,}."
    history = (
        {}
        if scratch
        else events_by_print(case, set(numbers), of if isinstance(of, Tenprint) else None)
    )
    work = [(case.prints[n], print_history(case, n, history.get(n, ()))) for n in numbers]
    entries, settings = (
        {entry.id: (entry, people.edit.turn) for entry, people in work},
        case.settings,
    )
    refused = (
        [] if scratch or kind == "Print" else _refused_records(case, [entry for entry, _ in work])
    )
    facts = [
        ("Case", "None: made from the files alone" if scratch else case.path.name),
        ("Made by", case.examiner),
        ("Incomplete", left_out * bool(missing)),
        ("Not read", "\n".join([*unread, *refused])),
    ]
    chain = "" if scratch else f"No. {case.head.seq}, {case.head.hash}"
    of_case = [] if kind == "Print" else history.get(OF_THE_CASE, [])

    def load(number: int) -> tuple[Print, float] | None:
        entry, turn = entries[number]
        try:
            return load_print(case, entry, settings.ppi), turn
        except (CaseError, UnreadableError):
            return None  # the print's own pages say why

    def write(progress: Progress) -> WrittenReport:
        from fingerclass_gui.report.pdf.case_report import CaseReport, write_pdf

        problems: list[str] = []
        done, total = count(1), len(cards) + len(work) + 1

        def exhibits() -> Iterator[ReportedPrint | UnexaminedPrint]:
            examining = ExhibitMaker(case, settings)
            for entry, people in work:
                try:
                    yield examining.exhibit(entry, people)
                except (CaseError, UnreadableError) as error:
                    if kind != "Case":
                        raise
                    problems.append(f"{entry.name}: {explain_failure(error)}")
                    yield UnexaminedPrint(entry, explain_failure(error))

        dossier = CaseReport(kind, name, facts, settings, cards, of_case, chain)
        try:
            advice = write_pdf(path, dossier, exhibits(), load, lambda: progress(next(done), total))
        except OSError as error:
            raise not_written(path, error) from error
        remarks = *[left_out] * bool(missing), *refused, *advice, *problems
        return WrittenReport(tuple(numbers), remarks, len(problems))

    return write


def _refused_records(case: Case, prints: Sequence[CasePrint]) -> list[str]:
    """A line on each image in these prints' files that could not be read when it was added."""
    files = {print_.sha256: print_.files[0] for print_ in prints}
    return [
        f"{PureWindowsPath(file).name}, image {record + 1}: {reason}"
        for sha256, file in files.items()
        for record, reason in case.prints.refused_records(sha256)
    ]


def require_visible(case: Case, print_id: int) -> None:
    if print_id not in case.prints:
        raise CaseError(f"The case has no print {print_id}.")
    if print_id in withheld_prints(case):
        raise CaseError(_why_not(case))


def not_written(path: Path, error: OSError) -> CaseError:
    return CaseError(f"{path} was not written: {error.strerror}.")


def record_seen(case: Case, prints: Sequence[int]) -> None:
    """Whoever is at work now has these verdicts and labels, so their later labels are assisted."""
    others = [r for role in Role for r in case.labels.raters(role) if r.name != case.examiner]
    labelled = [n for n in prints if any(case.labels.latest(rater, n) for rater in others)]
    with case.transaction():
        case.sightings.see(prints)
        case.sightings.see(labelled, labels=True)


def _why_not(case: Case) -> str:
    if case.package:
        return "A blind package gives no report or export. Merge it into its case first."
    return "That would show a finger that is hidden until it is labelled in a blind session."


def print_history(case: Case, print_id: int, history: Sequence[HistoryEvent] = ()) -> PrintHistory:
    """Each rater's last labels, and their last blind ones."""
    labels = case.labels
    found: dict[str, Label] = {}
    for role in (Role.ADJUDICATOR, Role.EXAMINER, Role.IMPORT):
        for rater in labels.raters(role):
            if labels.latest(rater, print_id):
                last = (
                    labels.latest(rater, print_id, level, blind=blind)
                    for level in COMPARED_LEVELS
                    for blind in (True, False)
                )
                found |= {one.id: one for one in sorted(filter(None, last), key=lambda x: x.entry)}
    concluded = conclusion(case, print_id)
    words = _in_words(concluded) if concluded and concluded.by else None
    edit = case.prints.edit(print_id)
    return PrintHistory(
        edit, tuple(found.values()), words, tuple(history), _set_aside(case, print_id)
    )


class ExhibitMaker:
    """Analyses prints anew from the case's copies of their originals. Safe on any thread."""

    def __init__(self, case: Case, settings: Settings) -> None:
        self._case, self._settings = case, settings
        self._checked = lru_cache(maxsize=1)(self._check)  # a card's prints follow each other

    def exhibit(self, entry: CasePrint, people: PrintHistory) -> ReportedPrint:
        """Raises CaseError if the original does not match its hash, or UnreadableError."""
        case, settings, edit = self._case, self._settings, people.edit
        kind, size = self._checked(entry.sha256)
        image = load_image(case, entry, settings.ppi)
        analysis = analyse(load_print(case, entry, settings.ppi))
        corrected = None if edit == UNEDITED else verdict_on(analysis, settings, edit)
        original = OriginalFile(kind, size, (image.width, image.height))
        return ReportedPrint(
            entry, original, analysis, verdict_on(analysis, settings), corrected, people
        )

    def _check(self, sha256: str) -> tuple[str, int]:
        data = self._case.blob(sha256)
        return file_format(data) or "unknown", len(data)


def _set_aside(case: Case, print_id: int) -> tuple[tuple[Label, str], ...]:
    mirrored = case.prints.lookup(print_id).cut.region.mirrored
    return tuple(
        (stored.label, _ELSEWHERE if stored.given_on.mirrored == mirrored else _MIRRORED)
        for stored in case.labels.on(print_id)
        if stored.lapsed and not stored.withdrawn
    )


def _in_words(said: Conclusion) -> tuple[str, str]:
    """The class, and a sentence or two on whose it is."""
    if said.pattern:
        details = detail_words(said.subclass, None, said.ridge_count, said.tracing)
        named = said.subclass is not None and said.pattern is Pattern.WHORL
        title = ", ".join([said.pattern.words] * (not named) + details).capitalize()
    elif said.unclassifiable:
        title = "Cannot classify"
    else:
        title = "Disputed" if said.disputed else "No pattern named"
    verb = "Adjudicated by" if said.adjudicated else "From the labels of"
    if said.adjudicated:
        also = "and could see" if said.assisted else "but not"
        how = f"The adjudicator saw the examiners’ opinions, {also} the machine’s verdict."
    else:
        how = "A label behind it was not given blind." if said.assisted else "Given blind."
    disputed, untold = (", ".join(x.words for x in each) for each in (said.disputed, said.untold))
    sentences = [
        f"{verb} {', '.join(said.by)}. {how}",
        said.reference and f"Reference class: {said.reference.words.lower()}.",
        said.reason and f"Reason: {said.reason}.",
        disputed and f"They differ on the {disputed}, and nobody has ruled.",
        untold and not said.unclassifiable and f"Can’t be told: the {untold}.",
    ]
    return title, " ".join(sentence for sentence in sentences if sentence)
