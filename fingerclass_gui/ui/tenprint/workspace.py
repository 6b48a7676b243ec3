"""The Tenprint workspace: one subject at a time."""

from collections.abc import Callable
from functools import cache, partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QToolBar, QWidget

from fingerclass_gui.casework.blinding import hidden
from fingerclass_gui.casework.findings import work_for
from fingerclass_gui.casework.subjects import Subject
from fingerclass_gui.casework.tenprints import on_card, record_look, subjects_in_sight, tenprint_of
from fingerclass_gui.domain.tenprint import Tenprint
from fingerclass_gui.session.finger_marks import FingerMarks
from fingerclass_gui.store.case import Case
from fingerclass_gui.ui.evaluate.notice import Page
from fingerclass_gui.ui.tenprint.card import CardView
from fingerclass_gui.ui.tenprint.codes import CodesPanel
from fingerclass_gui.ui.tenprint.commands import CardCommands
from fingerclass_gui.ui.tenprint.pictures import Pictures
from fingerclass_gui.ui.widgets import Menus, action, guarded
from fingerclass_gui.ui.worker import Line

NONE = """Open a tenprint card. Or, in Inspect, give prints their finger and subject with \
Image > Set Finger."""
HIDDEN = "\n\nPrints that you have yet to label in a blind session stay hidden."
UNASKED = "Showing it counts as seeing its verdicts, so your later labels for them are assisted."
IDLE = {"see", "thumbnail", "verdict", "review", "note", "skip"}  # entries that change no card
SETTLE_MS = 300  # files that are being added come in bursts


class TenprintWorkspace(QWidget):
    """It holds a card only while it is on show, so that nothing is seen without a record.

    A window adds it with `fill(switcher.add(it, "Tenprint", it.menus))`, and gives each case to
    `set_case`, the first before it is shown; None ends its thread. `print_chosen` asks for a print
    to be shown in Inspect, and `looked_at` goes to the Label workspace's method of that name.
    """

    print_chosen = Signal(int)
    looked_at = Signal(int)

    def __init__(self, open_files: QAction) -> None:
        super().__init__()
        self.tenprint: Tenprint | None = None
        self._case: Case | None = None
        self._subjects: list[Subject] = []
        self._key, self._asked = "", True
        self._line, self._open_files = Line(self), open_files
        self.view = CardView()
        self.commands = CardCommands(self, self.view, self.print_chosen.emit)
        self.codes = CodesPanel(*self.commands.copies)
        self.subject = QComboBox(minimumContentsLength=30)
        self.subject.setToolTip("Whose card shows (J and K)")
        self.subject.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.subject.setAccessibleName("Subject")
        self.subject.activated.connect(guarded(self, partial(self._go, 0)))
        make = partial(action, self)
        self._steps = [
            make("Next Subject", "J; PgDown", "Show the next card", partial(self._go, 1)),
            make("Previous Subject", "K; PgUp", "Show the one before", partial(self._go, -1)),
            make("Show Card", "F5", "Show this subject’s card", partial(self._go, 0)),
        ]
        content = QWidget()
        self.page = Page(content, open_files, self._steps[-1])
        for holder, parts in ((content, (self.view, self.codes)), (self, (self.page,))):
            layout = QHBoxLayout(holder)
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(0)
            for part in parts:
                layout.addWidget(part)
        self._soon = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._soon.timeout.connect(guarded(self, self._reload))
        self._reload()

    @property
    def menus(self) -> Menus:
        commands = self.commands
        return {
            "&Edit": [[commands.undo, commands.redo], commands.copies],
            "&Tenprint": [self._steps, [commands.inspect], [*commands.conditions.values()]],
        }

    @property
    def busy(self) -> bool:
        return self._line.busy or self._soon.isActive()

    def fill(self, bar: QToolBar) -> None:
        commands = self.commands
        bar.addSeparator()
        bar.addWidget(self.subject)
        for group in (
            [commands.inspect, *commands.conditions.values()],
            [commands.undo, commands.redo],
        ):
            bar.addSeparator()
            bar.addActions(group)

    def set_case(self, case: Case | None) -> None:
        self._line.close()
        self._line.deleteLater()
        self._case, self._key, self._asked, self._line = case, "", False, Line(self)
        if case:
            self._pictures = Pictures(case, self._show_pictures)
            self._marks = cache(partial(FingerMarks, case))
            case.listeners.append(self._case_changed)
        self._reload()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous():
            self._asked = True
            guarded(self, self._reload)()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if not event.spontaneous():
            self._reload()

    def _case_changed(self, kinds: set[str]) -> None:
        if not self.isVisible() or kinds <= IDLE:
            return
        self._asked &= "identify" not in kinds
        if kinds - IDLE - {"add", "label"}:
            self._reload()
        elif not self._soon.isActive():
            self._soon.start()

    def _go(self, steps: int) -> None:
        if self._subjects:
            row = min(max(self.subject.currentIndex() + steps, 0), len(self._subjects) - 1)
            self._key, self._asked = self._subjects[row].key, True
            self._reload()

    def _reload(self) -> None:
        self._soon.stop()
        self._line.stop()
        case = self._case if self.isVisible() else None
        subject = self._list_subjects(case)
        if not case or not subject:
            advice = NONE + HIDDEN * bool(case and hidden(case))
            self._notice("No tenprint yet", advice, self._open_files)
        elif not self._asked:
            self._notice(subject.name, UNASKED, self._steps[-1])
        else:
            prints = on_card(subject, hidden(case))
            slow = [work for one in prints if (work := work_for(case, one))]
            pictures, show = self._pictures.jobs(prints), partial(self._show, case, subject)
            if slow:
                self._notice(subject.name, f"Reading its prints: {len(slow)} to go…")
                steps = [partial(self._work, w, len(slow) - n) for n, w in enumerate(slow, 1)]
                self._line.start([*steps, lambda: show, *pictures])
            else:
                show()
                self._line.start(pictures)

    def _work(self, work: Callable[[], object], left: int) -> Callable[[], None]:
        work()
        return partial(self.page.advice.say, f"Reading its prints: {left} to go…")

    def _list_subjects(self, case: Case | None) -> Subject | None:
        """Fill the list, and return the subject that is chosen in it."""
        self._subjects = subjects_in_sight(case) if case else []
        keys, names = ([getattr(one, what) for one in self._subjects] for what in ("key", "name"))
        if names != list(map(self.subject.itemText, range(self.subject.count()))):
            self.subject.clear()
            self.subject.addItems(names)
        self.subject.setEnabled(bool(keys))
        for step in self._steps:
            step.setEnabled(bool(keys))
        self.subject.setCurrentIndex(row := keys.index(self._key) if self._key in keys else 0)
        return self._subjects[row] if keys else None

    def _notice(self, heading: str, advice: str, *offered: QAction) -> None:
        self.tenprint = None
        self.commands.work_on(None)
        self.page.show_notice(heading, advice, *offered)

    def _show(self, case: Case, subject: Subject) -> None:
        card = tenprint_of(case, subject)
        record_look(case, card)
        for number in card.print_ids:
            self.looked_at.emit(number)
        self.tenprint, self._key = card, subject.key
        self.view.show_card(card)
        self.codes.show_card(card)
        self.commands.work_on((card, self._marks(subject.key)))
        self._show_pictures()
        self.page.show_content()
        self.view.current.setFocus()

    def _show_pictures(self) -> None:
        self.view.show_pictures(self._pictures.ready)
