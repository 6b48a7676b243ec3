"""The results as tables. The first row is the heading; a share is a float, and None undefined."""

from collections.abc import Sequence

from fingerclass_gui.domain.labels import in_words
from fingerclass_gui.evaluation import Evaluation
from fingerclass_gui.evaluation.agreement import Agreement
from fingerclass_gui.report.wording import UNCLASSIFIABLE, decimal, percent

Cell = str | int | float | None
Table = list[Sequence[Cell]]

AXES = "Truth (rows), predicted (columns)"
PERCENTAGES = ("Precision", "Recall", "Agreement")


def matrix_table(evaluation: Evaluation) -> Table:
    names, matrix = [in_words(class_) for class_ in evaluation.classes], evaluation.matrix
    return [
        [AXES, *names, UNCLASSIFIABLE, "Total"],
        *([name, *row, sum(row)] for name, row in zip(names, matrix.tolist(), strict=True)),
        ["Total", *matrix.sum(axis=0).tolist(), evaluation.n],
    ]


def class_table(evaluation: Evaluation) -> Table:
    return [
        ["Class", "In the truth", "Predicted", "Right", "Precision", "Recall", "F1"],
        *(
            [in_words(s.class_), s.true, s.predicted, s.right, s.precision, s.recall, s.f1]
            for s in evaluation.scores
        ),
    ]


def agreement_table(agreement: Agreement) -> Table:
    return [
        ["Examiner", "Other examiner", "Prints", "Agreed", "Agreement", "Cohen’s kappa"],
        *([p.first, p.second, p.n, p.agreed, p.agreed / p.n, p.kappa] for p in agreement.pairings),
    ]


def worded(table: Table) -> list[list[str]]:
    """A table with its numbers as they are shown."""

    def word(cell: Cell, heading: Cell) -> str:
        if isinstance(cell, str | int):
            return cell if isinstance(cell, str) else f"{cell:,}"
        return percent(cell) if heading in PERCENTAGES else decimal(cell)

    return [[word(*each) for each in zip(row, table[0], strict=True)] for row in table]
