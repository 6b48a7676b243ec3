"""A model's part of the trace: its probabilities, each look that it took, and which decided."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.trace import DECISION, MODEL, Step
from fingerclass_gui.domain.verdict import Verdict, percent, sufficiency
from fingerclass_gui.ui import theme
from fingerclass_gui.ui.widgets import Text, plain_tip

BAR = 4  # px high
GAP = 6


class _Bars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.shares: dict[Pattern, float] = {}
        self.setFixedHeight(2 * self.fontMetrics().height() + BAR)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, width = theme.current(), (self.width() + GAP) / len(Pattern)
        with QPainter(self) as painter:
            for column, (pattern, share) in enumerate(self.shares.items()):
                cell = QRectF(column * width, 0, width - GAP, self.height())
                best = share == max(self.shares.values())
                painter.setFont(theme.font(0.9))
                painter.setPen(QColor(colours.text if best else colours.muted))
                painter.drawText(cell, Qt.TextFlag.TextDontClip, pattern.words)
                painter.setFont(theme.font(0.9, bold=best))
                painter.drawText(cell, Qt.AlignmentFlag.AlignBottom, percent(share))
                bar = QRectF(cell.left(), (self.height() - BAR) / 2, cell.width(), BAR)
                painter.fillRect(bar, QColor(colours.line))
                bar.setWidth(bar.width() * share)
                painter.fillRect(bar, QColor(colours.accent))


class Evidence(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._bars = _Bars()
        self.looks, self.decision = Text(tone="muted", scale=0.9), Text(bold=True, scale=0.95)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(Text("MODEL", "muted", 0.85, bold=True))
        layout.addWidget(self._bars)
        for text in (self.looks, self.decision):
            text.setWordWrap(True)
            layout.addWidget(text)

    def show_verdict(self, verdict: Verdict | None) -> None:
        trace = verdict.trace if verdict else ()
        looks = [step for step in trace if step.rule == MODEL]
        self.setVisible(bool(looks))
        if looks and (shares := looks[-1].probabilities or {}) != self._bars.shares:
            self._bars.shares = shares
            self._bars.setAccessibleName(
                ", ".join(f"{p.words} {percent(s)}" for p, s in shares.items())
            )
            self._bars.update()
        self.looks.setText("\n".join(map(_look_words, looks)))
        self.looks.setToolTip(plain_tip("\n".join(step.question for step in looks)))
        self.decision.setText("".join(step.outcome for step in trace if step.rule == DECISION))


def _look_words(step: Step) -> str:
    return f"{step.outcome} {percent(step.value)}, {sufficiency(step)}"
