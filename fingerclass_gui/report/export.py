"""Saving a report in the format that a file's ending names."""

import csv
import io
import os
from pathlib import Path

from fingerclass_gui.formats.exports import escape_formula, save_export
from fingerclass_gui.report import evaluation, search
from fingerclass_gui.report.evaluation import Report
from fingerclass_gui.report.search import SearchReport
from fingerclass_gui.report.tables import ReportTable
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
    """Save a report in the format that the path's ending names.

    Raises ValueError for an unknown ending, and OSError having changed nothing.
    """
    path = Path(path)
    ending = path.suffix.lower()
    if ending not in FORMATS:
        raise ValueError(f"its name must end in one of {', '.join(FORMATS)}")
    save_export(path, _render(report, ending))


def _render(report: Report | SearchReport, ending: str) -> bytes:
    if ending in (".pdf", ".png"):
        from fingerclass_gui.report.pdf.evaluation_pages import to_pdf, to_png  # slow to import

        return to_pdf(report) if ending == ".pdf" else to_png(report)
    forms = evaluation if isinstance(report, Report) else search
    if ending == ".xlsx":
        return _to_xlsx(forms.sheets(report))
    if ending == ".csv":
        first, *_ = forms.sheets(report).values()
        return _to_csv(f"{printable(report.title)} · {report.subtitle}", first)
    text: str = forms.to_json(report) if ending == ".json" else forms.to_text(report)
    return text.encode()


def _to_csv(title: str, table: ReportTable) -> bytes:
    writer = csv.writer(text := io.StringIO())
    (axes, *heads), *rows = table
    for row in ([f"{title} · {axes}", *heads], *rows):
        writer.writerow(escape_formula(cell) if isinstance(cell, str) else cell for cell in row)
    return text.getvalue().encode("utf-8-sig")  # Excel takes it for UTF-8 only with the BOM


def _to_xlsx(sheets: dict[str, ReportTable]) -> bytes:
    """A workbook that holds no formula. The diagonal of the sheet named Matrix is shaded."""
    from openpyxl import Workbook, styles, utils  # slow to import

    book = Workbook()
    book.remove(book.worksheets[0])
    book.properties.creator = "FingerClass"
    for name, table in sheets.items():
        sheet = book.create_sheet(name)
        sheet.freeze_panes = "B2"
        for row, values in enumerate(table, 1):
            for column, value in enumerate(values, 1):
                cell = sheet.cell(
                    row, column, printable(value) if isinstance(value, str) else value
                )
                if isinstance(value, str):
                    cell.data_type = "s"  # or "=1+1" would be a formula, and "#N/A" an error
                    cell.number_format = "@"
                elif isinstance(value, float):
                    cell.number_format = "0.00E+00" if 0 < value < 0.001 else "0.0000"
                if name == "Matrix" and 1 < row == column < len(table):
                    cell.fill = styles.PatternFill("solid", fgColor="E1EDFB")
        for column, head in enumerate(sheet[1]):
            head.font = styles.Font(bold=True)
            head.alignment = styles.Alignment(wrap_text=True, vertical="top")
            cells = (values[column] for values in table[1:] if column < len(values))
            widest = max((len(text) for text in cells if isinstance(text, str)), default=0)
            letter = utils.get_column_letter(column + 1)
            sheet.column_dimensions[letter].width = min(max(widest, 12), 90) + 3
    book.save(data := io.BytesIO())
    return data.getvalue()
