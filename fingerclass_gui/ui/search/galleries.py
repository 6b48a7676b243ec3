"""The commands that open, make and close the gallery, and that change what it holds."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from fingerclass_gui.casework.blinding import hidden
from fingerclass_gui.casework.searching import SUFFIX, Enrolled, Enrolment, Gallery, enrol_files
from fingerclass_gui.casework.searching.progress import Progress
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.formats.folders import find_files
from fingerclass_gui.session.catalogue import Catalogue, enrol_from_case
from fingerclass_gui.session.exhibits import FromCase
from fingerclass_gui.store.case import Case
from fingerclass_gui.ui.cases import Cases
from fingerclass_gui.ui.files import Files
from fingerclass_gui.ui.icons import icon
from fingerclass_gui.ui.search.enrol_dialog import EnrolDialog
from fingerclass_gui.ui.search.gallery_panel import counted
from fingerclass_gui.ui.widgets import accepted, action, confirm, tell
from fingerclass_gui.ui.worker import wait_for

GALLERIES = f"FingerClass galleries (*{SUFFIX})"
REMOVE = """Erase {what} from the gallery?

The image, the template, the subject and the file name are erased for good. Original files stay."""
NAMED = 5  # fingers listed in that question


class Galleries(QObject):
    """`selected` gives the ids of the case's prints that are selected in Inspect."""

    changing = Signal()  # all work on the gallery must stop
    changed = Signal()

    def __init__(
        self, window: QWidget, cases: Cases, files: Files, selected: Callable[[], list[int]]
    ) -> None:
        super().__init__(window)
        self._window, self._cases, self._files, self._selected = window, cases, files, selected
        self.gallery: Gallery | None = None
        self.catalogue: Catalogue | None = None
        self.failure = ""  # why the gallery of the last run is not open
        make = partial(action, window)
        self.new = make("New Gallery…", "Ctrl+Shift+G", "Make an empty gallery", self._new)
        self.open_one = make("Open Gallery…", "Ctrl+G", "Open a gallery", self._ask)
        self.close = make("Close Gallery", "Ctrl+Shift+W", "Close this gallery", self._close)
        self.enrols = [
            make(
                "Enrol Files…", "E", "Put images in the gallery", lambda: self.enrol(files.images())
            ),
            make(
                "Enrol Folder…", "Shift+E", "Enrol the images in and below a folder", self._folder
            ),
            make("Enrol from the Case…", "C", "Enrol prints of the open case", self._from_case),
        ]
        self.enrols[0].setIcon(icon("enrol"))
        cases.listed.connect(self._refresh)
        self._refresh()

    def recall(self) -> None:
        if not self.gallery and (path := self._files.memory.value("gallery")):
            try:
                self.open(Path(str(path)))
            except CaseError as error:
                self.failure = str(error)
                self.changed.emit()

    def open(self, path: Path) -> None:
        if not (self.gallery and path.resolve() == self.gallery.path.resolve()):
            self._take(
                wait_for(self._window, "Opening the gallery…", lambda _: Gallery(path.absolute()))
            )

    def shut_down(self) -> None:
        self.changing.emit()
        if self.gallery:
            self.gallery.close()
        self.gallery, self.failure = None, ""

    def enrol(self, paths: Sequence[str]) -> None:
        if not paths or not (gallery := self.gallery):
            return
        found = wait_for(self._window, "Finding the images…", lambda _: list(find_files(paths)))
        if not found:
            tell(self._window, "Nothing to enrol", f"There are no images in {', '.join(paths)}.")
            return
        what = counted(len(found), "file") if found[1:] else Path(found[0]).name
        dialog = EnrolDialog(self._window, [what], from_files=True)
        if accepted(dialog) and (naming := dialog.naming(self._files)):
            self._enrol(lambda progress: enrol_files(gallery, found, naming, progress=progress))

    def remove(self, prints: Sequence[Enrolled]) -> None:
        fingers = list(dict.fromkeys(str(kept.finger) for kept in prints))
        question = REMOVE.format(what=counted(len(prints), "print"))
        more = [f"and {len(fingers) - NAMED:,} more"] * (len(fingers) > NAMED)
        words = "\n".join([question, "", *fingers[:NAMED], *more])
        if (gallery := self.gallery) and prints and confirm(self._window, "Erase for good?", words):
            with self._changing():
                ids = [kept.id for kept in prints]
                wait_for(self._window, "Erasing the prints…", lambda _: gallery.remove(ids))

    def _folder(self) -> None:
        self.enrol(self._files.folder("Enrol Folder"))

    def _from_case(self) -> None:
        case, gallery = self._cases.case, self.gallery
        if not case or not gallery:
            return
        if not (sets := _sets(case, self._selected())):
            tell(self._window, "Nothing to enrol", "The case has no print that you may see.")
        elif accepted(dialog := EnrolDialog(self._window, list(sets), from_files=False)):
            prints = [FromCase.now(case, number) for number in sets[dialog.sets.currentText()]]
            self._enrol(partial(enrol_from_case, gallery, prints, dialog.finger))

    def _enrol(self, work: Callable[[Progress], Enrolment]) -> None:
        with self._changing():
            outcome = wait_for(self._window, "Enrolling the prints…", work)
        tell(
            self._window,
            "Enrolled",
            "\n".join([str(outcome), *outcome.problems, *outcome.warnings]),
        )

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """A change that is cancelled or fails may still have been made in part."""
        assert self.gallery
        self.changing.emit()
        self.gallery.examiner = self._cases.case.examiner if self._cases.case else ""
        try:
            yield
        finally:
            self._list()

    def _ask(self) -> None:
        if path := self._files.existing("Open Gallery", GALLERIES):
            self.open(path)

    def _new(self) -> None:
        if path := self._files.new("New Gallery", f"Gallery{SUFFIX}", may_replace=False):
            named = path if path.suffix == SUFFIX else path.with_name(path.name + SUFFIX)
            self._take(Gallery.create(named))

    def _close(self) -> None:
        self._take(None)

    def _take(self, gallery: Gallery | None) -> None:
        self.shut_down()
        self.gallery = gallery
        self._files.memory.setValue("gallery", str(gallery.path) if gallery else "")
        self._list()

    def _list(self) -> None:
        self.catalogue = None
        if gallery := self.gallery:
            self.catalogue = wait_for(self._window, "Listing…", lambda _: Catalogue(gallery))
        self._refresh()
        self.changed.emit()

    def _refresh(self) -> None:
        for command in (self.close, *self.enrols):
            command.setEnabled(self.gallery is not None)
        self.enrols[-1].setEnabled(bool(self.gallery and self._cases.case))


def _sets(case: Case, selected: Sequence[int]) -> dict[str, list[int]]:
    """What may be enrolled, by its description. No hidden print is among it."""
    unseen = hidden(case)
    every = [number for number in case.state.prints if number not in unseen]
    some = sorted(set(selected).intersection(every))
    sets = {}
    if some:
        what = counted(len(some), "print") if some[1:] else case.state.prints[some[0]].name
        sets[f"Selected in Inspect: {what}"] = some
    if len(every) > len(some):
        sets[f"The whole case: {counted(len(every), 'print')}"] = every
    return sets
