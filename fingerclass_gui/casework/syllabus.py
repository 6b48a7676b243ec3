"""The labelled prints that a model is to learn from: those of a case, or of a folder."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from fingerclass_gui.batch.job import read_prints
from fingerclass_gui.casework import sources
from fingerclass_gui.casework.comparison import usual_truth
from fingerclass_gui.casework.loading import load_print
from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.errors import TrainingError, UnreadableError
from fingerclass_gui.domain.label_rows import Reading, unmirrored_position
from fingerclass_gui.domain.labels import Answer, Level, Rater, at_level
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.formats.folders import StrPath, Tell, find_files
from fingerclass_gui.formats.labels import read_labels
from fingerclass_gui.formats.labels.contents import sha256_of
from fingerclass_gui.formats.labels.matching import match
from fingerclass_gui.report.results import ASSISTED, HIDDEN
from fingerclass_gui.store.case import Case
from fingerclass_gui.training.learning.lessons import Example

LABEL_FILES = ("labels.csv", "labels.xlsx")  # looked for in a folder, before its subfolders' names
NO_PATTERN = "whose label gives no pattern"


@dataclass(frozen=True)
class Syllabus:
    """`truth` names the labels. `left_out` counts by reason, and `problems` are about rows.

    `readings` say how the codes of a file or the names of folders were understood.
    """

    truth: str
    examples: list[Example]
    left_out: dict[str, int]
    problems: list[str] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)


def syllabus_of_case(case: Case, truth: Rater | None = None) -> Syllabus:
    """By default the truth that Evaluate would choose. Assisted labels count only if all are."""
    shown = sources.shown_prints(case)
    if not (truths := sources.truths(case, shown)):
        raise TrainingError("The case has no labels to learn from. Label or import some first.")
    truth = truth or usual_truth(case, truths)
    said, fingers = sources.said(case, truth, Level.PATTERN, shown), sources.fingers(case)
    kept = sorted(said.answers.keys() - said.assisted or said.answers)
    left_out = Counter(said.lacking.values())
    left_out[ASSISTED] = len(said.answers) - len(kept)
    left_out[HIDDEN] = len(case.state.prints) - len(shown)
    prints, ppi = case.state.prints, case.state.settings.ppi
    labelled = (
        (partial(load_print, case, prints[n], ppi), said.answers[n], fingers.get(n)) for n in kept
    )
    name = sources.name_of(truth) + " (assisted labels only)" * bool(
        said.assisted >= set(kept) and kept
    )
    return Syllabus(name, _examples(labelled, left_out), dict(+left_out))


def syllabus_of_folder(
    folder: StrPath,
    labels: StrPath | None = None,
    ppi: float | None = None,
    tell: Tell | None = None,
    *,
    notation: str | None = None,
) -> Syllabus:
    """The labels are `labels`, or the folder's labels.csv or .xlsx, or its subfolders' names.

    `tell` is given a sentence on the files that are no images.
    `notation` says what the labels' codes mean, where they do not settle that themselves.
    """
    own = (path for name in LABEL_FILES if (path := Path(folder) / name).is_file())
    source = Path(labels or next(own, folder))
    readings: list[Reading] = []
    rows, problems = read_labels(source, notation, readings.append)
    files = list(find_files(Path(folder).absolute(), tell=tell, own=[source]))
    indices = {row.index or 0 for row in rows}
    targets = (((file, index), file, index) for file in files for index in indices)
    matching = match(rows, targets, lambda key: sha256_of(Path(key[0])), _position)
    problems += matching.problems
    unlabelled = len(files) - len({file for file, _ in matching.rows})
    left_out = Counter(
        {"in rows that could not be used": len(problems), "with no label": unlabelled}
    )
    labelled = (
        (partial(_read, file, index, ppi), row.answer, row.finger)
        for (file, index), row in matching.rows.items()
    )
    return Syllabus(
        source.name, _examples(labelled, left_out), dict(+left_out), [*map(str, problems)], readings
    )


def _examples(
    labelled: Iterable[tuple[Callable[[], Print], Answer, str | None]], left_out: Counter[str]
) -> list[Example]:
    examples = []
    for load, answer, finger in labelled:
        pattern, reference = (at_level(c, Level.PATTERN) for c in (answer.class_, answer.reference))
        if pattern:
            examples.append(
                Example(load, Pattern(pattern), Pattern(reference) if reference else None, finger)
            )
        else:
            left_out[NO_PATTERN] += 1
    return examples


def _position(key: tuple[str, int]) -> int | None:
    """The finger that a file gives for its print at an index."""
    with suppress(UnreadableError):
        return unmirrored_position(_read(*key, None).source)
    return None


def _read(file: str, index: int, ppi: float | None) -> Print:
    prints = read_prints(file, ppi)
    if index >= len(prints):
        raise UnreadableError(f"{file} has no page {index + 1}.")
    return prints[index]
