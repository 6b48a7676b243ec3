"""How far the examiners agree, and the conflicts that are still open."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from fingerclass_gui.evaluation.agreement import Agreement
from fingerclass_gui.report.tables import agreement_table
from fingerclass_gui.report.wording import Headline, decimal, labels_behind
from fingerclass_gui.ui.evaluate.figures import Card
from fingerclass_gui.ui.evaluate.table import TableView
from fingerclass_gui.ui.widgets import push_button

HINT = (
    "Kappa is agreement beyond chance: 1 is perfect, and 0 is what chance would give. "
    "Here “cannot classify” is a class like any other. A subclass, count or tracing is compared "
    "on the prints to which either examiner gave one."
)


class AgreementView(QWidget):
    def __init__(self, adjudicate: QAction) -> None:
        super().__init__()
        self.fleiss, self.conflicts = Card(1.9), Card(1.9)
        self.table = TableView("Agreement of each two examiners", texts=2)
        self._adjudicate = push_button(adjudicate)
        top = QHBoxLayout()
        top.setSpacing(10)
        top.addWidget(self.fleiss, 3)
        top.addWidget(self.conflicts, 3)
        top.addWidget(self._adjudicate, 0, Qt.AlignmentFlag.AlignVCenter)
        top.addStretch(1)
        layout = QVBoxLayout(self)
        layout.addLayout(top)
        layout.addWidget(self.table, 1)

    def show_agreement(self, agreement: Agreement, conflicts: int) -> None:
        basis = f"{labels_behind(agreement)}, on {agreement.n:,} labelled twice or more"
        meaning = "The agreement of all the examiners together."
        self.fleiss.show_headline(
            Headline("Fleiss’ kappa", decimal(agreement.fleiss), basis, meaning)
        )
        detail = "Not in the adjudicated truth until settled" if conflicts else "Nothing to settle"
        meaning = "Prints on which examiners differ at this level, and nobody has ruled."
        self.conflicts.show_headline(Headline("Conflicts open", f"{conflicts:,}", detail, meaning))
        self._adjudicate.setVisible(conflicts > 0)
        self.table.show_table(agreement_table(agreement))
