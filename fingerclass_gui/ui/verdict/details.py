"""Under the card: the steps to the FBI's details, what is unsure or untold, and commands."""

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from fingerclass_gui.session.details import untold_of
from fingerclass_gui.session.inspection import Inspection
from fingerclass_gui.session.outline import detail_rows
from fingerclass_gui.ui import theme
from fingerclass_gui.ui.verdict.trace import TraceView
from fingerclass_gui.ui.widgets import Text, button, tab_as_laid_out

MOST_STEPS = 3  # in sight: more would crowd out the rule tree, so they scroll
DROPPED = "The ridges were counted afresh. Undo brings your ticks back."


class _Steps(TraceView):
    def sizeHint(self) -> QSize:
        return QSize(0, sum(map(self.sizeHintForRow, range(min(len(self.rows), MOST_STEPS)))))

    def minimumSizeHint(self) -> QSize:
        """Qt's would leave a gap under a single step."""
        return QSize(0, 0)


class DetailsSection(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.steps, self.untold = _Steps("FBI details’ trace"), Text(tone="muted", scale=0.95)
        self.doubts = Text(tone="warning", scale=0.95)
        for text in (self.doubts, self.untold):
            text.setWordWrap(True)
            text.setContentsMargins(10, 0, 10, 0)
        self._head = QHBoxLayout()
        self._head.setContentsMargins(10, 0, 6, 0)
        self._head.setSpacing(0)
        self._head.addWidget(Text("FBI RULES", "muted", 0.85, bold=True), 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addLayout(self._head)
        layout.addWidget(self.steps)
        layout.addWidget(self.doubts)
        layout.addWidget(self.untold)

    def offer(self, commands: Iterable[QAction]) -> None:
        for command in commands:
            self._head.addWidget(one := button(command))
            one.setFont(theme.font(0.9))
            one.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        tab_as_laid_out(self.parentWidget() or self)

    def show_details(self, inspection: Inspection | None) -> None:
        self.setVisible(inspection is not None)
        rows = detail_rows(inspection.verdict) if inspection else []
        self.steps.show_rows(rows)
        self.steps.setVisible(bool(rows))
        if self.steps.sizeHint().height() != self.steps.height():
            self.steps.updateGeometry()
        doubts = inspection.verdict.details.doubts if inspection else ()
        self.doubts.say("\n".join(f"• {doubt}" for doubt in doubts))
        notes = untold_of(inspection.verdict, inspection.print) if inspection else []
        dropped = inspection and inspection.ticks_dropped and inspection.verdict.details.count
        self.untold.say("\n".join([DROPPED] * bool(dropped) + notes))
