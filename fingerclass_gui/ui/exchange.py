"""The commands that bring labels into the case, take them out, learn from them, and check it.

The larger jobs are imported when they are first used, so that the window starts sooner.
"""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QInputDialog, QWidget

from fingerclass_gui.casework.blinding import hidden, review
from fingerclass_gui.casework.merging import plan_merge
from fingerclass_gui.casework.packages import PackageDraft
from fingerclass_gui.store.case import Case, Change
from fingerclass_gui.store.database import require_free
from fingerclass_gui.store.schema import SUFFIX
from fingerclass_gui.store.verification import verify
from fingerclass_gui.ui.aside import read_aside
from fingerclass_gui.ui.cases import CASES, Cases
from fingerclass_gui.ui.files import Files
from fingerclass_gui.ui.widgets import accepted, action, tell
from fingerclass_gui.ui.worker import wait_for

TABLES = "Tables (*.csv *.tsv *.txt *.xlsx *.jsonl);;All files (*)"


class Exchange(QObject):
    """`settle` returns once every file that was opened is in the case."""

    def __init__(
        self, window: QWidget, cases: Cases, files: Files, settle: Callable[[], None]
    ) -> None:
        super().__init__(window)
        self._window, self._cases, self._files = window, cases, files
        self._settle = settle

        def make(text: str, keys: str, tip: str, job: Callable[[Case], object]) -> QAction:
            return action(window, text, keys, tip, lambda: cases.case and job(cases.case))

        tip = "Import ground truth from a CSV or XLSX file"
        self.import_file = make("Import Labels…", "Ctrl+I", tip, self._import_file)
        tip = "Import ground truth from class-named folders, or NIST SD4's text files"
        import_folder = make("Import Labels from Folder…", "Ctrl+Shift+I", tip, self._import_folder)
        export = make("Export Labels…", "Ctrl+Alt+E", "Save labels as CSV", self._export)
        tip = "Save nameless ridge areas, to be labelled on another computer"
        package = make("Export Blind Package…", "Ctrl+B", tip, self._package)
        tip = "Take in the labels of a blind package"
        merge = make("Merge Blind Package…", "Ctrl+Shift+B", tip, self._merge)
        check = make("Verify Case", "Ctrl+K", "Check the hashes and the chain", self._verify)
        tip = "Fit a model to this case’s labels, or to a labelled folder"
        self.train = action(window, "Train a Model…", "Ctrl+T", tip, self._train)
        self.groups = [[self.import_file, import_folder, export], [package, merge], [check]]
        cases.listed.connect(self._refresh)
        self._refresh()

    def _import_file(self, case: Case) -> None:
        if path := self._files.existing("Import Labels", TABLES):
            self._import(case, str(path))

    def _import_folder(self, case: Case) -> None:
        for folder in self._files.folder("Import Labels from Folder"):
            self._import(case, folder)

    def _import(self, case: Case, path: str) -> None:
        from fingerclass_gui.casework.label_exchange import ImportReport, plan_import
        from fingerclass_gui.ui.notation_question import asking_notation

        self._settle()

        def read(notation: str | None) -> tuple[list[Change], ImportReport]:
            plan = partial(plan_import, path=path, notation=notation)
            return read_aside(self._window, "Reading the labels…", case, plan)

        changes, report = asking_notation(self._window, read, lambda plan: plan[1].readings)
        case.record_all(changes)
        tell(self._window, "Labels imported", str(report))

    def _export(self, case: Case) -> None:
        from fingerclass_gui.casework.label_exchange import labels_csv
        from fingerclass_gui.casework.truth_export import label_set_csv, label_sets

        unseen = set() if case.state.package else hidden(case)
        choices = ["Everyone’s labels", *label_sets(case)]
        name, agreed = QInputDialog.getItem(
            self._window, "Export Labels", "Export", choices, 0, False
        )
        if not agreed:
            return
        if name == choices[0]:
            gather = partial(labels_csv, leave_out=unseen)
        else:
            gather = partial(label_set_csv, name=name, leave_out=unseen)
        review(case, "labels")
        data = read_aside(self._window, "Gathering the labels…", case, gather)
        if self._files.export("labels.csv", data) and unseen:
            words = f"Prints left out, because they are hidden until labelled: {len(unseen):,}."
            tell(self._window, "Labels exported", words)

    def _package(self, case: Case) -> None:
        from fingerclass_gui.ui.package_preview import PackagePreview

        path = self._files.new("Export Blind Package", f"Package{SUFFIX}", may_replace=False)
        if not path:
            return
        require_free(path)
        self._settle()
        with wait_for(self._window, "Masking the prints…", partial(PackageDraft, case)) as draft:
            preview = PackagePreview(self._window, draft, hidden(case))
            if accepted(preview):
                wait_for(self._window, "Writing the package…", draft.plan(path, preview.chosen))

    def _merge(self, case: Case) -> None:
        if path := self._files.existing("Merge Blind Package", CASES):
            plan = partial(plan_merge, path=path)
            changes, report = read_aside(self._window, "Reading the package…", case, plan)
            case.record_all(changes)
            tell(self._window, "Package merged", str(report))

    def _verify(self, case: Case) -> None:
        outcome = wait_for(self._window, "Checking the case…", partial(verify, case.path))
        tell(self._window, "Damaged" if outcome.faults else "Verified", str(outcome))

    def _train(self) -> None:
        from fingerclass_gui.ui.training import TrainingDialog

        accepted(TrainingDialog(self._window, self._cases.case, self._files))

    def _refresh(self) -> None:
        for group in self.groups:
            for command in group:
                command.setEnabled(self._cases.case is not None)
