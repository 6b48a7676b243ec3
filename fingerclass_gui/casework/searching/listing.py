"""A list of candidates as rows and in words, the same in the window and on the command line."""

import csv
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TextIO

from fingerclass_gui import __version__
from fingerclass_gui.casework.searching.querying import Candidates
from fingerclass_gui.domain.gallery import Enrolled
from fingerclass_gui.formats.spreadsheets import as_text
from fingerclass_gui.provenance import template_digest

Row = Sequence[str | int | float | None]

CAVEAT = "Candidates are leads to examine. No score identifies or excludes anyone."
PRINT_KEYS = ("print", "subject", "position", "finger", "file", "index", "ppi", "sha256")
_FINDING = ("rank", "score", "probe_ppi", *PRINT_KEYS)
_SEARCH = ("strategy", "compared", "total", "share_searched")
_RECORD = ("probe_sha256", "gallery", "gallery_history", "version", "note", "digest")
QUERY_KEYS = ("probe", *_SEARCH, *_FINDING, *_RECORD)


class Asked(NamedTuple):
    """The probe's name, file's hash and own scale; the gallery's name and its history's hash."""

    probe: str
    sha256: str
    ppi: float
    gallery: str
    history: str


def print_row(print_: Enrolled) -> Row:
    whose = print_.finger.subject, print_.finger.position, print_.finger.words
    return print_.id, *whose, print_.file, print_.index, print_.ppi, print_.sha256 or None


def query_rows(
    asked: Asked, found: Candidates, notes: Iterable[str], *, impressions: int | None = None
) -> list[Row]:
    """Up to `impressions` rows for each candidate, or one with empty cells if there is none."""
    search = found.strategy, found.compared, found.total, round(found.share, 6)
    note = " ".join([*notes, CAVEAT])
    record = asked.sha256, asked.gallery, asked.history, __version__, note, template_digest()
    findings: list[Row] = [
        (each.rank, round(one.score, 3), one.probe_ppi or asked.ppi, *print_row(one.print))
        for each in found.candidates
        for one in each.impressions[:impressions]
    ]
    return [(asked.probe, *search, *row, *record) for row in findings or [[None] * len(_FINDING)]]


def scale_notes(found: Candidates) -> list[str]:
    """What was done about a probe whose scale is a guess."""
    if not found.scales[1:]:
        return []
    own, others = found.scales[0], ", ".join(f"{ppi:g}" for ppi in found.scales[1:])
    return [f"The probe’s {own:g} ppi is a guess, so it was also searched for at {others} ppi."]


def write_csv(stream: TextIO, keys: Sequence[str], rows: Iterable[Row]) -> None:
    writer = csv.writer(stream, lineterminator="\n")
    for row in (keys, *rows):
        writer.writerow(as_text(cell) if isinstance(cell, str) else cell for cell in row)
