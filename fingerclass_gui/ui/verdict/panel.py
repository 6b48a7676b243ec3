"""The verdict, the machine's beside it once the print is edited, the doubts, and the trace."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from fingerclass_gui.domain.settings import Method
from fingerclass_gui.session.details import details_line
from fingerclass_gui.session.inspection import Inspection
from fingerclass_gui.session.outline import outline
from fingerclass_gui.ui.verdict.card import Card
from fingerclass_gui.ui.verdict.details import DetailsSection
from fingerclass_gui.ui.verdict.evidence import Evidence
from fingerclass_gui.ui.verdict.methods import MethodStrip
from fingerclass_gui.ui.verdict.trace import TraceView
from fingerclass_gui.ui.widgets import Text

_TITLES: dict[object, str] = {
    Method.AUTO: "FLOW RULES",
    Method.FLOW: "FLOW RULES",
    Method.PUBLISHED: "PUBLISHED RULES",
}


class VerdictPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._inspection: Inspection | None = None
        self.edited, self.machine = Card(), Card()
        self.notes = Text()
        self.notes.setWordWrap(True)
        self.methods, self.evidence = MethodStrip(), Evidence()
        self.details, self.trace = DetailsSection(), TraceView("Rule trace")
        self._title = Text(tone="muted", scale=0.85, bold=True)

        cards = QHBoxLayout()
        cards.addWidget(self.edited, 1)
        cards.addWidget(self.machine, 1)
        top = QVBoxLayout()
        top.setContentsMargins(10, 10, 10, 2)
        top.setSpacing(6)
        top.addLayout(cards)
        top.addWidget(self.notes)
        middle = QVBoxLayout()
        middle.setContentsMargins(10, 7, 10, 5)
        middle.setSpacing(6)
        middle.addWidget(self.methods)
        middle.addWidget(self.evidence)
        middle.addWidget(self._title)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(top)
        layout.addWidget(self.details)
        layout.addLayout(middle)
        layout.addWidget(self.trace, 1)
        self.setMinimumWidth(self.fontMetrics().averageCharWidth() * 56)
        self.refresh()

    def inspect(self, inspection: Inspection | None) -> None:
        """Take up a print. `refresh` then shows it as it stands."""
        self._inspection = inspection
        self.methods.inspect(inspection)

    def refresh(self) -> None:
        inspection = self._inspection
        edited = inspection.edited if inspection else None
        self.edited.setVisible(edited is not None)
        self.machine.setVisible(inspection is not None)
        self.trace.show_rows(outline(inspection.verdict) if inspection else [])
        self.details.show_details(inspection)
        self.evidence.show_verdict(inspection.verdict if inspection else None)
        if not inspection:
            self.notes.say("A print’s verdict, and the rules behind it, will show here.", "muted")
            self._title.say("")
            return
        verdict, machine, print_ = inspection.verdict, inspection.machine, inspection.print
        owner = "Machine" if edited else f"Machine · {verdict.method}"
        self.machine.show_verdict(owner, machine, details_line(machine, print_))
        if edited:
            owner = "Ticked" if inspection.ticked and edited.details.count else "Edited"
            self.edited.show_verdict(owner, edited, details_line(edited, print_))
        notes = [verdict.reason] if verdict.reason else [f"• {doubt}" for doubt in verdict.doubts]
        if verdict.reference:
            notes.append(f"Reference class: {verdict.reference.words.lower()}.")
        self.notes.say("\n".join(notes), "warning")
        rules = _TITLES.get(verdict.method, "CHECKS BEFORE THE MODEL")
        self._title.say(rules + (", WITH YOUR EDITS" if edited else ""))
