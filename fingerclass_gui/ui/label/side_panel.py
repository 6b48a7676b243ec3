"""REWRITE THIS DOCSTRING.

The panel beside the print: progress, what the mode shows, the choices, and the note.

Answers, and what to do next, in the words of a session.
"""

from dataclasses import replace

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QProgressBar, QVBoxLayout, QWidget

from fingerclass_gui.case.comparison import answer_of
from fingerclass_gui.case.labelling.session import Sitting
from fingerclass_gui.case.verdicts import current_summary
from fingerclass_gui.domain.cases import UNEDITED, Mode
from fingerclass_gui.domain.fbi import Subclass
from fingerclass_gui.domain.labels import CANNOT_TELL, Answer, Label, Level, class_words
from fingerclass_gui.domain.verdict import confidence_words
from fingerclass_gui.ui.widgets import TextLabel

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)

WHY = "Why can it not be classified? Press a digit, or Esc.", "warning"
UNSAVED = "Not saved until you answer. C and D mark the points, and a line joins them.", "muted"


class _NoteField(QLineEdit):
    def event(self, event: QEvent) -> bool:
        """Enter ends the note, and is never the key that accepts a verdict."""
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and event.key() in _ENTER
        ):
            event.accept()
            return True
        return super().event(event)


class SidePanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.count = TextLabel(scale=1.3, bold=True)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Prints labelled")
        self._card = QFrame()
        self._card.setObjectName("card")
        self.context, self.status = TextLabel(), TextLabel()
        self._context_title = TextLabel(tone="muted", scale=0.85, bold=True)
        card = QVBoxLayout(self._card)
        card.setSpacing(3)
        card.addWidget(self._context_title)
        card.addWidget(self.context)
        for text in (self.context, self.status):
            text.setWordWrap(True)
        # Texts that change with every print have a fixed size, which spares a new layout.
        self.count.setFixedHeight(self.count.sizeHint().height())
        self.status.setFixedHeight(3 * self.status.fontMetrics().height())
        self.status.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.question = TextLabel(tone="accent", scale=1.3, bold=True)
        self.question.setAccessibleName("What is asked")
        self.question.hide()
        self._choices = QVBoxLayout()
        self._offered: QWidget | None = None
        self.note = _NoteField(placeholderText="Note on this print (N)")
        self.note.setObjectName("filter")
        self.note.setAccessibleName("Note")
        self.note.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.note.setAcceptDrops(False)
        layout = self._layout = QVBoxLayout(self)
        layout.setContentsMargins(12, 10, 12, 8)
        layout.setSpacing(6)
        for part in (self.count, self.progress, self._card, self.question):
            layout.addWidget(part)
        layout.addLayout(self._choices)
        layout.addWidget(self.status)
        layout.addStretch()
        layout.addWidget(self.note)
        self.setFixedWidth(self.fontMetrics().averageCharWidth() * 56)

    def offer(self, choices: QWidget) -> None:
        """Put these choices in place of the last."""
        if choices is not self._offered:
            if self._offered:
                self._offered.hide()
            self._choices.addWidget(choices)
            choices.show()
            self._offered = choices

    def list_keys(self, keys: QWidget) -> None:
        self._layout.addWidget(
            TextLabel("Shift with A, T, L, R or W gives a reference class.", "muted", 0.95)
        )
        self._layout.addWidget(keys)

    def show_print(self, sitting: Sitting, print_id: int) -> None:
        self.count.setText(f"{sitting.done:,} of {sitting.total:,} labelled")
        self.progress.setUpdatesEnabled(False)  # or it paints at once, ahead of the print
        self.progress.setMaximum(sitting.total)
        self.progress.setValue(sitting.done)
        self.progress.setUpdatesEnabled(True)
        self.note.setText(sitting.note_on(print_id))
        case, session = sitting.case, sitting.session
        title, lines = "", []
        if session.mode is Mode.ASSISTED:
            brief = current_summary(case, print_id)
            whose = "MACHINE" if case.prints.edit(print_id) == UNEDITED else "EDITED"
            title, lines = f"{whose} · ENTER ACCEPTS", [brief.words if brief else "No verdict"]
            if brief and brief.secondary and session.level.details:
                answer = replace(
                    answer_of(brief), level=Level.PATTERN, class_=brief.secondary.pattern
                )
                lines = [answer_words(answer, session.level)]
            if brief and brief.confidence:
                lines.append(
                    f"{confidence_words(brief.confidence)} sure"
                    + ", needs review" * brief.needs_review
                )
            elif brief and brief.secondary and brief.needs_review:
                lines.append("Needs review")
        elif session.mode is Mode.ADJUDICATION:
            # Sorted by their words, so that their order says nothing of whose they are.
            labels = sitting.opinions_on(print_id)
            notes = (f" “{label.note}”" * bool(label.note) for label in labels)
            title = "THE OPINIONS"
            lines = sorted(
                f"• {label_words(one, session.level)}{note}"
                for one, note in zip(labels, notes, strict=True)
            )
        self._card.setVisible(bool(title))
        self._context_title.setText(title)
        self.context.setText("\n".join(lines))


def answer_words(answer: Answer, level: Level) -> str:
    """Its class, with the details that a session at this level asks for."""
    words = [class_words(answer.class_)]
    for detail in (one for one in level.details if one.applies_to(answer.class_)):
        value = answer.at(detail)
        if value is None:
            words.append(f"{detail.words} {CANNOT_TELL.lower()}")
        elif isinstance(value, int):
            words.append(f"count {value}")
        elif isinstance(value, Subclass):
            words = [value.words]
        else:
            words.append(class_words(value).lower())
    return ", ".join(words)


def label_words(label: Label, level: Level) -> str:
    answer = label.answer
    words = answer_words(answer, level)
    if label.reason:
        words += f": {label.reason.lower()}"
    return words + (f" (or {class_words(answer.reference)})" if answer.reference else "")


def prompt(sitting: Sitting, print_id: int) -> tuple[str, str]:
    """The words, and their tone, for a print of which nothing has been asked yet."""
    level, last = sitting.session.level, sitting.last_given
    if earlier := sitting.label_of(print_id):
        return f"You labelled this {label_words(earlier, level)}. A key replaces that.", "accent"
    return f"Last: {label_words(last, level)}" if last else "Press the key of a class.", "muted"
