"""The prints that are open: one entry for each, which keeps no full-size image."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from fingerclass_gui.api import Analysis, Result, Settings, Verdict, analyse, decide, read_prints
from fingerclass_gui.batch.job import explain
from fingerclass_gui.domain.prints import Pixels
from fingerclass_gui.formats.bundled import SAMPLES
from fingerclass_gui.session.edits import UNEDITED, Edit, History

THUMBNAIL = 96  # px: twice the size shown, for dense screens


@dataclass(eq=False)
class Entry:
    """`result` is the machine's, None until it is known. `edited` is the verdict after edits."""

    file: str
    index: int = 0
    result: Result | None = None
    thumbnail: Pixels | None = None
    edited: Verdict | None = None
    history: History = field(default_factory=History)
    exported: Edit = UNEDITED

    @property
    def name(self) -> str:
        return Path(self.file).name + (f", page {self.index + 1}" if self.index else "")

    @property
    def is_sample(self) -> bool:
        return Path(self.file).parent == SAMPLES

    @property
    def verdict(self) -> Verdict | None:
        """The edited verdict if there is one, or else the machine's."""
        return self.edited or (self.result.verdict if self.result else None)

    @property
    def needs_review(self) -> bool:
        return self.verdict.needs_review if self.verdict else self.result is not None

    @property
    def has_unexported_edits(self) -> bool:
        return self.history.current not in (UNEDITED, self.exported)


@dataclass(frozen=True)
class Summary:
    """What an entry shows of a print. `edited` is the verdict after `edit`."""

    result: Result
    thumbnail: Pixels | None = None
    edit: Edit = UNEDITED
    edited: Verdict | None = None


def edited_verdict(analysis: Analysis, settings: Settings, edit: Edit) -> Verdict | None:
    """The verdict after an edit, or None if nothing is edited."""
    if edit == UNEDITED:
        return None
    return decide(analysis, settings, marks=edit.marks, turn=edit.turn)


def summarise(analysis: Analysis, settings: Settings, edit: Edit) -> Summary:
    print_ = analysis.print
    shrink = THUMBNAIL / max(print_.width, print_.height)
    size = max(1, round(print_.width * shrink)), max(1, round(print_.height * shrink))
    thumbnail = np.asarray(cv2.resize(print_.pixels, size, interpolation=cv2.INTER_AREA), np.uint8)
    result = Result(print_.file, print_.source, decide(analysis, settings))
    return Summary(result, thumbnail, edit, edited_verdict(analysis, settings, edit))


def summarise_file(file: str, settings: Settings, edits: Mapping[int, Edit]) -> list[Summary]:
    """A summary of each print in a file, or of the failure to read it. Safe on any thread."""
    try:
        return [
            summarise(analyse(print_), settings, edits.get(print_.index, UNEDITED))
            for print_ in read_prints(file, settings.ppi)
        ]
    except Exception as error:
        return [Summary(Result(file, error=explain(error)))]


def analyse_entry(entry: Entry, settings: Settings) -> Analysis | str:
    """The full analysis of an entry's print, or why there is none. Safe on any thread."""
    try:
        prints = read_prints(entry.file, settings.ppi)
        if entry.index >= len(prints):
            return "This page is no longer in the file."
        return analyse(prints[entry.index])
    except Exception as error:
        return explain(error)
