"""Writing results one by one, as a table, CSV or JSON lines."""

import csv
import json
from collections.abc import Callable
from typing import TextIO

from fingerclass_gui.domain.verdict import Result, percent
from fingerclass_gui.formats.records import to_record
from fingerclass_gui.formats.spreadsheets import as_text, looks_like_formula

Writer = Callable[[Result], object]

CSV_COLUMNS = (
    *("file", "index", "width", "height", "ppi", "ppi_source", "position", "status", "reason"),
    *("method", "pattern", "primary", "secondary", "basic", "reference"),
    *("confidence", "needs_review", "core_count", "delta_count"),
)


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
        record["needs_review"] = json.dumps(record["needs_review"])
        if result.verdict:
            record.update(core_count=len(record["cores"]), delta_count=len(record["deltas"]))
        rows.writerow(record)

    return write


def _table(stream: TextIO) -> Writer:
    line = "{:<40} {:>4}  {:<6}  {}\n".format
    stream.write(line("Class", "Sure", "Review", "File"))

    def write(result: Result) -> None:
        verdict, name = result.verdict, result.file
        if not name.isprintable():
            name = ascii(name)
        if result.source and result.source.index:
            name += f", page {result.source.index + 1}"
        if reason := verdict.reason if verdict else result.error:
            name += f": {reason}"
        sure = percent(verdict.confidence) if verdict and verdict.confidence else ""
        review = "yes" if verdict and verdict.needs_review else ""
        stream.write(line(verdict.words if verdict else "Error", sure, review, name))

    return write


# Each writes its heading, if it has one, and returns the function that writes a result.
LISTINGS: dict[str, Callable[[TextIO], Writer]] = {"table": _table, "csv": _csv, "jsonl": _jsonl}
