"""How a checkpoint keeps each kind of value."""

from base64 import b64decode, b64encode
from functools import lru_cache
from typing import Any

import numpy as np

from fingerclass_gui.domain.cases import (
    UNEDITED,
    UNFILED,
    CasePrint,
    Cut,
    Mode,
    Session,
    VerdictSummary,
)
from fingerclass_gui.domain.classes import Secondary
from fingerclass_gui.domain.labels import Level
from fingerclass_gui.domain.prints import Box, Region
from fingerclass_gui.domain.scale import PpiSource
from fingerclass_gui.store import entries
from fingerclass_gui.store.shelves import Codec, pairs

# A verdict's class in a column, where 0 is for no verdict.
CLASS_CODES = {class_: code for code, class_ in enumerate((None, *Secondary), 1)}


def _from_region(region: Region) -> list[Any]:
    box = region.box and vars(region.box).values()
    return [region.record, region.mirrored, region.inverted, *(box or ())]


@lru_cache(maxsize=256, typed=True)  # most prints have one of a few, and can share it
def _to_region(record: int, mirrored: bool, inverted: bool, *box: Any) -> Region:
    return Region(record, Box(*box) if box else None, mirrored, inverted)


def _from_cut(cut: Cut) -> list[Any]:
    return [cut.ppi, cut.ppi_source, cut.position, *_from_region(cut.region)]


@lru_cache(maxsize=256, typed=True)
def _to_cut(ppi: float | None, source: str, position: int | None, *region: Any) -> Cut:
    return Cut(_to_region(*region), ppi, PpiSource(source), position)


def _from_print(one: CasePrint) -> list[Any]:
    cuts = [_from_cut(one.cut), _from_cut(one.first)]
    filing = None if one.filing == UNFILED else entries.from_filing(one.filing)
    rest = one.impression, one.part, one.drawn
    return [one.id, one.sha256, one.index, one.files, *cuts, *rest, filing]


def _to_print(stored: list[Any]) -> CasePrint:
    number, sha256, index, files, cut, first, impression, part, drawn, filed = stored
    made = tuple(files), _to_cut(*cut), _to_cut(*first), impression
    filing = entries.to_filing(filed) if filed else UNFILED
    return CasePrint(number, sha256, index, *made, part, drawn, filing)


def _from_session(session: Session) -> list[Any]:
    prints = b64encode(np.asarray(session.prints, "<u4").tobytes()).decode()
    return [session.id, session.examiner, session.level, session.mode, prints]


def _to_session(stored: list[Any]) -> Session:
    number, examiner, level, mode, packed = stored
    prints = tuple(np.frombuffer(b64decode(packed), "<u4").tolist())
    return Session(number, examiner, Level(level), Mode(mode), prints)


def _brief_summary(brief: VerdictSummary) -> tuple[object, ...]:
    return CLASS_CODES[brief.secondary], brief.needs_review, brief.confidence or 0


TUPLE: Codec[Any] = Codec(read=tuple)
REGION: Codec[Region] = Codec(_from_region, lambda stored: _to_region(*stored))
CUT: Codec[Cut] = Codec(_from_cut, lambda stored: _to_cut(*stored))
PRINT = Codec(
    _from_print,
    _to_print,
    {"index": "<u2", "mirrored": "?", "has_finger": "?", "has_subject": "?"},
    lambda p: (p.index, p.cut.region.mirrored, bool(p.cut.position), bool(p.filing.subject)),
)
BRIEF = Codec(
    entries.from_summary,
    entries.to_summary,
    {"class": "u1", "needs_review": "?", "confidence": "<f8"},
    _brief_summary,
)
EDIT = Codec(entries.from_edit, entries.to_edit, {"edited": "?"}, lambda edit: (edit != UNEDITED,))
SESSION = Codec(_from_session, _to_session)
LABEL = Codec(lambda label: entries.from_label(label) | {"entry": label.entry}, entries.to_label)
REGIONS: Codec[list[Region]] = Codec(
    lambda regions: [*map(_from_region, regions)], lambda stored: [*map(REGION.read, stored)]
)
REFUSALS: Codec[list[tuple[int, str]]] = Codec(read=lambda stored: [*map(tuple, stored)])
THUMBNAILS = pairs(REGION, Codec[str]())
VERDICTS = pairs(
    CUT,
    Codec[tuple[VerdictSummary, str]](
        lambda made: [entries.from_summary(made[0]), made[1]],
        lambda stored: (entries.to_summary(stored[0]), stored[1]),
    ),
)
ORIGINS = pairs(
    Codec[str](),
    Codec[Any](
        lambda origin: [_from_region(origin[0]), entries.from_marks(origin[1])],
        lambda stored: (_to_region(*stored[0]), entries.to_marks(stored[1])),
    ),
)
