"""Saving a report in the format that a file's ending names."""

import csv
import io
import os
from pathlib import Path

from fingerclass_gui.formats.exports import escape_formula, save_export
from fingerclass_gui.report import search
from fingerclass_gui.report.evaluation import Report, to_json, to_text
from fingerclass_gui.report.search import SearchReport
from fingerclass_gui.report.tables import ReportTable, matrix_table
from fingerclass_gui.report.wording import printable

FORMATS = {
    ".pdf": "PDF, everything",
    ".xlsx": "Excel workbook",
    ".csv": "CSV, the matrix",
    ".json": "JSON",
    ".png": "PNG, the matrix",
    ".txt": "Plain text",
}
SEARCH_FORMATS = FORMATS | {".csv": "CSV, the table", ".png": "PNG, everything"}


def export(report: Report | SearchReport, path: str | os.PathLike[str]) -> None:
    """Raises ValueError for an unknown ending, and OSError having changed nothing."""
    path = Path(path)
    ending = path.suffix.lower()
    if ending not in FORMATS:
        raise ValueError(f"its name must end in one of {', '.join(FORMATS)}")
    data = _render(report, ending) if isinstance(report, Report) else _search(report, ending)
    save_export(path, data)


def _render(report: Report, ending: str) -> bytes:
    # matplotlib and openpyxl take a second to load, so each waits until it is needed.
    if ending in (".pdf", ".png"):
        from fingerclass_gui.report.pdf.evaluation_pages import to_pdf, to_png

        return to_pdf(report) if ending == ".pdf" else to_png(report)
    if ending == ".xlsx":
        from fingerclass_gui.report.workbook import to_xlsx

        return to_xlsx(report)
    if ending == ".csv":
        return _to_csv(report, matrix_table(report.evaluation)).encode()
    return (to_json if ending == ".json" else to_text)(report).encode()


def _search(report: SearchReport, ending: str) -> bytes:
    if ending in (".pdf", ".png"):
        from fingerclass_gui.report.search_pages import to_pdf, to_png

        return to_pdf(report) if ending == ".pdf" else to_png(report)
    if ending == ".xlsx":
        from fingerclass_gui.report.workbook import from_tables

        return from_tables(search.sheets(report))
    if ending == ".csv":
        return _to_csv(report, search.figures_table(report)).encode()
    return (search.to_json if ending == ".json" else search.to_text)(report).encode()


def _to_csv(report: Report | SearchReport, table: ReportTable) -> str:
    writer = csv.writer(text := io.StringIO())
    (axes, *heads), *rows = table
    for row in ([f"{printable(report.title)} · {report.subtitle} · {axes}", *heads], *rows):
        writer.writerow(escape_formula(cell) if isinstance(cell, str) else cell for cell in row)
    return "\N{BOM}" + text.getvalue()  # without which Excel does not take it for UTF-8
