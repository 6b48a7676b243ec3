"""The JSON lines that `fingerclass classify` writes."""

import json
from dataclasses import replace
from typing import Any

from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.label_rows import LabelRow, Problem
from fingerclass_gui.domain.labels import DETAILS
from fingerclass_gui.domain.notations import Notation
from fingerclass_gui.formats.labels.columns import CLASS_COLUMNS
from fingerclass_gui.formats.labels.contents import Found, check_rows
from fingerclass_gui.formats.labels.rows import RowReader

_KEYS = (
    *("file", "index", "sha256", "status", "reference", "finger", *CLASS_COLUMNS, *DETAILS),
    *("hand", "side", "position", "impression", "mirrored"),
)


def read(text: str, notation: Notation | None) -> Found:
    check_rows(text.count("\n"))
    lines = [(n, _parse(line)) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    records = [parsed[0] for _, parsed in lines if parsed]
    if not any(record.get("file") for record in records):
        raise UnreadableError(
            'The file is not JSON lines as classify writes them: one object a line, with a "file".'
        )
    reader = RowReader(records, notation)
    yield from reader.readings
    for number, parsed in lines:
        where = f"line {number}"
        if parsed is None:
            yield Problem(where, "It is not a whole JSON object.")
        else:
            row = reader.read(where, parsed[0])
            yield _with_probabilities(row, parsed[1]) if isinstance(row, LabelRow) else row


def _parse(line: str) -> tuple[dict[str, str], Any] | None:
    """A line's cells and its probabilities."""
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    if not isinstance(record, dict):
        return None
    cells = {key: "" if record[key] is None else str(record[key]) for key in _KEYS if key in record}
    return cells, record.get("probabilities")


def _with_probabilities(row: LabelRow, given: Any) -> LabelRow | Problem:
    if given is None or given == {}:
        return row
    if not isinstance(given, dict) or not all(
        name in tuple(Pattern) and type(share) in (int, float) and 0 <= share <= 1
        for name, share in given.items()
    ):
        return Problem(row.where, "Its probabilities are not numbers from 0 to 1, by pattern.")
    shares = {Pattern(name): float(share) for name, share in given.items()}
    return replace(row, answer=replace(row.answer, probabilities=shares))
