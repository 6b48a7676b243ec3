"""Adding files to a case: the slow part on any thread, and the recording on the case's own."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from fingerclass_gui.batch.job import decode_prints, explain
from fingerclass_gui.casework.verdicts import result_of, verdict_change
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.domain.verdict import Result
from fingerclass_gui.formats.folders import StrPath, find_files
from fingerclass_gui.formats.pictures import encode
from fingerclass_gui.formats.reading import file_content
from fingerclass_gui.store.case import Case, Change
from fingerclass_gui.store.history import digest

THUMBNAIL = 96  # px: twice the size shown, for dense screens


@dataclass(frozen=True)
class Prepared:
    """A file read and classified. It has no `pages` if the case has its content already."""

    file: str
    settings: Settings
    data: bytes = b""
    pages: tuple[tuple[Result, bytes], ...] = ()
    error: str | None = None


@dataclass(frozen=True)
class Added:
    """A file's `prints`, or the `error` that kept it out. `same_as` names its duplicate."""

    file: str
    prints: tuple[int, ...] = ()
    same_as: str | None = None
    error: str | None = None


def add_files(case: Case, paths: Iterable[StrPath] | StrPath) -> Iterator[Added]:
    """Copy files and folders into a case, with their verdicts, yielding what became of each."""
    for file in find_files(paths):
        yield store(case, prepare(case, file, case.state.settings))


def prepare(case: Case, file: str, settings: Settings) -> Prepared:
    """Safe on any thread. A failure is kept as the error, and never raised."""
    file = os.path.abspath(file)  # noqa: PTH100 - a link keeps its own name
    try:
        data = file_content(file)
        known = digest(data) in case.state.originals
        prints = [] if known else decode_prints(data, file, settings.ppi)
        pages = tuple((result_of(print_, settings), _thumbnail(print_)) for print_ in prints)
    except Exception as error:
        return Prepared(file, settings, error=explain(error))
    return Prepared(file, settings, data, pages)


def store(case: Case, prepared: Prepared) -> Added:
    state, file = case.state, prepared.file
    if state.package:
        raise CaseError("Prints cannot be added to a blind package.")
    if prepared.error:
        return Added(file, error=prepared.error)
    if ids := state.originals.get(sha256 := digest(prepared.data)):
        files = state.every_print[ids[0]].files
        if file not in files or not all(number in state.prints for number in ids):
            case.record("add", file=file, prints=ids, sha256=sha256)
        return Added(file, tuple(ids), same_as=None if file == files[0] else files[0])
    ids = [len(state.every_print) + 1 + index for index in range(len(prepared.pages))]
    changes = [Change("add", {"file": file, "prints": ids}, prepared.data)]
    for number, (result, thumbnail) in zip(ids, prepared.pages, strict=True):
        changes.append(Change("thumbnail", {"print": number}, thumbnail))
        changes.append(verdict_change(number, result, prepared.settings))
    case.record_all(changes)
    return Added(file, tuple(ids))


def _thumbnail(print_: Print) -> bytes:
    shrink = THUMBNAIL / max(print_.width, print_.height)
    size = max(1, round(print_.width * shrink)), max(1, round(print_.height * shrink))
    small = cv2.resize(print_.pixels, size, interpolation=cv2.INTER_AREA)
    return encode(np.asarray(small, np.uint8), "JPEG", quality=80)
