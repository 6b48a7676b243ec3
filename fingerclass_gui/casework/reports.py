"""Reports on the prints of a case. None shows a finger that is hidden from whoever is at work."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PureWindowsPath

from fingerclass_gui.batch.job import explain
from fingerclass_gui.casework.blinding import review
from fingerclass_gui.casework.events import OF_THE_CASE, events
from fingerclass_gui.casework.exhibits import Examining, dealings
from fingerclass_gui.casework.loading import load_print
from fingerclass_gui.casework.progress import Progress, unwatched
from fingerclass_gui.casework.tenprints import tenprints, withheld
from fingerclass_gui.domain.cases import CasePrint
from fingerclass_gui.domain.errors import CaseError, UnreadableError
from fingerclass_gui.domain.labels import Role
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.tenprint import Tenprint
from fingerclass_gui.report.pdf.exhibit import Exhibit, Failure
from fingerclass_gui.store.case import Case, Change

StrPath = str | os.PathLike[str]


@dataclass(frozen=True)
class Written:
    """The prints that a file shows, and sentences for the user. `failed` could not be examined."""

    prints: tuple[int, ...]
    remarks: tuple[str, ...] = ()
    failed: int = 0


Work = Callable[[Progress], Written]


def write_report(
    case: Case,
    path: StrPath,
    of: int | Tenprint | None = None,
    progress: Progress = unwatched,
) -> Written:
    """Write the PDF of a print, by its number, of a card, or else of the whole case.

    Raises CaseError, having written nothing.
    """
    written = plan_report(case, Path(path), of)(progress)
    review(case, "labels")
    return written


def plan_report(
    case: Case,
    path: Path,
    of: int | Tenprint | None = None,
    *,
    scratch: bool = False,
    unread: Sequence[str] = (),
) -> Work:
    """Take what the report needs from the case, and return the rest, which any thread may do.

    A `scratch` case only holds some files for the moment, so it has no name or history to show.
    `unread` says which of them could not be read, and why.
    """
    state, unseen = case.state, withheld(case)
    if isinstance(of, int):
        require_in_sight(case, of)
        kind, name, numbers, cards = "Print", state.prints[of].name, [of], []
    elif of:
        kind, name, cards = "Tenprint", of.subject, [of]
        numbers = [*of.print_ids, *of.unplaced]
    else:
        kind, name, cards = "Case", case.path.stem, tenprints(case)
        numbers = [n for n in state.prints if n not in unseen]
    if not numbers or not unseen.isdisjoint(numbers):
        raise CaseError(_why_not(case) if unseen else "There are no prints to report on.")
    missing = len(unseen) if kind == "Case" else 0
    left_out = f"Prints left out, because their fingers are hidden until labelled: {missing:,}."
    history = (
        {} if scratch else events(case, set(numbers), of if isinstance(of, Tenprint) else None)
    )
    work = [(state.prints[n], dealings(case, n, history.get(n, ()))) for n in numbers]
    entries, settings = (
        {entry.id: (entry, people.edit.turn) for entry, people in work},
        state.settings,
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

    def write(progress: Progress) -> Written:
        from fingerclass_gui.report.pdf.dossier import Dossier, write_pdf  # slow to import

        problems: list[str] = []
        done, total = count(1), len(cards) + len(work) + 1

        def exhibits() -> Iterator[Exhibit | Failure]:
            examining = Examining(case, settings)
            for entry, people in work:
                try:
                    yield examining.exhibit(entry, people)
                except (CaseError, UnreadableError) as error:
                    if kind != "Case":
                        raise
                    problems.append(f"{entry.name}: {explain(error)}")
                    yield Failure(entry, explain(error))

        dossier = Dossier(kind, name, facts, settings, cards, of_case, chain)
        try:
            advice = write_pdf(path, dossier, exhibits(), load, lambda: progress(next(done), total))
        except OSError as error:
            raise not_written(path, error) from error
        remarks = *[left_out] * bool(missing), *refused, *advice, *problems
        return Written(tuple(numbers), remarks, len(problems))

    return write


def _refused_records(case: Case, prints: Sequence[CasePrint]) -> list[str]:
    """A line on each image in these prints' files that could not be read when it was added."""
    files = {print_.sha256: print_.files[0] for print_ in prints}
    return [
        f"{PureWindowsPath(file).name}, image {record + 1}: {reason}"
        for sha256, file in files.items()
        for record, reason in case.state.refused.get(sha256, ())
    ]


def require_in_sight(case: Case, print_id: int) -> None:
    if print_id not in case.state.prints:
        raise CaseError(f"The case has no print {print_id}.")
    if print_id in withheld(case):
        raise CaseError(_why_not(case))


def not_written(path: Path, error: OSError) -> CaseError:
    return CaseError(f"{path} was not written: {error.strerror}.")


def record_seen(case: Case, prints: Sequence[int]) -> None:
    """Whoever is at work now has these verdicts and labels, so their later labels are assisted."""
    state, name = case.state, case.examiner
    others = [r for role in Role for r in state.labels.raters(role) if r.name != name]
    labelled = [n for n in prints if any(state.labels.latest(rater, n) for rater in others)]
    case.record_all(
        Change("see", {"examiner": name, "print": n, "what": what})
        for what, numbers, known in (
            ("verdict", prints, state.shown),
            ("labels", labelled, state.saw_labels),
        )
        for n in numbers
        if n not in known.get(name, ())
    )


def _why_not(case: Case) -> str:
    if case.state.package:
        return "A blind package gives no report or export. Merge it into its case first."
    return "That would show a finger that is hidden until it is labelled in a blind session."
