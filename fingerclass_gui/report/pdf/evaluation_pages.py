"""The pages of an evaluation or of a search experiment, as a PDF or as one PNG."""

import io
from collections.abc import Sequence
from contextlib import closing
from datetime import UTC, datetime

import numpy as np
import pypdfium2
from matplotlib.colors import LinearSegmentedColormap
from PIL.PngImagePlugin import PngInfo

from fingerclass_gui import saving
from fingerclass_gui.evaluation.classification import Evaluation
from fingerclass_gui.report import wording
from fingerclass_gui.report.charts import LineChart, cmc_chart, det_chart, roc_chart, sweep_chart
from fingerclass_gui.report.evaluation import Report
from fingerclass_gui.report.pdf.fonts import font_advice
from fingerclass_gui.report.pdf.layout import (
    BLACK,
    BOTTOM,
    CAPTION,
    HEAD,
    INSIDE,
    LABEL,
    LARGE,
    LEFT,
    MUTED,
    POINTS_PER_MM,
    SMALL,
    WHITE,
    PageLayout,
    TextStyle,
)
from fingerclass_gui.report.pdf.merge import PdfPart, merge_parts
from fingerclass_gui.report.pdf.plots import BLUE, ORANGE, plot
from fingerclass_gui.report.search import MEANINGS, SearchReport
from fingerclass_gui.report.tables import agreement_table, class_table, format_table, matrix_table
from fingerclass_gui.report.wording import SOFTWARE

PNG_PPI = 200
PNG_PAGE_HEIGHT = 5000.0  # mm, about the most that PDF allows; the unused part is cut off
_SHADES = LinearSegmentedColormap.from_list("shades", [ORANGE, "white", BLUE], N=255)
_MATRIX_KEY = (
    "Shaded by share of the row: blue on the diagonal, where the two agree, and orange off it."
)


def to_pdf(report: Report | SearchReport) -> bytes:
    """Everything in the report, on numbered A4 pages. Raises OSError."""
    with saving.scratch_folder() as folder, closing(PdfPart(folder / "pages", set())) as part:
        layout = part.begin(report.title, ("", ""))
        layout.header = report.title, ""
        _summary(layout, report)
        if isinstance(report, Report):
            _details(layout, report)
        return merge_parts([part], folder, report.title, SOFTWARE, datetime.now(UTC)).read_bytes()


def to_png(report: Report | SearchReport) -> bytes:
    """An evaluation's headline figures, matrix and record, or all of a search experiment."""
    layout = PageLayout(set(), PNG_PAGE_HEIGHT)
    layout.new_page()
    _summary(layout, report)
    unused = PNG_PAGE_HEIGHT - layout.y - BOTTOM if layout.pdf.page == 1 else 0
    with closing(pypdfium2.PdfDocument(layout.to_bytes())) as pdf:
        image = pdf[0].render(PNG_PPI / 72, crop=(0, unused * POINTS_PER_MM, 0, 0)).to_pil()
    info = PngInfo()
    info.add_text("Software", SOFTWARE)
    info.add_text("Title", wording.printable(report.title))
    image.save(data := io.BytesIO(), "PNG", pnginfo=info, dpi=(PNG_PPI, PNG_PPI))
    return data.getvalue()


def _summary(layout: PageLayout, report: Report | SearchReport) -> None:
    layout.write(report.title, LARGE, 0)
    layout.write(report.subtitle, LABEL)
    if isinstance(report, Report):
        rows = [headline.cells for headline in wording.headlines(report.evaluation)]
        layout.table((), rows, (36, 24), TextStyle(9))
        _matrix(layout, report.evaluation)
    else:
        _numbers(layout, report.table + report.intervals, [42])
        _charts(layout, [det_chart(report.outcomes), cmc_chart(report.outcomes)], 74)
    layout.heading("Record")
    layout.facts(report.facts, SMALL)
    layout.facts([("Fonts", font_advice(layout.missing_letters))], SMALL)
    if isinstance(report, SearchReport):
        layout.y += 2
        layout.facts(list(MEANINGS.items()), CAPTION)


def _details(layout: PageLayout, report: Report) -> None:
    evaluation = report.evaluation
    classes = format_table(class_table(evaluation))
    layout.heading("Each class", len(classes) * SMALL.row_height)
    _numbers(layout, classes, [22 if evaluation.counts else 60])
    if agreement := report.agreement:
        layout.heading("Agreement between examiners")
        _numbers(layout, format_table(agreement_table(agreement)), [30, 30])
        fleiss = f"Fleiss’ kappa {wording.decimal(agreement.fleiss)}, on {agreement.n:,} prints."
        conflicts = f"Conflicts open: {report.conflicts:,}."
        layout.y += 1.2
        layout.write(f"{fleiss} {wording.labels_behind(agreement)}. {conflicts}")
    if evaluation.probabilities and evaluation.probabilities.curves:
        _charts(layout, [roc_chart(evaluation.probabilities)], 78)
    if report.sweeps:
        layout.heading(
            f"Δx thresholds of the published rules, on {report.sweeps[0].n:,} prints", 68
        )
        _charts(layout, [sweep_chart(sweep) for sweep in report.sweeps], 64)


def _numbers(layout: PageLayout, table: list[list[str]], text_widths: list[float]) -> None:
    """Set a table whose first columns are text. Its numbers share the rest of the width."""
    head, *rows = table
    count = len(head) - len(text_widths)
    widths = text_widths + [(INSIDE - sum(text_widths)) / count] * (count - 1)
    layout.table(head, rows, widths, numbers=count)


def _charts(layout: PageLayout, charts: Sequence[LineChart], height: float) -> None:
    layout.y += 3
    layout.insert(plot(charts, INSIDE, height), height)


def _matrix(layout: PageLayout, evaluation: Evaluation) -> None:
    """Draw the counts and totals, shaded by their share of the row: blue if right, else orange."""
    pdf, matrix, size = layout.pdf, evaluation.matrix, len(evaluation.classes)
    shades = np.sqrt(matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1))
    shades = np.pad(np.where(np.eye(*matrix.shape), shades, -shades), (0, 1))
    names, height = (54, 7.5) if size > 5 else (32, 10.5)  # mm
    left, width = LEFT + names, (INSIDE - names) / (size + 2)
    heads = [*wording.column_heads(evaluation.level), ["Total"]]
    head_style = TextStyle(6.5) if size > 5 else SMALL
    layout.y += 4
    layout.reserve(20 + (size + 1) * height)
    pdf.put("Predicted", left + (INSIDE - names) / 2, layout.y, HEAD, align=0.5)
    layout.y += 5.5 + max(map(len, heads)) * head_style.leading
    pdf.put("Truth", left - 2, layout.y - 1 - HEAD.leading, HEAD, align=1)
    for column, lines in enumerate(heads):
        for above, line in enumerate(reversed(lines), 1):
            top = layout.y - 1 - above * head_style.leading
            pdf.put(line, left + (column + 0.5) * width, top, head_style, align=0.5)
    for row, (name, *counts) in enumerate(format_table(matrix_table(evaluation))[1:]):
        top = layout.y + (height - SMALL.leading) / 2
        pdf.put(name, left - 2, top, SMALL, align=1)
        for column, count in enumerate(counts):
            shade, x = shades[row, column], left + column * width
            fill = tuple(map(int, _SHADES((shade + 1) / 2, bytes=True)[:3]))
            with pdf.local_context(fill_color=fill, draw_color=215, line_width=0.15):
                pdf.rect(x, layout.y, width, height, style="DF")
            grey = WHITE if shade > 0.75 else MUTED if count == "0" else BLACK
            style = TextStyle(SMALL.size, row in (size, column) or column > size, grey)
            pdf.put(count, x + width / 2, top, style, align=0.5)
        layout.y += height
    pdf.put(_MATRIX_KEY, left, layout.y + 1.5, CAPTION)
    layout.y += 1.5 + CAPTION.leading
