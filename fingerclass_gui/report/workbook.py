"""A report as an XLSX workbook, a table to a sheet. It holds no formula."""

import io

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from fingerclass_gui.domain.labels import DETAIL_LEVELS, class_words
from fingerclass_gui.report.evaluation import Report
from fingerclass_gui.report.tables import (
    WITHIN,
    ReportTable,
    agreement_table,
    class_table,
    matrix_table,
)
from fingerclass_gui.report.wording import labels_behind, printable

DIAGONAL = PatternFill("solid", fgColor="E1EDFB")


def to_xlsx(report: Report) -> bytes:
    return from_tables(_tables(report), diagonal=len(report.evaluation.classes))


def from_tables(tables: dict[str, ReportTable], diagonal: int = 0) -> bytes:
    """A sheet for each table. So many cells of the diagonal of the one named Matrix are shaded."""
    book = Workbook()
    book.remove(book.worksheets[0])
    book.properties.creator = "FingerClass"
    for name, table in tables.items():
        _fill(book.create_sheet(name), table)
    for at in range(2, diagonal + 2):
        book["Matrix"].cell(at, at).fill = DIAGONAL
    book.save(data := io.BytesIO())
    return data.getvalue()


def _tables(report: Report) -> dict[str, ReportTable]:
    evaluation = report.evaluation
    tables = {
        "Matrix": matrix_table(evaluation),
        "Figures": _figures(report),
        "Classes": class_table(evaluation),
    }
    if shares := evaluation.probabilities:
        tables["ROC"] = [["Class", "False positive rate", "True positive rate"]]
        for curve in shares.curves:
            points = zip(curve.false_rate.tolist(), curve.true_rate.tolist(), strict=True)
            tables["ROC"] += [[class_words(curve.class_), x, y] for x, y in points]
    if report.sweeps:
        rows: ReportTable = [
            ["Threshold of the published rules", "mm", "Accuracy", "With reference"]
        ]
        for sweep in report.sweeps:
            curves = zip(sweep.mm, sweep.accuracy, sweep.accuracy_with_reference, strict=True)
            rows += [[sweep.threshold, *map(float, point)] for point in curves]
        tables["Δx"] = rows
    if report.agreement:
        tables["Agreement"] = agreement_table(report.agreement)
    return tables | {"Record": [["Record", report.subtitle], *report.facts]}


def _figures(report: Report) -> ReportTable:
    evaluation = report.evaluation
    accuracies = {"Accuracy": evaluation.accuracy}
    if near := evaluation.counts and evaluation.counts.overall:
        accuracies = dict(zip(("Exact", *WITHIN), near.within, strict=True))
    elif evaluation.level not in DETAIL_LEVELS:
        accuracies["Accuracy with reference"] = evaluation.accuracy_with_reference
    rows: ReportTable = [
        ["Figure", "Value", "Prints", "95% interval, from", "95% interval, to"],
        *([name, one.value, one.n, one.low, one.high] for name, one in accuracies.items()),
        ["Cohen’s kappa", evaluation.kappa, evaluation.n],
    ]
    if near:
        rows.append(["Mean difference, predicted less true", near.mean_difference, near.both])
        rows.append(["Mean absolute difference", near.mean_absolute_difference, near.both])
    if evaluation.fingers:
        rows.append(["Fingers that the intervals are drawn over", evaluation.fingers])
    if gap := evaluation.gap:
        rows.append(["Primary accuracy", gap.primary, gap.n])
        rows.append(["Secondary accuracy", gap.secondary, gap.n])
        rows.append(["Gap", gap.value, gap.n])
    if shares := evaluation.probabilities:
        rows.append([f"Mean squared error, {shares.level}", shares.mean_squared_error, shares.n])
        rows += [
            [f"AUC, {class_words(curve.class_)}", curve.auc, shares.n] for curve in shares.curves
        ]
    if agreement := report.agreement:
        name = f"Fleiss’ kappa of the examiners ({labels_behind(agreement).lower()})"
        rows.append([name, agreement.fleiss, agreement.n])
        rows.append(["Conflicts open", report.conflicts])
    return rows


def _fill(sheet: Worksheet, table: ReportTable) -> None:
    for row, values in enumerate(table, 1):
        for column, value in enumerate(values, 1):
            cell = sheet.cell(row, column, printable(value) if isinstance(value, str) else value)
            if isinstance(value, str):
                cell.data_type = "s"  # or "=1+1" would be a formula, and "#N/A" an error
                cell.number_format = "@"
            elif isinstance(value, float):
                cell.number_format = "0.00E+00" if 0 < value < 0.001 else "0.0000"
    for head in sheet[1]:
        head.font, head.alignment = Font(bold=True), Alignment(wrap_text=True, vertical="top")
    for column in range(len(table[0])):
        texts = (row[column] for row in table[1:] if column < len(row))
        widest = max((len(text) for text in texts if isinstance(text, str)), default=0)
        sheet.column_dimensions[get_column_letter(column + 1)].width = min(max(widest, 12), 90) + 3
    sheet.freeze_panes = "B2"
