"""A session in progress: one print, and the keys that label it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from fingerclass_gui.case.labelling.session import Sitting, accepted_verdict, with_suffix
from fingerclass_gui.case.verdicts import current_summary
from fingerclass_gui.domain.cases import Edit, Mode
from fingerclass_gui.domain.classes import Primary
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.domain.fbi import Tracing
from fingerclass_gui.domain.labels import AnyClass, Level, class_words
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.ui.canvas.gestures import Gestures
from fingerclass_gui.ui.label import keypad
from fingerclass_gui.ui.label.canvas import LabelCanvas, PrintPresenter
from fingerclass_gui.ui.label.keypad import (
    CANNOT,
    ENTER,
    ESCAPE,
    DetailQuestion,
    keypads,
    question_for,
)
from fingerclass_gui.ui.label.side_panel import UNSAVED, WHY, SidePanel, prompt
from fingerclass_gui.ui.widgets import guarded, reporting_errors


class LabellingPage(QWidget):
    finished = Signal()
    asked = Signal()  # `question` has come or gone

    def __init__(self) -> None:
        super().__init__()
        self.canvas, self.side = LabelCanvas(), SidePanel()
        self.gestures = Gestures(self.canvas)
        self.sitting: Sitting | None = None
        self.projector = PrintPresenter(self.canvas)
        self._reference: AnyClass | None = None
        self._shown_with: tuple[Edit, Settings] | None = None
        self._asking_why = False
        self.question: DetailQuestion | None = None
        self._pads = keypads(lambda key: guarded(self, partial(self._click, key))())
        self.side.note.editingFinished.connect(guarded(self, self._keep_note))
        self.side.note.returnPressed.connect(self.canvas.setFocus)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.canvas, 1)
        layout.addWidget(self.side)
        self.setFocusProxy(self.canvas)

    def take(self, sitting: Sitting | None) -> None:
        with reporting_errors(self):
            self._keep_note()
            self.projector.amend(self._reference)
        self.sitting = sitting
        self.projector.take(sitting)
        self._show()

    def catch_up(self) -> None:
        """Show the print again if it was corrected, or the settings changed, since it was shown."""
        if self._shown_with != self._edit_and_settings():
            self.take(self.sitting)

    def _edit_and_settings(self) -> tuple[Edit, Settings] | None:
        if not self.sitting or self.sitting.current is None:
            return None
        case = self.sitting.case
        return case.prints.edit(self.sitting.current), case.settings

    def press(self, key: str) -> None:
        """Give a key's class or, once something is asked, its answer to that."""
        question = self.question
        if self._asking_why:
            if key in keypad.REASONS:
                self._label(None, reason=keypad.REASONS[key])
        elif question and key not in keypad.PATTERN_KEYS:
            if question.level is Level.RIDGE_COUNT:
                question.type(key)
                self._say()
            elif tracing := keypad.TRACING_KEYS.get(key, key if key in tuple(Tracing) else None):
                self._label(question.class_, tracing=Tracing(tracing))
        elif self.sitting and (class_ := keypad.class_for(key, self.sitting.session.level)):
            self._choose(class_)

    def refer(self, key: str) -> None:
        if self.sitting and (class_ := keypad.reference_for(key, self.sitting.session.level)):
            self._reference = None if class_ == self._reference else class_
            self._say()

    def enter(self) -> None:
        """Save the count that was typed or, with nothing asked, accept the verdict."""
        sitting, question = self.sitting, self.question
        if question:
            if question.level is Level.RIDGE_COUNT:
                try:
                    self._label(question.class_, int(question.typed or 0))
                except ValueError as error:
                    question.typed = ""
                    self._say()
                    self.side.status.say(str(error), "warning")
        elif sitting and sitting.current and sitting.session.mode is Mode.ASSISTED:
            brief = current_summary(sitting.case, sitting.current)
            if brief and brief.secondary:
                self._label(*accepted_verdict(brief, sitting.session.level))
            else:
                self.cannot()

    def cannot(self) -> None:
        """Say that what is asked cannot be told, or else ask why the print has no class."""
        if self.question:
            self._label(self.question.class_)
        else:
            self._asking_why = not self._asking_why
            self._say()

    def escape(self) -> None:
        if not self.question:
            self._reference = None
        self._asking_why = False
        self._ask(None)
        self.canvas.setFocus()
        self._say()

    def skip(self) -> None:
        self._go(Sitting.skip)

    def back(self) -> None:
        if self.question and self.question.typed:
            self.question.typed = self.question.typed[:-1]
            self._say()
        elif self.question:
            self.escape()
        else:
            self._go(Sitting.back)

    def undo(self) -> None:
        if self.question:  # the last thing done was to choose this print's pattern
            self.escape()
            return
        self._keep_note()
        if self.sitting:
            self.sitting.undo()
            self._show()

    def _go(self, move: Callable[[Sitting], None]) -> None:
        self._keep_note()
        if self.sitting:
            self.projector.amend(self._reference)
            move(self.sitting)
            self._show()

    def uncover(self) -> None:
        self.projector.uncover()
        if self.canvas.marking:
            self._say()

    def _click(self, key: str) -> None:
        special = {ENTER: self.enter, CANNOT: self.cannot, ESCAPE: self.escape}
        special.get(key, partial(self.press, key))()

    def _ask(self, question: DetailQuestion | None) -> None:
        if question or self.question:
            self.question = question
            self.asked.emit()

    def _choose(self, class_: AnyClass) -> None:
        marking = self.canvas.marking
        assert self.sitting
        if (
            marking
            and isinstance(class_, Primary)
            and self.sitting.session.level is Level.SECONDARY
        ):
            try:
                shown = tuple(map(marking.frame.displayed_mark, marking.marks))
                class_ = with_suffix(class_, shown, marking.print.mm_per_pixel)
            except ValueError as error:
                self.side.status.say(str(error), "warning")
                return
        if not marking:  # a print that could not be shown gets no class
            return
        if question := question_for(class_, self.sitting.session.level):
            self._ask(question)
            self._say()
        else:
            self._label(class_)

    def _label(
        self,
        class_: AnyClass | None,
        ridge_count: int | None = None,
        tracing: Tracing | None = None,
        reason: str = "",
    ) -> None:
        self._keep_note()
        if self.sitting and self.sitting.current:
            self.sitting.label(
                class_,
                reference=self._reference,
                reason=reason,
                marks=self.canvas.marking.marks if self.canvas.marking else (),
                ridge_count=ridge_count,
                tracing=tracing,
            )
            self._show()

    def _keep_note(self) -> None:
        if self.sitting and self.sitting.current and self.side.note.isModified():
            self.sitting.note(self.side.note.text().strip())
            self.side.note.setModified(False)

    def _show(self) -> None:
        sitting = self.sitting
        self.gestures.cancel()
        self._ask(None)
        self.projector.let_go()
        self._shown_with = self._edit_and_settings()
        if not sitting:
            return
        if (print_id := sitting.current) is None:
            self.finished.emit()
            return
        try:
            sitting.announce()
        except CaseError:
            self.finished.emit()  # what cannot be recorded must not be shown
            raise
        earlier = sitting.label_of(print_id)
        self._asking_why = False
        self._reference = earlier.answer.reference if earlier else None
        problem = self.projector.show(print_id)
        self.side.show_print(sitting, print_id)
        self._say()
        if problem:
            self.side.status.say(problem, "bad")

    def _say(self) -> None:
        sitting = self.sitting
        if not sitting or not sitting.current:
            return
        level, question = sitting.session.level, self.question
        asked = question.level if question else None if self._asking_why else level
        self.side.offer(self._pads[asked])
        self.side.question.say(question.words if question else "")
        words, tone = (
            WHY if self._asking_why else UNSAVED if question else prompt(sitting, sitting.current)
        )
        if self._reference and not self._asking_why:
            words += f"\nReference for this print: {class_words(self._reference)}."
        if self.projector.uncovered:
            words += "\nThe whole image shows, and that is recorded."
        self.side.status.say(words, tone)
