"""A session's print on the canvas with its marks, and the next few kept ready."""

from PySide6.QtCore import QObject, QTimer

from fingerclass_gui.casework.sitting import Sitting
from fingerclass_gui.domain.cases import UNEDITED, Edit, Mode
from fingerclass_gui.domain.labels import Class
from fingerclass_gui.session.edits import History
from fingerclass_gui.session.marking import Marking
from fingerclass_gui.session.slides import Slide, Slides
from fingerclass_gui.ui.label.canvas import LabelCanvas

AHEAD = 4  # prints kept ready
SETTLE_MS = 25  # making the next pictures waits until this one is painted
HIDES_RIDGES = "Ridge detail may lie under the cross-hatching. O uncovers it."
HIDES_RIDGES_IN_PACKAGE = (
    "Ridge detail may lie under the cross-hatching. If you need it, choose Cannot Classify."
)
NOT_RECOGNISED = "No print was recognised here, so all is masked. O uncovers it."


class Projector(QObject):
    def __init__(self, canvas: LabelCanvas) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self._sitting: Sitting | None = None
        self._slides: Slides | None = None
        self._slide: Slide | None = None
        self.uncovered = self._inverted = False
        self._prepare = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._prepare.timeout.connect(self._prepare_ahead)

    def take(self, sitting: Sitting | None) -> None:
        if self._slides:
            self._slides.close()
        self._sitting = sitting
        assisted = bool(sitting and sitting.session.mode is Mode.ASSISTED)
        self._slides = Slides(sitting.case, marked=assisted) if sitting else None
        self._canvas.ruled = bool(sitting and sitting.session.level.details)
        self._canvas.mask_warning = ""
        self._canvas.follow(None)

    def let_go(self) -> None:
        """No key acts on the last print any more, though it stays up until the next shows."""
        self._slide = self._canvas.marking = None
        self.uncovered = False

    def show(self, print_id: int) -> str:
        """Show a print as it is turned, with its label's marks. Returns why not, if it cannot."""
        assert self._sitting
        assert self._slides
        slide, earlier = self._slides.get(print_id), self._sitting.label_of(print_id)
        self._prepare.start()
        if isinstance(slide, str):
            self._canvas.mask_warning = ""
            self._canvas.follow(None)
            return slide
        edit = self._sitting.case.state.edits.get(print_id, UNEDITED)
        self._slide, self._canvas.suggested = slide, slide.detected
        if self._sitting.session.mode is Mode.ASSISTED and edit.marks is not None:
            self._canvas.suggested = edit.marks
        start = Edit(earlier.marks if earlier else None, edit.turn)
        self._canvas.follow(Marking(slide.print, History(start)))
        self._paint()
        return ""

    def amend(self, reference: Class | None) -> None:
        """Keep a reference or marks that were changed on a print that has its label."""
        sitting, marking = self._sitting, self._canvas.marking
        earlier = sitting.label_of(sitting.current) if sitting and sitting.current else None
        if not sitting or not earlier or not marking:
            return
        if marking.print.region != sitting.case.state.every_print[earlier.print_id].cut.region:
            return  # it was cut anew, so these marks lie in another frame
        if (reference, marking.marks) != (earlier.answer.reference, earlier.marks):
            sitting.amend(reference, marking.marks)

    def uncover(self) -> None:
        """Show what lies outside the ridge area, or cover it again. A package holds none of it."""
        if self._sitting and self._slide and not self._sitting.case.state.package:
            self._sitting.uncover()
            self.uncovered = not self.uncovered
            self._paint()

    def invert(self) -> None:
        self._inverted = not self._inverted
        self._paint()

    def _paint(self) -> None:
        if slide := self._slide:
            pixels = slide.print.pixels if self.uncovered else slide.covered
            self._canvas.mask_warning = "" if self.uncovered else self._mask_warning(slide)
            self._canvas.show_pixels(~pixels if self._inverted else pixels)

    def _mask_warning(self, slide: Slide) -> str:
        assert self._sitting
        if not slide.recognised:
            return NOT_RECOGNISED
        if not slide.hides_ridges:
            return ""
        return HIDES_RIDGES_IN_PACKAGE if self._sitting.case.state.package else HIDES_RIDGES

    def _prepare_ahead(self) -> None:
        if self._sitting and self._slides:
            self._slides.expect([*self._sitting.upcoming(AHEAD), *self._sitting.just_left])
