"""A report as a picture of its matrix, or as a PDF of everything."""

import io
from collections.abc import Callable

import matplotlib.style
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.transforms import Bbox

from fingerclass_gui import __version__
from fingerclass_gui.report.evaluation import Report
from fingerclass_gui.report.paper import INSIDE, MARGIN, WIDTH, Paper, family
from fingerclass_gui.report.pdf import fonts, plots
from fingerclass_gui.report.pdf.plots import MUTED
from fingerclass_gui.report.tables import ReportTable, agreement_table, class_table, format_table
from fingerclass_gui.report.wording import decimal, headlines, labels_behind, printable

MAKER = f"FingerClass {__version__}"
ROLL = 60  # inches of paper for the picture, which is cut off where it ends
FAMILIES = [family(fonts.REGULAR), "DejaVu Sans"]  # the second has the mathematical signs
# "default" sets the user's own matplotlib settings aside. Type 42 keeps a PDF's text searchable.
STYLE = "default", {"font.family": FAMILIES, "font.size": 8, "pdf.fonttype": 42}


def png_of(title: str, write: Callable[[], Paper], *, cut: bool = False) -> bytes:
    """The first page that `write` makes. With `cut`, it is a `ROLL`, cut off where it ends."""
    with matplotlib.style.context(list(STYLE)):
        paper, data = write(), io.BytesIO()
        used = Bbox.from_extents(0, ROLL - paper.y - MARGIN, WIDTH, ROLL) if cut else None
        metadata = {"Software": MAKER, "Title": printable(title)}
        paper.pages[0].savefig(data, format="png", dpi=200, bbox_inches=used, metadata=metadata)
    return data.getvalue()


def pdf_of(title: str, write: Callable[[], Paper]) -> bytes:
    """The pages that `write` makes, numbered."""
    with matplotlib.style.context(list(STYLE)):
        paper, data = write(), io.BytesIO()
        with PdfPages(data, metadata={"Creator": MAKER, "Title": printable(title)}) as pdf:
            for number, page in enumerate(paper.pages, 1):
                foot = f"{MAKER} · page {number} of {len(paper.pages)}"
                page.text(0.5, 0.025, foot, ha="center", size=7, color=MUTED)
                pdf.savefig(page)
    return data.getvalue()


def to_png(report: Report) -> bytes:
    return png_of(report.title, lambda: _written(Paper(ROLL), report, _summary, _record), cut=True)


def to_pdf(report: Report) -> bytes:
    return pdf_of(report.title, lambda: _written(Paper(), report, _summary, _record, _details))


def _written(paper: Paper, report: Report, *parts: Callable[[Paper, Report], None]) -> Paper:
    for part in parts:
        part(paper, report)
    return paper


def _summary(paper: Paper, report: Report) -> None:
    evaluation = report.evaluation
    paper.write(report.title, size=13, weight="bold")
    paper.write(report.subtitle, size=9.5, color=MUTED)
    paper.rule()
    for name, value, detail, _ in headlines(evaluation):
        cells = name, value, detail.replace("\n", "; ")
        paper.row(cells, (1.45, 0.95, INSIDE - 2.4), texts=3, size=9)
    rows = len(evaluation.classes) + 1
    left, step = (2.25, 0.3) if rows > 6 else (1.15, 0.42)
    plots.draw_matrix(paper.axes(left, INSIDE - left, rows * step, 0.8, 0.08), evaluation)
    key = (
        "Shaded by share of the row: blue on the diagonal, where the two agree, and orange off it."
    )
    paper.row(["", key], (left, INSIDE - left), size=7, color=MUTED)


def _record(paper: Paper, report: Report) -> None:
    _heading(paper, "Record", 1)
    for fact in report.facts:
        paper.row(fact, (1.2, INSIDE - 1.2))
    if advice := fonts.font_advice(paper.lacking):
        paper.row(("Fonts", advice), (1.2, INSIDE - 1.2))


def _details(paper: Paper, report: Report) -> None:
    evaluation = report.evaluation
    _table(paper, "Each class", class_table(evaluation), [1.1 if evaluation.counts else 2.4])
    if agreement := report.agreement:
        _table(
            paper,
            "Agreement between examiners",
            agreement_table(agreement),
            [1.2, 1.2] if evaluation.counts else [1.6, 1.6],
        )
        fleiss = f"Fleiss’ kappa {decimal(agreement.fleiss)}, on {agreement.n:,} prints."
        paper.y += 0.06
        paper.write(f"{fleiss} {labels_behind(agreement)}. Conflicts open: {report.conflicts:,}.")
    if evaluation.probabilities and evaluation.probabilities.curves:
        plots.draw_curves(paper.axes(0.6, 2.7, 2.7, 0.55, 0.45), evaluation.probabilities)
    for sweep in report.sweeps:
        plots.draw_sweep(paper.axes(0.6, 5.2, 1.5, 0.5, 0.55), sweep)


def _heading(paper: Paper, title: str, keep: float) -> None:
    paper.y += 0.25
    paper.need(keep)
    paper.write(title, size=10, weight="bold")
    paper.rule()


def _table(paper: Paper, title: str, table: ReportTable, texts: list[float]) -> None:
    _heading(paper, title, 0.4 + 0.17 * min(len(table), 12))
    numbers = len(table[0]) - len(texts)
    widths = texts + [(INSIDE - sum(texts)) / numbers] * numbers
    for at, row in enumerate(format_table(table)):
        paper.row(row, widths, len(texts), color=plots.INK if at else MUTED)
