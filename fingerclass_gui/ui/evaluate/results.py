"""REWRITE THIS DOCSTRING.

An Evaluation on screen: its figures beside its matrix, its classes and its ROC curves.

The headline figures, as a column of cards.

Saving a matrix with its figures.
"""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QScrollArea,
    QSplitter,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from fingerclass_gui.domain.labels import DETAIL_LEVELS
from fingerclass_gui.evaluation.classification import Evaluation, ProbabilityScores
from fingerclass_gui.report.charts import roc_chart
from fingerclass_gui.report.evaluation import Report
from fingerclass_gui.report.export import FORMATS, export
from fingerclass_gui.report.tables import class_table
from fingerclass_gui.report.wording import Headline, counting_rule, headlines
from fingerclass_gui.ui.chart import ChartView
from fingerclass_gui.ui.empty_state import NoticeStack
from fingerclass_gui.ui.evaluate.matrix import MatrixView
from fingerclass_gui.ui.file_dialogs import FileDialogs
from fingerclass_gui.ui.tables import FigureTableView
from fingerclass_gui.ui.widgets import (
    TextLabel,
    action,
    check_box,
    plain_tip,
    tab_as_laid_out,
    tool_button,
)

NO_CURVES = "Only a learned method gives the probabilities that ROC curves are drawn from."
BANDS = "Blue is in the true band and orange outside it. A click opens a cell’s prints."
NEARNESS = "By the true count. Mean difference is predicted less true, where both have a count."


class EvaluationView(QWidget):
    """It knows nothing of cases. `offers` are commands that `show_notice` may give a button."""

    prints_chosen = Signal(list, str)  # the keys of a cell's prints, and its title
    page_changed = Signal()

    def __init__(self, *offers: QAction) -> None:
        super().__init__()
        self.figures, self.matrix = HeadlinePanel(), MatrixView()
        self.classes = FigureTableView("Figures for each class")
        self.curves = ChartView()
        self.pages, self._tabs = QStackedWidget(), QActionGroup(self)
        self.hint = TextLabel(tone="muted", scale=0.9)
        self.hint.setWordWrap(True)
        self._hints: list[str] = []
        self._instead: dict[int, str] = {}  # the hints that this evaluation has of its own
        self._counted = ""
        tip = "Show each cell as its share of the row"
        self.shares = action(self, "Row Shares", "S", tip, checked=False)
        self.shares.toggled.connect(self.matrix.show_shares)
        self.addAction(self.shares)
        self._shares_button, self._bar = check_box(self.shares), QHBoxLayout()
        self._bar.setSpacing(4)
        self._bar.addStretch()
        self._bar.addWidget(self._shares_button)
        self.matrix.prints_chosen.connect(self.prints_chosen)
        self._lay_out()

        self._own = [
            NoticeStack(view, *offers) for view in (self.matrix, self.classes, self.curves)
        ]
        hint = "Blue is right and orange wrong, the deeper the more of the row."
        self.add_page(self._own[0], "Matrix", "M", "Show the confusion matrix", hint)
        hint = (
            "Precision: of the prints given a class, the share that are of it. Recall: of the "
            "prints of a class, the share given it. F1: their harmonic mean."
        )
        self.add_page(self._own[1], "Classes", "C", "Show precision, recall and F1", hint)
        hint = "Each class against the rest. AUC, the area under its curve, is 0.5 by chance."
        self.add_page(self._own[2], "ROC", "R", "Show the ROC curves", hint)
        self._tabs.triggered.connect(self._turn)
        self._tabs.actions()[0].trigger()

    @property
    def commands(self) -> list[QAction]:
        return [*self._tabs.actions(), self.shares]

    def add_page(self, page: NoticeStack, name: str, key: str, tip: str, hint: str) -> None:
        """Another view, with its tab. `hint` stands under it."""
        at, tab = self.pages.addWidget(page), action(self, name, key, tip, checked=False)
        self._hints.append(hint)
        page.currentChanged.connect(self._show_hint)
        self._tabs.addAction(tab)
        self.addAction(tab)
        self._bar.insertWidget(at, tool_button(tab))
        tab_as_laid_out(self._panel)

    def add_hint(self, words: str) -> None:
        """Say more under the matrix, such as what a click on it does."""
        self._hints[0] += f" {words}"
        self._show_hint()

    def show_evaluation(
        self, evaluation: Evaluation, left_out: dict[str, int] | None = None
    ) -> None:
        """`left_out` is shown in place of the evaluation's own."""
        n = evaluation.n
        self.figures.title.say(f"{n:,} print{'s' * (n != 1)}", "")
        self.figures.show_figures(headlines(evaluation), left_out or evaluation.left_out)
        self.matrix.show_evaluation(evaluation)
        self.classes.show_table(class_table(evaluation))
        for page in self._own[:2]:
            page.show_content()
        self._counted = counting_rule(evaluation.level)
        self._instead = {0: BANDS, 1: NEARNESS} if evaluation.counts else {}
        self._show_curves(evaluation.probabilities)
        if evaluation.level in DETAIL_LEVELS:
            self._own[2].show_notice("No probabilities", "They are given for classes only.")
        self._show_hint()

    def show_notice(self, heading: str, advice: str, *offered: QAction) -> None:
        """Say why there is nothing to show, until the next evaluation."""
        for page in self._own:
            page.show_notice(heading, advice, *offered)

    def _show_curves(self, shares: ProbabilityScores | None) -> None:
        page = self._own[2]
        if shares is None:
            page.show_notice("No probabilities", NO_CURVES)
        elif not shares.curves:
            page.show_notice("Only one class", "A curve needs prints of two true classes.")
        else:
            self.curves.show_chart(roc_chart(shares))
            page.show_content()

    def _turn(self) -> None:
        at = self._tabs.actions().index(self._tabs.checkedAction())
        self.pages.setCurrentIndex(at)
        self._show_hint()
        if self.matrix.isVisible():
            self.matrix.setFocus()
        self.page_changed.emit()

    def _show_hint(self) -> None:
        at, page = self.pages.currentIndex(), self.pages.currentWidget()
        filled = isinstance(page, NoticeStack) and page.currentIndex() == 0
        self._shares_button.setVisible(filled and at == 0)
        lines = self._counted * (at == 0), self._instead.get(at) or self._hints[at]
        self.hint.say("\n".join(filter(None, lines)) if filled else "")

    def _lay_out(self) -> None:
        panel, splitter = QWidget(), QSplitter(Qt.Orientation.Horizontal)
        self._panel = panel
        panel.setObjectName("panel")
        column = QVBoxLayout(panel)
        column.setContentsMargins(12, 7, 14, 9)
        column.addLayout(self._bar)
        column.addWidget(self.pages, 1)
        column.addWidget(self.hint)
        splitter.addWidget(self.figures)
        splitter.addWidget(panel)
        splitter.setHandleWidth(1)
        splitter.handle(1).setEnabled(False)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(splitter)


class HeadlineCard(QFrame):
    def __init__(self, scale: float = 1.3) -> None:
        super().__init__()
        self.setObjectName("card")
        self.name = TextLabel(tone="muted", scale=0.85, bold=True)
        self.value = TextLabel(scale=scale, bold=True)
        self.detail = TextLabel(tone="muted", scale=0.9)
        self.detail.setWordWrap(True)
        layout = QGridLayout(self)
        layout.setContentsMargins(11, 8, 11, 8)
        layout.setSpacing(2)
        layout.addWidget(self.name, 0, 0)
        layout.addWidget(self.value, 0, 1, Qt.AlignmentFlag.AlignRight)
        layout.addWidget(self.detail, 1, 0, 1, 2)

    def show_headline(self, headline: Headline) -> None:
        self.name.say(headline.name.upper())
        self.value.say(headline.value)
        self.detail.say(headline.detail)
        self.setToolTip(plain_tip(headline.meaning))


class HeadlinePanel(QScrollArea):
    """Above the cards is a title, and below them what was left out."""

    def __init__(self) -> None:
        super().__init__()
        self.title = TextLabel(scale=1.1, bold=True)
        self._cards = [HeadlineCard(scale) for scale in (1.9, 1.3, 1.3, 1.3, 1.3)]
        self._heading = TextLabel(tone="muted", scale=0.85, bold=True)
        self.left_out, self.notes = TextLabel(), TextLabel(tone="warning")
        panel = QWidget()
        panel.setObjectName("panel")
        self.column = QVBoxLayout()
        self.column.setSpacing(7)
        for part in (self.title, *self._cards, self._heading, self.left_out, self.notes):
            self.column.addWidget(part)
        for text in (self.title, self.left_out, self.notes):
            text.setWordWrap(True)
        self.notes.hide()
        self._heading.setContentsMargins(0, 6, 0, 0)
        layout = QVBoxLayout(panel)
        layout.setContentsMargins(10, 12, 10, 10)
        layout.addLayout(self.column)
        layout.addStretch()
        self.setWidget(panel)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(self.fontMetrics().height() * 21)
        self.setAccessibleName("Figures")

    @property
    def shown(self) -> dict[str, str]:
        return {c.name.text(): c.value.text() for c in self._cards if c.isVisibleTo(self)}

    def show_figures(self, headlines: Sequence[Headline], left_out: dict[str, int]) -> None:
        for at, card in enumerate(self._cards):
            card.setVisible(at < len(headlines))
            if at < len(headlines):
                card.show_headline(headlines[at])
        self._heading.say("LEFT OUT" if left_out else "")
        self.left_out.say("\n".join(f"{count:,} {reason}" for reason, count in left_out.items()))


def export_results(files: FileDialogs, report: Report) -> None:
    files.export_as(f"results-{report.evaluation.level}", FORMATS, partial(export, report))
