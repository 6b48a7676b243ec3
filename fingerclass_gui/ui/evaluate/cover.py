"""What stands in the place of the whole workspace while a case has no figures to show."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from fingerclass_gui.store.case import Case
from fingerclass_gui.ui.evaluate.notice import Page

_WITHHELD = (
    "A running score could sway the rest of it. If you look, that is recorded, and a label "
    "that you then change counts as assisted. If it is not yours, give your name (Ctrl+U)."
)
_NO_TRUTH = (
    "Label the prints blind, or import labels you have. The confusion matrix then shows here."
)


class Cover(Page):
    def __init__(self, content: QWidget) -> None:
        self.label, self.import_labels, self.anyway = (
            QAction(words, content)
            for words in ("Start Labelling…", "Import Labels…", "Show the Figures Anyway")
        )
        super().__init__(content, self.label, self.import_labels, self.anyway)

    def say_no_prints(self) -> None:
        advice = "Open some prints and label them. The confusion matrix then shows here."
        self.show_notice("No prints to evaluate", advice, self.label)

    def withhold(self) -> None:
        self.show_notice("A blind session is under way", _WITHHELD, self.label, self.anyway)

    def say_no_truth(self, case: Case, hidden: int) -> None:
        if case.state.package:
            advice = "Its labels are evaluated once they are merged into the case it came from."
            self.show_notice("This is a blind package", advice, self.label)
        elif hidden:
            advice = f"Prints hidden until you label them: {hidden:,}. Each counts once you have."
            self.show_notice("Nothing to show yet", advice, self.label)
        else:
            self.show_notice("No labels yet", _NO_TRUTH, self.label, self.import_labels)
