"""Asking what the codes in a set of labels mean, where the labels do not settle it."""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from typing import TypeVar

from PySide6.QtWidgets import QDialog, QRadioButton, QWidget

from fingerclass_gui.domain.classes import Notation
from fingerclass_gui.domain.errors import NotationError
from fingerclass_gui.domain.label_rows import Interpretation
from fingerclass_gui.ui.layouts import vbox
from fingerclass_gui.ui.widgets import OkCancelButtons, TextLabel, accepted

T = TypeVar("T")


class NotationDialog(QDialog):
    """Offers each possible notation. None is chosen at first, so Enter cannot take one unread."""

    def __init__(self, parent: QWidget, error: NotationError) -> None:
        super().__init__(parent)
        self.setWindowTitle("What do these labels mean?")
        buttons = OkCancelButtons(self)
        buttons.ok.setEnabled(False)
        self.choices: dict[Notation, QRadioButton] = {}
        for notation, words in error.choices.items():
            choice = QRadioButton(f"{words}\nAs in {notation.words}".replace("&", "&&"))
            choice.toggled.connect(lambda: buttons.ok.setEnabled(True))
            self.choices[notation] = choice
        question = TextLabel(f"{error.question} Which is meant?", wrap=True)
        self.setLayout(vbox(question, *self.choices.values(), buttons))


def read_asking_notation(
    parent: QWidget,
    read: Callable[[Notation | None], T],
    readings: Callable[[T], Sequence[Interpretation]],
) -> T:
    """The result of `read`, in the user's notation if it has a question. Raises CancelledError."""
    try:
        result = read(None)
        if not (questions := [one.question for one in readings(result) if one.question]):
            return result
    except NotationError as error:
        questions = [error]
    dialog = NotationDialog(parent, questions[0])
    if not accepted(dialog):
        raise CancelledError
    return read(next(one for one, choice in dialog.choices.items() if choice.isChecked()))
