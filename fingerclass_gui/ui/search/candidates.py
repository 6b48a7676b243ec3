"""The strategy, how much was searched, and the ranked candidates. No score has a colour."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QProgressBar

from fingerclass_gui.domain.search import DEFAULT_STRATEGY, Strategy
from fingerclass_gui.gallery.query import CAVEAT, Candidate
from fingerclass_gui.ui import widgets
from fingerclass_gui.ui.layouts import PanelWidget, hbox, holding, vbox
from fingerclass_gui.ui.search.gallery import enrolled_finger_words
from fingerclass_gui.ui.tables import TwoLineList, TwoLineRow
from fingerclass_gui.viewmodels.search import QueryResult

STRATEGY_TIPS = {
    Strategy.NONE: "Compare the probe with every print",
    Strategy.PRIMARY: "Only the probe’s primary class; a mate classed otherwise is missed",
    Strategy.SECONDARY: "Only the probe’s secondary class; a mate classed otherwise is missed",
    Strategy.LIKELY: "The likeliest prints first, until the rest are unlikely",
}


class CandidatesPanel(PanelWidget):
    chosen = Signal(object, str)  # an Enrolled, and which candidate and impression it is

    def __init__(self, rest: QAction, stop: QAction) -> None:
        super().__init__()
        self._impression = 0
        self.strategies = QComboBox()
        self.strategies.setToolTip("Which part of the gallery is searched")
        self.strategies.setAccessibleName("Strategy")
        for at, strategy in enumerate(Strategy):
            self.strategies.addItem(strategy.words)
            self.strategies.setItemData(at, STRATEGY_TIPS[strategy], Qt.ItemDataRole.ToolTipRole)
        self.strategies.setCurrentIndex(list(Strategy).index(DEFAULT_STRATEGY))
        self.status = widgets.TextLabel(wrap=True)
        self.notes = widgets.TextLabel(tone="muted", scale=0.9, wrap=True)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Progress of the search")
        self.rows = TwoLineList("Candidates", _row)
        self.rows.setSelectionMode(TwoLineList.SelectionMode.SingleSelection)
        self.rows.chosen.connect(self._choose)
        make = partial(widgets.action, self)
        tip = "Show another impression of this finger"
        self.impression = make("Next Impression", "I", tip, self._next_impression)
        step = self.rows.step
        self.commands = [
            make("Next Candidate", "J; PgDown", "Show the next one", partial(step, 1)),
            make("Previous Candidate", "K; PgUp", "Show the one before", partial(step, -1)),
            self.impression,
        ]
        tip = self.strategies.toolTip()
        self.choose_strategy = make("Choose the Strategy", "S", tip, self._open)
        self._rest, self._stop = widgets.push_button(rest), widgets.tool_button(stop)
        self._caveat = widgets.TextLabel(tone="muted", scale=0.9, wrap=True)
        self._lay_out()
        self.say("")

    @property
    def strategy(self) -> Strategy:
        return list(Strategy)[self.strategies.currentIndex()]

    def say(self, status: str, *, busy: bool = False) -> None:
        """Take the candidates down, and say why there are none."""
        self.status.say(status)
        self.rows.set_items(())
        self.impression.setEnabled(False)
        self.show_progress(0, 0)
        for part in (self.progress, self._stop):
            part.setVisible(busy)
        for other in (self.notes, self._rest, self._heads, self._foot):
            other.hide()

    def show_progress(self, done: int, total: int) -> None:
        self.progress.setRange(0, total)
        self.progress.setValue(done)

    def show_result(self, result: QueryResult) -> None:
        self.say(result.coverage)
        self.notes.say(" ".join(result.notes))
        self._rest.setVisible(result.is_partial)
        self._heads.setVisible(bool(result.found.candidates))
        usual = f"Unrelated prints mostly score below {result.found.threshold:g}."
        self._caveat.setText(f"{usual} {CAVEAT}")
        self._foot.show()
        self.rows.set_items(result.found.candidates)
        self.rows.step(1)

    def choose_none(self) -> None:
        self.rows.choose_none()
        self.impression.setEnabled(False)

    def _open(self) -> None:
        self.strategies.setFocus()
        self.strategies.showPopup()

    def _next_impression(self) -> None:
        for candidate in self.rows.selected:
            self._choose(candidate, (self._impression + 1) % len(candidate.impressions))

    def _choose(self, candidate: Candidate, impression: int = 0) -> None:
        self._impression, count = impression, len(candidate.impressions)
        self.impression.setEnabled(count > 1)
        role = f"Candidate {candidate.rank}"
        if count > 1:
            role += f", impression {impression + 1} of {count}"
        self.chosen.emit(candidate.impressions[impression].print, role)

    def _lay_out(self) -> None:
        title = widgets.TextLabel("Strategy", bold=True)
        title.setFixedHeight(title.sizeHint().height())
        running = hbox((self.progress, 1), self._stop)
        parts = title, self.strategies, self.status, self.notes, self._rest, running
        top = vbox(*parts, margins=(10, 8, 10, 6), spacing=6)
        heads = (widgets.section_title("CANDIDATES"), 1), widgets.section_title("SCORE")
        self._heads = holding(hbox(*heads, margins=(12, 6, 10, 4)))
        self._foot = holding(vbox(widgets.push_button(self.impression), self._caveat))
        self.setLayout(vbox(top, self._heads, (self.rows, 1), self._foot, margins=0, spacing=0))


def _row(candidate: Candidate) -> TwoLineRow:
    count = widgets.counted(len(candidate.impressions), "impression")
    detail = " · ".join([*enrolled_finger_words(candidate.impressions[0].print), count])
    score = f"{candidate.score:.1f}"
    return TwoLineRow(candidate.finger.subject, detail, str(candidate.rank), score)
