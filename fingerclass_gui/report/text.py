"""A report for the terminal."""

from collections.abc import Callable, Sequence
from itertools import zip_longest

from fingerclass_gui.domain.labels import in_words
from fingerclass_gui.report.results import Report
from fingerclass_gui.report.tables import AXES, class_table, matrix_table, worded
from fingerclass_gui.report.wording import column_heads, decimal, headlines


def to_text(report: Report) -> str:
    evaluation = report.evaluation
    figures = [[h.name, h.value, h.detail.replace("\n", "; ")] for h in headlines(evaluation)]
    if shares := evaluation.probabilities:
        figures += [["AUC", decimal(curve.auc), in_words(curve.class_)] for curve in shares.curves]
    heads = [[AXES], *column_heads(evaluation.level), ["Total"]]
    matrix = [*zip_longest(*heads, fillvalue=""), *worded(matrix_table(evaluation))[1:]]
    parts = (
        aligned([[report.title], [report.subtitle]], str.ljust),
        aligned(figures, str.ljust),
        aligned(matrix, str.rjust),
        aligned(worded(class_table(evaluation)), str.rjust),
        aligned(report.facts, str.ljust),
    )
    return "\n\n".join(parts) + "\n"


def printable(text: str) -> str:
    """Control characters, and the stray bytes of a file name, spelt out as escapes."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def aligned(rows: Sequence[Sequence[str]], justify: Callable[[str, int], str]) -> str:
    rows = [[printable(cell) for cell in row] for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = ([row[0].ljust(first), *map(justify, row[1:], widths)] for row in rows)
    return "\n".join("  ".join(line).rstrip() for line in lines)
