"""The matrix, the ROC curves and the Δx sweeps, each drawn on matplotlib axes."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import PercentFormatter

from fingerclass_gui.domain.labels import class_words
from fingerclass_gui.evaluation.classification import Evaluation, ProbabilityScores
from fingerclass_gui.evaluation.thresholds import ThresholdSweep
from fingerclass_gui.report.wording import SWEEP_TITLES, column_heads, decimal, sweep_summary

INK, MUTED, LINE, BLUE, ORANGE = "#1b1f24", "#5f6874", "#d5d9df", "#0b62c4", "#c25a00"
# The curves differ in dash as well as colour, for colour-blind readers and grey printers.
COLOURS = (BLUE, ORANGE, "#00805e", "#a8478a", INK)
DASHES = ((), (5, 2), (1, 1.5), (5, 2, 1, 2), (9, 3))
HEAT = LinearSegmentedColormap.from_list("heat", [(0, ORANGE), (0.5, "white"), (1, BLUE)])


def draw_matrix(axes: Axes, evaluation: Evaluation) -> None:
    """Counts with totals, shaded by their share of the row: blue if right, orange if wrong."""
    matrix, size = evaluation.matrix, len(evaluation.classes)
    counts = np.column_stack([matrix, matrix.sum(axis=1)])
    counts = np.vstack([counts, counts.sum(axis=0)])
    heat = np.zeros(counts.shape)
    heat[:-1, :-1] = np.sqrt(matrix / np.maximum(counts[:-1, -1:], 1))
    heat *= np.where(np.eye(size + 1, size + 2), 1, -1)
    axes.pcolormesh(heat, cmap=HEAT, vmin=-1, vmax=1, edgecolors=LINE, linewidth=0.4)
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if heat[row, column] > 0.75 else INK if count else MUTED
        weight = "bold" if row in (size, column) or column > size else "normal"
        place = column + 0.5, row + 0.52
        axes.text(*place, f"{count:,}", ha="center", va="center", color=colour, weight=weight)
    heads = ["\n".join(lines) for lines in column_heads(evaluation.level)]
    axes.set_xticks(np.arange(size + 2) + 0.5, [*heads, "Total"], fontsize=7 if size > 5 else 8)
    axes.set_yticks(np.arange(size + 1) + 0.5, [*map(class_words, evaluation.classes), "Total"])
    axes.xaxis.tick_top()
    axes.xaxis.set_label_position("top")
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.set_xlabel("Predicted", weight="bold", labelpad=6)
    axes.set_ylabel("Truth", weight="bold", labelpad=6)


def draw_curves(axes: Axes, shares: ProbabilityScores) -> None:
    axes.plot((0, 1), (0, 1), color=LINE)
    for curve in shares.curves:
        at = shares.level.classes.index(curve.class_)
        label = f"{class_words(curve.class_)}, AUC {decimal(curve.auc)}"
        style = COLOURS[at], (0, DASHES[at])
        axes.plot(curve.false_rate, curve.true_rate, color=style[0], ls=style[1], label=label)
    axes.set(xlabel="False positive rate", ylabel="True positive rate", aspect=1)
    finish(axes, f"ROC curves, each class against the rest, on {shares.n:,} prints")
    axes.legend(loc="center left", bbox_to_anchor=(1.03, 0.5), frameon=False, handlelength=3.5)


def draw_sweep(axes: Axes, sweep: ThresholdSweep) -> None:
    axes.axvline(sweep.now_mm, color=MUTED, linewidth=0.8, label="In force")
    axes.plot(sweep.mm, sweep.accuracy, color=BLUE, label="Accuracy")
    lenient = sweep.accuracy_with_reference
    axes.plot(sweep.mm, lenient, color=ORANGE, ls=(0, DASHES[1]), label="With reference")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel("Δx threshold, mm\n" + sweep_summary(sweep))
    finish(axes, f"{SWEEP_TITLES[sweep.threshold]} (published rules, {sweep.n:,} prints)")
    axes.legend(loc="center left", bbox_to_anchor=(1.01, 0.5), frameon=False)


def finish(axes: Axes, title: str) -> None:
    axes.set_title(title, loc="left", weight="bold", fontsize=9)
    axes.grid(color=LINE, linewidth=0.4)
    axes.spines[["top", "right"]].set_visible(False)
