"""The search experiment on one page: the table, the DET and CMC curves, and the record."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, NullLocator, PercentFormatter

from fingerclass_gui.report.paper import INSIDE, Paper
from fingerclass_gui.report.pdf.evaluation_pages import pdf_of, png_of
from fingerclass_gui.report.pdf.fonts import font_advice
from fingerclass_gui.report.pdf.plots import COLOURS, DASHES, INK, MUTED, finish
from fingerclass_gui.report.search import MEANINGS, SearchReport

PLOT_WIDTH, PLOT_HEIGHT, ABOVE, BELOW = 2.85, 2.5, 0.5, 0.85  # inches
MARKERS = "osD^"


def to_png(report: SearchReport) -> bytes:
    return png_of(report.title, lambda: _paper(report))


def to_pdf(report: SearchReport) -> bytes:
    return pdf_of(report.title, lambda: _paper(report))


def _paper(report: SearchReport) -> Paper:
    paper = Paper()
    paper.write(report.title, size=13, weight="bold")
    paper.write(report.subtitle, size=9.5, color=MUTED)
    paper.rule()
    widths = [1.65, *[(INSIDE - 1.65) / len(report.outcomes)] * len(report.outcomes)]
    heading, *rows = report.table
    paper.row(heading, widths, 1, weight="bold")
    for row in rows + report.intervals:
        paper.row(row, widths, 1, color=INK if row in rows else MUTED)
    _draw_det(paper.axes(0.6, PLOT_WIDTH, PLOT_HEIGHT, ABOVE, BELOW), report)
    paper.y -= ABOVE + PLOT_HEIGHT + BELOW
    _draw_cmc(paper.axes(INSIDE - PLOT_WIDTH, PLOT_WIDTH, PLOT_HEIGHT, ABOVE, BELOW), report)
    for lines, colour in ((report.facts, INK), (MEANINGS.items(), MUTED)):
        paper.rule()
        for line in lines:
            paper.row(line, (1.35, INSIDE - 1.35), size=7, color=colour)
    if advice := font_advice(paper.lacking):
        paper.write(advice, size=7)
    return paper


def _draw_det(axes: Axes, report: SearchReport) -> None:
    """Both scales are logarithmic, but straight below one error, so that none can be shown."""
    first = report.outcomes[0]
    for at, outcome in enumerate(report.outcomes):
        axes.plot(outcome.det.fmr, outcome.det.fnmr, **_style(at), markevery=[], clip_on=False)
        if outcome.fmr is not None and outcome.fnmr is not None:
            axes.plot(outcome.fmr, outcome.fnmr, **_style(at), clip_on=False)
    for axis, scale, count in (
        (axes.xaxis, axes.set_xscale, first.impostors),
        (axes.yaxis, axes.set_yscale, first.tmr.n),
    ):
        scale("symlog", linthresh=10.0 ** -np.floor(np.log10(max(count, 10))), linscale=0.7)
        axis.set_major_formatter(FuncFormatter(lambda rate, _: f"{100 * rate:g}%"))
        axis.set_minor_locator(NullLocator())
    axes.tick_params(labelsize=6.5)
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="False match rate", ylabel="False non-match rate")
    axes.spines[["left", "bottom"]].set_position(("outward", 4))  # or they hide a rate of 0
    finish(axes, "DET curves, marked at the threshold")


def _draw_cmc(axes: Axes, report: SearchReport) -> None:
    for at, outcome in enumerate(report.outcomes):
        ranks = np.arange(1, len(outcome.cmc) + 1)
        axes.plot(ranks, outcome.cmc, **_style(at), ms=3.5, label=outcome.strategy.words)
    axes.set_xticks([rank for rank in ranks if rank == 1 or rank % 5 == 0 or len(ranks) < 10])
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_yticks([tick for tick in axes.get_yticks() if 0 <= tick <= 1 + 1e-9])
    axes.tick_params(labelsize=6.5)
    axes.set(xlabel="Rank", ylabel="Probes whose finger is found")
    finish(axes, "CMC curves")
    under_both = 1, -0.19
    axes.legend(
        loc="upper right", bbox_to_anchor=under_both, ncols=4, frameon=False, handlelength=4
    )


def _style(at: int) -> dict[str, Any]:
    return {
        "color": COLOURS[at],
        "ls": (0, DASHES[at]),
        "lw": 1.2,
        "marker": MARKERS[at],
        "mfc": "none",
    }
