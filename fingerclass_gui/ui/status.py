"""What the status bar says of the print on show and of the case."""

from fingerclass_gui.domain.settings import Thresholds
from fingerclass_gui.session.facts import file_notes, scale_words, stored_words
from fingerclass_gui.session.inspection import Inspection
from fingerclass_gui.store.case import Case
from fingerclass_gui.ui.widgets import Text, plain_tip


class Facts(Text):
    def __init__(self) -> None:
        super().__init__(tone="muted")
        self.setContentsMargins(0, 0, 8, 0)

    def describe(self, case: Case | None, inspection: Inspection | None) -> None:
        facts = []
        if case and inspection and inspection.entry.print_id in case.state.every_print:
            print_ = inspection.print
            facts += ["Synthetic sample"] * inspection.entry.is_sample
            facts += [
                *stored_words(case, inspection.entry.print_id or 0),
                *(words.capitalize() for words in inspection.entry.changes),
            ]
            facts += ["Image inverted"] * print_.region.inverted
            facts += [f"{print_.width} × {print_.height} px", scale_words(print_)]
        if case and case.state.settings.thresholds != Thresholds():
            facts.append("Thresholds differ from the published ones")
        if case and case.examiner:
            facts.append(f"At work: {case.examiner}")
        self.setText("  ·  ".join(facts))
        notes = file_notes(inspection.print) if inspection else []
        self.setToolTip(plain_tip("\n".join(notes)) if notes else "")
