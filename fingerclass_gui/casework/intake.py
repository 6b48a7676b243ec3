"""Adding files to a case: the slow part on any thread, and the recording on the case's own."""

import os
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from fingerclass_gui.batch.job import decode_image, decode_prints, explain
from fingerclass_gui.casework.verdicts import result_of, thumbnail_of, verdict_change
from fingerclass_gui.domain.cases import Cut
from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.errors import CaseError, UnreadableError
from fingerclass_gui.domain.labels import Answer, Label, Level, Rater, Role
from fingerclass_gui.domain.prints import PpiSource, Print
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.domain.verdict import Result
from fingerclass_gui.formats.folders import StrPath, find_files
from fingerclass_gui.formats.reading import file_content
from fingerclass_gui.store import bodies
from fingerclass_gui.store.case import Case, Change
from fingerclass_gui.store.history import digest, now

STORED = Rater(Role.IMPORT, "stored in the files")  # whose labels the Type-9 classes are
Refusals = tuple[tuple[int, str], ...]  # a record of the file, and why it gave no print


@dataclass(frozen=True)
class Part:
    """One print of a file that is about to be added."""

    cut: Cut
    result: Result
    thumbnail: bytes


@dataclass(frozen=True)
class Prepared:
    """A file read and classified. It has no `parts` if the case has its content already."""

    file: str
    settings: Settings
    data: bytes = b""
    parts: tuple[Part, ...] = ()
    refused: Refusals = ()
    error: str | None = None


@dataclass(frozen=True)
class Added:
    """A file's `prints`, or the `error` that kept it out. `same_as` names its duplicate."""

    file: str
    prints: tuple[int, ...] = ()
    same_as: str | None = None
    error: str | None = None
    refused: Refusals = ()

    @property
    def problems(self) -> list[str]:
        """Why the file, or any record of it, was left out."""
        return [self.error] if self.error else [reason for _, reason in self.refused]


def add_files(case: Case, paths: Iterable[StrPath] | StrPath) -> Iterator[Added]:
    """Copy files and folders into a case, with their verdicts, yielding what became of each."""
    for file in find_files(paths):
        yield store(case, prepare(case, file, case.state.settings))


def prepare(case: Case, file: str, settings: Settings) -> Prepared:
    """Safe on any thread. A failure is kept as the error, and never raised."""
    file = os.path.abspath(file)  # noqa: PTH100 - a link keeps its own name
    try:
        data = file_content(file)
        if digest(data) in case.state.originals:
            return Prepared(file, settings, data)
        contents = decode_prints(data, file, settings.ppi)
        refused = tuple((one.record, one.reason) for one in contents.refused)
        if not contents.images:
            raise UnreadableError(" ".join(why for _, why in refused) or "It holds no print.")
        cuts = _cuts(data, contents.images, settings)
        parts = tuple(
            Part(cut, result_of(print_, settings), thumbnail_of(print_))
            for cut, print_ in zip(cuts, contents.images, strict=True)
        )
    except Exception as error:
        return Prepared(file, settings, error=explain(error))
    return Prepared(file, settings, data, parts, refused)


def store(case: Case, prepared: Prepared) -> Added:
    state, file = case.state, prepared.file
    if state.package:
        raise CaseError("Prints cannot be added to a blind package.")
    if prepared.error:
        return Added(file, error=prepared.error)
    if ids := state.originals.get(sha256 := digest(prepared.data)):
        ids = [number for number in ids if number not in state.unboxed] or ids[:1]
        files = state.every_print[ids[0]].files
        if file not in files or not all(number in state.prints for number in ids):
            case.record("add", file=file, prints=ids, sha256=sha256)
        refused = tuple(state.refused.get(sha256, ()))
        return Added(file, tuple(ids), None if file == files[0] else files[0], refused=refused)
    ids = [len(state.every_print) + 1 + index for index in range(len(prepared.parts))]
    parts, changes = [], []
    shares = Counter(part.cut.region.record for part in prepared.parts)
    for number, part in zip(ids, prepared.parts, strict=True):
        source = part.result.source
        assert source
        parts.append(bodies.from_part(part.cut, source.impression, source.stored.amputated))
        changes.append(Change("thumbnail", {"print": number}, part.thumbnail))
        changes.append(verdict_change(number, part.cut, part.result, prepared.settings))
        # Of several prints in one image, a stored class is for the one with the stored points.
        if source.stored.patterns and (source.stored.marks or shares[part.cut.region.record] == 1):
            changes.append(_stored_label(number, *source.stored.patterns))
    body = {"file": file, "prints": ids, "parts": parts, "refused": prepared.refused}
    case.record_all([Change("add", body, prepared.data), *changes])
    return Added(file, tuple(ids), refused=prepared.refused)


def _cuts(data: bytes, prints: Iterable[Print], settings: Settings) -> Iterator[Cut]:
    """Each cut has the file's own scale, so that lifting the case's override goes back to it."""

    @cache
    def own_scale(file: str, record: int) -> tuple[float, PpiSource] | None:
        with suppress(UnreadableError):
            image = decode_image(data, file, record)
            return image.ppi, image.ppi_source
        return None

    for print_ in prints:
        own = own_scale(print_.file, print_.region.record) if settings.ppi else None
        ppi, source = own or (print_.ppi, print_.ppi_source)
        yield Cut(print_.region, ppi, source, print_.position)


def _stored_label(number: int, pattern: Pattern, *references: Pattern) -> Change:
    answer = Answer(Level.PATTERN, pattern, next(iter(references), None))
    label = Label(uuid.uuid4().hex, now(), number, STORED, answer)
    return Change("label", {**bodies.from_label(label), "stored": True})
