"""PDF reports on a print, a tenprint or a whole case, and gathering what they say of a print.

None shows a finger that is hidden from the current examiner.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count
from pathlib import Path, PureWindowsPath

from fingerclass_gui.case.history import OF_THE_CASE, events_by_print
from fingerclass_gui.case.labelling.conclusions import Conclusion, conclusion
from fingerclass_gui.case.prints import load_image, load_print
from fingerclass_gui.case.tenprints import tenprints, withheld_prints
from fingerclass_gui.case.verdicts import verdict_on, within_area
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
from fingerclass_gui.formats.folders import StrPath
from fingerclass_gui.formats.images.file_types import file_format
from fingerclass_gui.prints import explain_failure
from fingerclass_gui.report import casework
from fingerclass_gui.store.case import Case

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
    case: Case, path: StrPath, of: int | Tenprint | None = None, progress: Progress = no_progress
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
    left_out = []
    if kind == "Case" and unseen:
        why = "because their fingers are hidden until labelled"
        left_out.append(f"Prints left out, {why}: {len(unseen):,}.")
    card = of if isinstance(of, Tenprint) else None
    history = {} if scratch else events_by_print(case, set(numbers), card)
    prints = {n: case.prints[n] for n in numbers}
    handling = {n: print_history(case, n, history.get(n, ())) for n in numbers}
    settings = case.settings
    refused = [] if scratch or kind == "Print" else _refused_records(case, prints.values())
    facts = [
        ("Case", "None: made from the files alone" if scratch else case.path.name),
        ("Made by", case.examiner),
        ("Incomplete", "".join(left_out)),
        ("Not read", "\n".join([*unread, *refused])),
    ]
    chain = "" if scratch else f"No. {case.head.seq}, {case.head.hash}"
    of_case = [] if kind == "Print" else history.get(OF_THE_CASE, [])

    def load(number: int) -> Print | None:
        try:
            return load_print(case, prints[number], settings.ppi)
        except (CaseError, UnreadableError):
            return None  # the print's own pages say why

    def write(progress: Progress) -> WrittenReport:
        from fingerclass_gui.report.pdf import case_report  # slow to import

        problems: list[str] = []
        done, total = count(1), len(cards) + len(numbers) + 1

        def reported() -> Iterator[casework.ReportedPrint | casework.UnexaminedPrint]:
            reader = PrintReader(case, settings)
            for print_ in map(prints.__getitem__, numbers):
                try:
                    yield reader.read(print_, handling[print_.id])
                except (CaseError, UnreadableError) as error:
                    if kind != "Case":
                        raise
                    problems.append(f"{print_.name}: {explain_failure(error)}")
                    yield casework.UnexaminedPrint(print_, explain_failure(error))

        report = case_report.CaseReport(kind, name, facts, settings, cards, of_case, chain)
        with write_errors(path):
            advice = case_report.write_pdf(
                path, report, reported(), load, lambda: progress(next(done), total)
            )
        remarks = *left_out, *refused, *advice, *problems
        return WrittenReport(tuple(numbers), remarks, len(problems))

    return write


def print_history(
    case: Case, print_id: int, history: Sequence[casework.HistoryEvent] = ()
) -> casework.PrintHistory:
    """What people did to a print: its corrections, and each rater's last and last blind labels."""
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
    edit, set_aside = case.prints.edit(print_id), _set_aside(case, print_id)
    view = case.prints.view(print_id).in_grey
    return casework.PrintHistory(
        edit, tuple(found.values()), words, tuple(history), set_aside, view
    )


class PrintReader:
    """Analyses prints anew from the case's copies of their originals. Safe on any thread."""

    def __init__(self, case: Case, settings: Settings) -> None:
        self._case, self._settings = case, settings
        self._checked = lru_cache(maxsize=1)(self._check)  # a card's prints follow each other

    def read(self, print_: CasePrint, handling: casework.PrintHistory) -> casework.ReportedPrint:
        """A print as reported. Raises UnreadableError, or CaseError if the original has changed."""
        case, settings, edit = self._case, self._settings, handling.edit
        kind, size = self._checked(print_.sha256)
        image = load_image(case, print_, settings.ppi)
        untouched = analyse(replace(load_print(case, print_, settings.ppi), area=None))
        analysis = within_area(untouched, edit.area)
        corrected = None if edit == UNEDITED else verdict_on(analysis, settings, edit)
        original = casework.OriginalFile(kind, size, (image.width, image.height))
        machine = verdict_on(untouched, settings)
        return casework.ReportedPrint(
            print_, original, analysis, machine, corrected, handling, untouched
        )

    def _check(self, sha256: str) -> tuple[str, int]:
        data = self._case.blob(sha256)
        return file_format(data) or "unknown", len(data)


def require_visible(case: Case, print_id: int) -> None:
    """Raise CaseError unless the case has this print, and the current examiner may see it."""
    if print_id not in case.prints:
        raise CaseError(f"The case has no print {print_id}.")
    if print_id in withheld_prints(case):
        raise CaseError(_why_not(case))


@contextmanager
def write_errors(path: Path) -> Iterator[None]:
    """Turn a failure to write this file into a CaseError that names it."""
    try:
        yield
    except OSError as error:
        raise CaseError(f"{path} was not written: {error.strerror}.") from error


def record_seen(case: Case, prints: Sequence[int]) -> None:
    """Record that the examiner saw these prints' verdicts and labels. Later labels are assisted."""
    others = [r for role in Role for r in case.labels.raters(role) if r.name != case.examiner]
    labelled = [n for n in prints if any(case.labels.latest(rater, n) for rater in others)]
    with case.transaction():
        case.sightings.see(prints)
        case.sightings.see(labelled, labels=True)


def _set_aside(case: Case, print_id: int) -> tuple[tuple[Label, str], ...]:
    mirrored = case.prints.lookup(print_id).cut.region.mirrored
    return tuple(
        (stored.label, _ELSEWHERE if stored.given_on.mirrored == mirrored else _MIRRORED)
        for stored in case.labels.on(print_id)
        if stored.lapsed and not stored.withdrawn
    )


def _in_words(concluded: Conclusion) -> tuple[str, str]:
    """A conclusion's class, and a sentence or two on whose it is."""
    if concluded.pattern:
        details = detail_words(concluded.subclass, None, concluded.ridge_count, concluded.tracing)
        if concluded.subclass is None or concluded.pattern is not Pattern.WHORL:
            details.insert(0, concluded.pattern.words)  # a whorl's subclass names it already
        title = ", ".join(details).capitalize()
    elif concluded.unclassifiable:
        title = "Cannot classify"
    else:
        title = "Disputed" if concluded.disputed else "No pattern named"
    verb = "Adjudicated by" if concluded.adjudicated else "From the labels of"
    if concluded.adjudicated:
        also = "and could see" if concluded.assisted else "but not"
        how = f"The adjudicator saw the examiners’ opinions, {also} the machine’s verdict."
    else:
        how = "A label behind it was not given blind." if concluded.assisted else "Given blind."
    sentences = [f"{verb} {', '.join(concluded.by)}. {how}"]
    if concluded.reference:
        sentences.append(f"Reference class: {concluded.reference.words.lower()}.")
    if concluded.reason:
        sentences.append(f"Reason: {concluded.reason}.")
    if disputed := ", ".join(level.words for level in concluded.disputed):
        sentences.append(f"They differ on the {disputed}, and nobody has ruled.")
    if concluded.untold and not concluded.unclassifiable:
        untold = ", ".join(level.words for level in concluded.untold)
        sentences.append(f"Can’t be told: the {untold}.")
    return title, " ".join(sentences)


def _refused_records(case: Case, prints: Iterable[CasePrint]) -> list[str]:
    """A line on each image in these prints' files that could not be read when it was added."""
    files = {print_.sha256: print_.files[0] for print_ in prints}
    return [
        f"{PureWindowsPath(file).name}, image {record + 1}: {reason}"
        for sha256, file in files.items()
        for record, reason in case.prints.refused_records(sha256)
    ]


def _why_not(case: Case) -> str:
    if case.package:
        return "A blind package gives no report or export. Merge it into its case first."
    return "That would show a finger that is hidden until it is labelled in a blind session."
