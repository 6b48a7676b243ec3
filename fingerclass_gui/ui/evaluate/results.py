"""An Evaluation on screen: its figures beside its matrix, its classes and its ROC curves."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QHBoxLayout, QSplitter, QStackedWidget, QVBoxLayout, QWidget

from fingerclass_gui.domain.labels import DETAILS, in_words
from fingerclass_gui.evaluation import Evaluation
from fingerclass_gui.evaluation.probabilities import Probabilities
from fingerclass_gui.report.tables import class_table
from fingerclass_gui.report.wording import counted, decimal, headlines
from fingerclass_gui.ui.evaluate.chart import Chart, Line
from fingerclass_gui.ui.evaluate.figures import Figures
from fingerclass_gui.ui.evaluate.matrix import MatrixView
from fingerclass_gui.ui.evaluate.notice import Page
from fingerclass_gui.ui.evaluate.switch import switch
from fingerclass_gui.ui.evaluate.table import TableView
from fingerclass_gui.ui.widgets import Text, action, button, tab_as_laid_out

NO_CURVES = "Only a learned method gives the probabilities that ROC curves are drawn from."
BANDS = "Blue is in the true band and orange outside it. A click opens a cell’s prints."
NEARNESS = "By the true count. Mean difference is predicted less true, where both have a count."


class EvaluationView(QWidget):
    """It knows nothing of cases. `offers` are commands that `show_notice` may give a button."""

    prints_chosen = Signal(list, str)  # the keys of a cell's prints, and its title
    page_changed = Signal()

    def __init__(self, *offers: QAction) -> None:
        super().__init__()
        self.figures, self.matrix = Figures(), MatrixView()
        self.classes = TableView("Figures for each class")
        self.curves = Chart("False positive rate", "True positive rate", unit=True)
        self.pages, self._tabs = QStackedWidget(), QActionGroup(self)
        self.hint = Text(tone="muted", scale=0.9)
        self.hint.setWordWrap(True)
        self._hints: list[str] = []
        self._instead: dict[int, str] = {}  # the hints that this evaluation has of its own
        self._counted = ""
        tip = "Show each cell as its share of the row"
        self.shares = action(self, "Row Shares", "S", tip, checked=False)
        self.shares.toggled.connect(self.matrix.show_shares)
        self.addAction(self.shares)
        self._shares_button, self._bar = switch(self.shares), QHBoxLayout()
        self._bar.setSpacing(4)
        self._bar.addStretch()
        self._bar.addWidget(self._shares_button)
        self.matrix.prints_chosen.connect(self.prints_chosen)
        self._lay_out()

        self._own = [Page(view, *offers) for view in (self.matrix, self.classes, self.curves)]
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

    def add_page(self, page: Page, name: str, key: str, tip: str, hint: str) -> None:
        """Another view, with its tab. `hint` stands under it."""
        at, tab = self.pages.addWidget(page), action(self, name, key, tip, checked=False)
        self._hints.append(hint)
        page.currentChanged.connect(self._show_hint)
        self._tabs.addAction(tab)
        self.addAction(tab)
        self._bar.insertWidget(at, button(tab))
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
        self._counted = counted(evaluation.level)
        self._instead = {0: BANDS, 1: NEARNESS} if evaluation.counts else {}
        self._show_curves(evaluation.probabilities)
        if evaluation.level in DETAILS:
            self._own[2].show_notice("No probabilities", "They are given for classes only.")
        self._show_hint()

    def show_notice(self, heading: str, advice: str, *offered: QAction) -> None:
        """Say why there is nothing to show, until the next evaluation."""
        for page in self._own:
            page.show_notice(heading, advice, *offered)

    def _show_curves(self, shares: Probabilities | None) -> None:
        page = self._own[2]
        if shares is None:
            page.show_notice("No probabilities", NO_CURVES)
        elif not shares.curves:
            page.show_notice("Only one class", "A curve needs prints of two true classes.")
        else:
            lines = []
            for curve in shares.curves:
                name = f"{in_words(curve.class_)}, AUC {decimal(curve.auc)}"
                style = shares.level.classes.index(curve.class_)
                lines.append(Line(name, curve.false_rate, curve.true_rate, style))
            self.curves.plot(lines)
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
        filled = isinstance(page, Page) and page.currentIndex() == 0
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
