"""Answers, and what to do next, in the words of a session."""

from fingerclass_gui.casework.sitting import Sitting
from fingerclass_gui.domain.fbi import Subclass
from fingerclass_gui.domain.labels import UNTOLD, Answer, Label, Level, in_words

WHY = "Why can it not be classified? Press a digit, or Esc.", "warning"
UNSAVED = "Not saved until you answer. C and D mark the points, and a line joins them.", "muted"


def answer_words(answer: Answer, level: Level) -> str:
    """Its class, with the details that a session at this level asks for."""
    words = [in_words(answer.class_)]
    for detail in (one for one in level.details if one.applies_to(answer.class_)):
        value = answer.at(detail)
        if value is None:
            words.append(f"{detail.words} {UNTOLD.lower()}")
        elif isinstance(value, int):
            words.append(f"count {value}")
        elif isinstance(value, Subclass):
            words = [value.words]
        else:
            words.append(in_words(value).lower())
    return ", ".join(words)


def label_words(label: Label, level: Level) -> str:
    answer = label.answer
    words = answer_words(answer, level)
    if label.reason:
        words += f": {label.reason.lower()}"
    return words + (f" (or {in_words(answer.reference)})" if answer.reference else "")


def prompt(sitting: Sitting, print_id: int) -> tuple[str, str]:
    """The words, and their tone, for a print of which nothing has been asked yet."""
    level, last = sitting.session.level, sitting.last_given
    if earlier := sitting.label_of(print_id):
        return f"You labelled this {label_words(earlier, level)}. A key replaces that.", "accent"
    return f"Last: {label_words(last, level)}" if last else "Press the key of a class.", "muted"
