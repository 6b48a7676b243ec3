"""Adding files to a case: the slow part on any thread, and the recording on the case's own."""

import os
import uuid
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from fingerclass_gui.case.cuts import same_finger
from fingerclass_gui.case.verdicts import result_of, store_verdict, thumbnail_of
from fingerclass_gui.domain.cases import Cut
from fingerclass_gui.domain.errors import CaseError, UnreadableError
from fingerclass_gui.domain.labels import Answer, Label, Level, Rater, Role, level_of
from fingerclass_gui.domain.prints import Print, Stored
from fingerclass_gui.domain.scale import PpiSource
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.domain.verdict import Result
from fingerclass_gui.engine.splitting.split import WAY_UP_UNSURE
from fingerclass_gui.formats.folders import StrPath, find_files
from fingerclass_gui.formats.images.read import file_content
from fingerclass_gui.prints import decode_image, decode_prints, explain_failure, prints_in
from fingerclass_gui.store.case import Case
from fingerclass_gui.store.history import digest, now
from fingerclass_gui.workers.pool import WORKER_DIED, run_jobs, with_worker_count

STORED_RATER = Rater(Role.IMPORT, "stored in the files")  # whose labels the Type-9 classes are
Refusals = tuple[tuple[int, str], ...]  # a record of the file, and why it gave no print


@dataclass(frozen=True)
class PreparedPrint:
    """One print of a file that is about to be added."""

    cut: Cut
    result: Result
    thumbnail: bytes


@dataclass(frozen=True)
class PreparedFile:
    """A file read and classified. It has `parts` only if its content `is_new` to the case."""

    file: str
    settings: Settings
    data: bytes = b""
    sha256: str = ""
    is_new: bool = False
    parts: tuple[PreparedPrint, ...] = ()
    refused: Refusals = ()
    error: str | None = None


@dataclass(frozen=True)
class AddedFile:
    """What became of a file: its `prints`, or an `error`. `same_as` names its duplicate."""

    file: str
    prints: tuple[int, ...] = ()
    same_as: str | None = None
    error: str | None = None
    refused: Refusals = ()

    @property
    def problems(self) -> list[str]:
        """Why the file, or any record of it, was left out."""
        return [self.error] if self.error else [reason for _, reason in self.refused]


def add_files(
    case: Case, paths: Iterable[StrPath] | StrPath, jobs: int | None = 1
) -> Iterator[AddedFile]:
    """Copy files and folders into a case, with their verdicts, yielding what became of each.

    `jobs` is the number of processes that classify them, or None for as many as pay off.
    """
    prepared = prepare_files(case, find_files(paths), case.settings, jobs)
    return (store_file(case, one) for one in prepared)


def prepare_file(case: Case, file: str, settings: Settings) -> PreparedFile:
    """Read and classify a file, on any thread. A failure is kept as the error, never raised."""
    return _classify(_read(case, file, settings))[0]


def prepare_files(
    case: Case, files: Iterable[str], settings: Settings, jobs: int | None
) -> Generator[PreparedFile, None, None]:
    """`prepare_file` for each file in turn, with the classifying shared among processes."""
    files, jobs = with_worker_count(files) if jobs is None else (files, jobs)
    read = (_read(case, file, settings) for file in files)
    yield from run_jobs(_classify, read, jobs, lambda one: [replace(one, error=WORKER_DIED)])


def store_file(case: Case, prepared: PreparedFile) -> AddedFile:
    """Add a prepared file to the case, with its verdicts and any classes that it stores."""
    file, sha256 = prepared.file, prepared.sha256
    if case.package:
        raise CaseError("Prints cannot be added to a blind package.")
    if prepared.error:
        return AddedFile(file, error=prepared.error)
    if known := case.prints.of_original(sha256):
        same_as = None if file == known[0].files[0] else known[0].files[0]
        numbers = tuple(case.prints.add_again(file, sha256))
        return AddedFile(file, numbers, same_as, refused=case.prints.refused_records(sha256))
    parts = [(one.cut, one.result.source.impression) for one in prepared.parts if one.result.source]
    in_record = Counter(cut.region.record for cut, _ in parts)
    with case.transaction():
        numbers = tuple(case.prints.add(file, prepared.data, parts, prepared.refused))
        for number, part in zip(numbers, prepared.parts, strict=True):
            assert part.result.source
            store_verdict(case, case.prints[number], part.result, part.thumbnail, prepared.settings)
            # Of several prints in one image, a stored class is for the one with the stored points.
            stored, alone = part.result.source.stored, in_record[part.cut.region.record] == 1
            if (answer := _stored_answer(stored)) and (stored.marks or alone):
                label = Label(uuid.uuid4().hex, now(), number, STORED_RATER, answer)
                case.labels.add(label, from_file=True)
    return AddedFile(file, numbers, refused=prepared.refused)


def _read(case: Case, file: str, settings: Settings) -> PreparedFile:
    file = os.path.abspath(file)  # noqa: PTH100 - a link keeps its own name
    try:
        sha256 = digest(data := file_content(file))
        is_new = not case.prints.of_original(sha256)
        return PreparedFile(file, settings, data, sha256, is_new)
    except Exception as error:
        return PreparedFile(file, settings, error=explain_failure(error))


def _classify(read: PreparedFile) -> list[PreparedFile]:
    if not read.is_new:
        return [read]
    file, settings, data = read.file, read.settings, read.data
    try:
        contents = decode_prints(data, file, settings.ppi)
        refused = tuple((one.record, one.reason) for one in contents.refused)
        if not contents.images:
            raise UnreadableError(" ".join(why for _, why in refused) or "It holds no print.")
        cuts = _cuts(data, contents.images, settings)
        parts = tuple(
            PreparedPrint(cut, result_of(print_, settings), thumbnail_of(print_))
            for cut, print_ in zip(cuts, contents.images, strict=True)
        )
    except Exception as error:
        return [PreparedFile(file, settings, error=explain_failure(error))]
    return [replace(read, parts=parts, refused=refused)]


def _cuts(data: bytes, prints: Iterable[Print], settings: Settings) -> Iterator[Cut]:
    """The prints' cuts, each at the scale it has without an override, for when that is lifted."""

    @cache
    def unforced(file: str, record: int) -> tuple[Print, list[Print]] | None:
        with suppress(UnreadableError):
            image = decode_image(data, file, record)
            # Only a plate whose scale was estimated gives each print its own.
            return image, prints_in(image) if image.ppi_source is PpiSource.ESTIMATED else []
        return None

    for print_ in prints:
        own, region = print_, print_.region
        if settings.ppi and (found := unforced(print_.file, region.record)):
            image, parts = found
            size = image.width, image.height
            same = (part for part in parts if region.box and same_finger(part.region, region, size))
            own = next(same, image)
        unsure = WAY_UP_UNSURE in print_.stored.notes
        yield Cut(region, own.ppi, own.ppi_source, print_.position, unsure)


def _stored_answer(stored: Stored) -> Answer | None:
    """The class that a file gives its print, no finer than it says."""
    if coarse := stored.coarse_class:
        others = (one for one in stored.patterns if coarse not in (one.primary, one.primary.basic))
        return Answer(level_of(coarse), coarse, next(others, None))
    pattern, reference, *_ = *stored.patterns, None, None
    return Answer(Level.PATTERN, pattern, reference) if pattern else None
