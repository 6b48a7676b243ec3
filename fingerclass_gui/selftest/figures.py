"""Arithmetic whose answers are in print."""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from openpyxl import load_workbook

from fingerclass_gui import api, saving
from fingerclass_gui.domain.henry import primary
from fingerclass_gui.selftest.checks import Check

# The confusion matrix of Msiza et al., whose rows are the true secondary classes.
PAPER = [
    [118, 1, 1, 0, 0, 3, 3, 5, 0, 23],
    [5, 17, 2, 0, 0, 0, 2, 1, 0, 5],
    [6, 2, 48, 0, 0, 0, 5, 9, 0, 8],
    [0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
    [3, 0, 0, 0, 16, 3, 0, 0, 0, 0],
    [14, 0, 1, 0, 7, 161, 0, 5, 1, 9],
    [0, 0, 0, 0, 0, 0, 9, 0, 0, 2],
    [7, 3, 0, 0, 3, 5, 3, 140, 1, 3],
    [2, 0, 0, 0, 0, 0, 0, 0, 9, 0],
    [24, 3, 0, 0, 0, 11, 2, 22, 4, 209],
]
PAPER_ROWS = [
    (true, predicted)
    for true, row in zip(api.Secondary, PAPER, strict=True)
    for predicted, count in zip(api.Secondary, row, strict=True)
    for _ in range(count)
]
WHORLS = 1, 2, 4, 6, 7  # the fingers of the worked example in the FBI's Science of Fingerprints
KEPT = "every cell as in the paper"


def checks(scratch: Path) -> Iterator[Check]:
    report = cache(lambda level: _compare(scratch, level))

    def right(level: api.Level) -> str:
        evaluation = report(level).evaluation
        return f"{evaluation.accuracy.right} right of {evaluation.n}"

    fine, coarse = api.Level.SECONDARY, api.Level.PRIMARY
    yield Check("The paper's matrix, by secondary class", "727 right of 946", lambda: right(fine))
    yield Check("The paper's matrix, by primary class", "761 right of 946", lambda: right(coarse))
    yield Check("That matrix through JSON and XLSX", KEPT, lambda: _export(report(fine), scratch))
    yield Check(
        f"Henry primary for whorls on fingers {', '.join(map(str, WHORLS))}",
        "29/19",
        lambda: primary([finger in WHORLS for finger in range(1, 11)]),
    )


def _compare(scratch: Path, level: api.Level) -> api.Report:
    truth, predictions = scratch / "truth.csv", scratch / "predictions.csv"
    for side, path in enumerate((truth, predictions)):
        rows = (f"print-{n}.png,{pair[side]}\n" for n, pair in enumerate(PAPER_ROWS))
        saving.save_bytes(path, ("file,secondary\n" + "".join(rows)).encode())
    return api.compare_files(truth, predictions, level)


def _export(report: api.Report, scratch: Path) -> str:
    api.export(report, record := scratch / "matrix.json")
    if [row[: len(PAPER)] for row in json.loads(record.read_bytes())["matrix"]] != PAPER:
        return "the JSON differs"
    api.export(report, workbook := scratch / "matrix.xlsx")
    rows = (row for sheet in load_workbook(workbook) for row in sheet.values)
    numbers = [[cell for cell in row if isinstance(cell, int)][: len(PAPER)] for row in rows]
    return KEPT if all(row in numbers for row in PAPER) else "the XLSX differs"
