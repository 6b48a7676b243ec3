"""Adding prints for labelling, with none of their verdicts on show."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from fingerclass_gui.casework import intake
from fingerclass_gui.formats.folders import find_files
from fingerclass_gui.store.case import Case
from fingerclass_gui.ui.widgets import show_status, tell
from fingerclass_gui.ui.worker import Line, finish, wait_for


def add_unseen(
    parent: QWidget, case: Case, paths: Sequence[str], added: list[intake.Added]
) -> None:
    """`added` grows as they are stored, so it also tells how far a cancelled job got."""
    passed_over: list[str] = []
    found = find_files(paths, tell=passed_over.append)
    files = wait_for(parent, "Looking for images…", lambda _: list(found))
    show_status(parent, "".join(passed_over))
    prepared = intake.prepare_all(case, files, case.state.settings, jobs=None)

    def job() -> Callable[[], object]:
        one = next(prepared)
        return lambda: added.append(intake.store(case, one))

    line = Line(parent)
    try:
        line.start([job] * len(files))
        finish(parent, "Adding the prints…", line)
    finally:
        line.close()
        prepared.close()
        line.deleteLater()
    remarks = [f"{one.file}: {problem}" for one in added for problem in one.problems]
    if duplicates := sum(bool(one.same_as) for one in added):
        remarks.insert(0, f"Duplicates, kept once: {duplicates:,}.")
    if remarks:
        tell(parent, "Not everything was added", "\n".join(remarks))
