"""The results as tables. The first row is the heading; a share is a float, and None undefined."""

from collections.abc import Sequence

from fingerclass_gui.domain.labels import in_words
from fingerclass_gui.evaluation import Evaluation
from fingerclass_gui.evaluation.agreement import Agreement
from fingerclass_gui.report.wording import decimal, last_column, percent, ridges

Cell = str | int | float | None
Table = list[Sequence[Cell]]

AXES = "Truth (rows), predicted (columns)"
WITHIN, DIFFERENCE = ("Within 1", "Within 2"), "Mean difference"
PERCENTAGES = ("Precision", "Recall", "Agreement", "Exact", *WITHIN)


def matrix_table(evaluation: Evaluation) -> Table:
    names, matrix = [in_words(class_) for class_ in evaluation.classes], evaluation.matrix
    return [
        [AXES, *names, last_column(evaluation.level), "Total"],
        *([name, *row, sum(row)] for name, row in zip(names, matrix.tolist(), strict=True)),
        ["Total", *matrix.sum(axis=0).tolist(), evaluation.n],
    ]


def class_table(evaluation: Evaluation) -> Table:
    if counts := evaluation.counts:
        table: Table = [["True count", "Prints", "None given", "Exact", *WITHIN, DIFFERENCE]]
        for band, near in zip(evaluation.classes, counts.bands, strict=True):
            n, shares = near.within[0].n, (share.value for share in near.within)
            table.append([in_words(band), n, n - near.both, *shares, near.mean_difference])
        return table
    return [
        ["Class", "In the truth", "Predicted", "Right", "Precision", "Recall", "F1"],
        *(
            [in_words(s.class_), s.true, s.predicted, s.right, s.precision, s.recall, s.f1]
            for s in evaluation.scores
        ),
    ]


def agreement_table(agreement: Agreement) -> Table:
    counts = any(pairing.within for pairing in agreement.pairings)
    heads = ("Exact", *WITHIN) if counts else ("Agreed", "Agreement")
    table: Table = [["Examiner", "Other examiner", "Prints", *heads, "Cohen’s kappa"]]
    for p in agreement.pairings:
        shares = [right / p.n for right in (p.agreed, *p.within)]
        table.append([p.first, p.second, p.n, *[p.agreed] * (not counts), *shares, p.kappa])
    return table


def worded(table: Table) -> list[list[str]]:
    """A table with its numbers as they are shown."""

    def word(cell: Cell, heading: Cell) -> str:
        if isinstance(cell, str | int):
            return cell if isinstance(cell, str) else f"{cell:,}"
        if heading == DIFFERENCE:
            return ridges(cell)
        return percent(cell) if heading in PERCENTAGES else decimal(cell)

    return [[word(*each) for each in zip(row, table[0], strict=True)] for row in table]
