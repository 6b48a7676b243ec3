"""Writing results one by one, as a table, CSV or JSON lines."""

import csv
import json
from collections.abc import Callable
from typing import TextIO

from fingerclass_gui.domain.fbi import side_of_print
from fingerclass_gui.domain.fbi_words import detail_words
from fingerclass_gui.domain.positions import position_words
from fingerclass_gui.domain.verdict import Result, percent
from fingerclass_gui.formats.records import to_record
from fingerclass_gui.formats.spreadsheets import as_text, looks_like_formula

Writer = Callable[[Result], object]

CSV_COLUMNS = (
    *("file", "index", "width", "height", "ppi", "ppi_source", "position", "status", "reason"),
    *("method", "pattern", "primary", "secondary", "basic", "reference"),
    *("confidence", "needs_review", "core_count", "delta_count"),
    *("impression", "record", "box", "mirrored", "inverted", "stored"),
    *("subclass", "ridge_count", "tracing", "side", "untold", "detail_doubts"),
)


def name_of(result: Result) -> str:
    """The file, and which of its prints or images is meant, counting from 1."""
    name, source = result.file if result.file.isprintable() else ascii(result.file), result.source
    if source is None:
        return name if result.record is None else f"{name}, image {result.record + 1}"
    if source.index or source.region.box:
        name += f", print {source.index + 1}"
    return f"{name} ({position_words(source.position).lower()})" if source.position else name


def _jsonl(stream: TextIO) -> Writer:
    return lambda result: stream.write(json.dumps(to_record(result)) + "\n")


def _csv(stream: TextIO) -> Writer:
    rows = csv.DictWriter(stream, CSV_COLUMNS, extrasaction="ignore", lineterminator="\n")
    rows.writeheader()

    def write(result: Result) -> None:
        record = to_record(result)
        # A spreadsheet would run "=1+1.png" as a formula. "./=1+1.png" is text, and the same file.
        if looks_like_formula(result.file):
            record["file"] = "./" + result.file
        record["reason"] = record["reason"] and as_text(record["reason"])
        for key in ("needs_review", "box", "mirrored", "inverted", "stored"):
            record[key] = None if record[key] is None else json.dumps(record[key])
        record.update({key: " ".join(record[key]) for key in ("untold", "detail_doubts")})
        if result.verdict:
            record.update(core_count=len(record["cores"]), delta_count=len(record["deltas"]))
        rows.writerow(record)

    return write


def _remark(result: Result) -> str | None:
    """Why there is no class, or else the FBI's details, with a question mark if in doubt."""
    verdict, source = result.verdict, result.source
    if not (verdict and source and verdict.pattern):
        return verdict.reason if verdict else result.error
    details, side = verdict.details, side_of_print(verdict.pattern, source)
    words = ", ".join(detail_words(details.subclass, side, details.ridge_count, details.tracing))
    return words + " (?)" * bool(details.doubts)


def _table(stream: TextIO) -> Writer:
    line = "{:<40} {:>4}  {:<6}  {}\n".format
    stream.write(line("Class", "Sure", "Review", "File"))

    def write(result: Result) -> None:
        verdict, name = result.verdict, name_of(result)
        if remark := _remark(result):
            name += f": {remark}"
        sure = percent(verdict.confidence) if verdict and verdict.confidence else ""
        review = "yes" if verdict and verdict.needs_review else ""
        stream.write(line(verdict.words if verdict else "Error", sure, review, name))

    return write


# Each writes its heading, if it has one, and returns the function that writes a result.
LISTINGS: dict[str, Callable[[TextIO], Writer]] = {"table": _table, "csv": _csv, "jsonl": _jsonl}
