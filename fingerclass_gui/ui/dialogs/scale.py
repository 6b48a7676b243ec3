"""The dialogs that set a print's scale: by typing it, or by measuring a ruler in the picture."""

import math

from PySide6.QtCore import QLineF, QPointF, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QComboBox, QDialog, QDoubleSpinBox, QWidget

from fingerclass_gui.domain.points import Point
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.scale import MAX_PPI, MIN_PPI, MM_PER_INCH, checked_ppi
from fingerclass_gui.ui.canvas import glyphs
from fingerclass_gui.ui.canvas.view import PICK_RADIUS, DragHandler, DragView
from fingerclass_gui.ui.dialogs.whole_image import SELECTED_COLOUR, WholeImageDialog
from fingerclass_gui.ui.layouts import form, tab_as_laid_out
from fingerclass_gui.ui.widgets import OkCancelButtons, TextLabel, combo_box, describe

Scopes = dict[str, list[int]]  # print ids, by the words for them; the first is the default

RULER_HINT = (
    "Drag along the ruler between two marks far apart, then type the length. Drag an end to "
    "correct it. The wheel zooms, and the right button pans."
)
MM_PER_UNIT = {"mm": 1.0, "cm": 10.0, "inches": MM_PER_INCH}


class ScaleDialog(QDialog):
    def __init__(self, parent: QWidget, ppi: float, scopes: Scopes) -> None:
        super().__init__(parent)
        self.setWindowTitle("Set Scale")
        self.ppi = QDoubleSpinBox(suffix=" ppi", decimals=1, maximum=MAX_PPI, singleStep=50)
        self.ppi.setMinimum(MIN_PPI)
        self.ppi.setValue(ppi)
        self.ppi.setToolTip("Pixels per inch of the finger itself")
        self.scope = ScopeBox(scopes)
        note = TextLabel("Their verdicts are made again. Undo takes it back.", "muted")
        fields = ("&Resolution", self.ppi), ("&For", self.scope)
        self.setLayout(form(*fields, note, OkCancelButtons(self), spacing=10))
        self.ppi.setFocus()
        self.ppi.selectAll()


class RulerDialog(WholeImageDialog):
    """Finds the scale from a line and its length. `ppi` is None until it is credible."""

    def __init__(self, parent: QWidget, image: Print, scopes: Scopes) -> None:
        view = RulerView(image)
        super().__init__(parent, "Calibrate on a Ruler", view, RULER_HINT)
        self.set_menus({})
        self.view, self.scope, self.outcome = view, ScopeBox(scopes), TextLabel()
        self.ppi: float | None = None
        self.length = QDoubleSpinBox(decimals=2, minimum=0.01, maximum=1000, value=10)
        self.unit = combo_box(MM_PER_UNIT)
        describe(self.length, "The line’s true length")
        describe(self.unit, "Its unit")
        for part in (TextLabel("Length"), self.length, self.unit, TextLabel("  For"), self.scope):
            self.bottom.addWidget(part)
        self.bottom.addWidget(self.outcome, 1)
        self.ok.setText("Set Scale")
        tab_as_laid_out(self)
        for changed in (view.measured, self.length.valueChanged, self.unit.currentIndexChanged):
            changed.connect(self._refresh)
        view.dropped.connect(self._ask_length)
        self._refresh()

    def _ask_length(self) -> None:
        self.length.setFocus()
        self.length.selectAll()

    def _refresh(self) -> None:
        pixels, self.ppi = self.view.pixels, None
        inches = self.length.value() * MM_PER_UNIT[self.unit.currentText()] / MM_PER_INCH
        ppi = round(pixels / inches, 1)
        words = f"{pixels:.0f} px gives {ppi:g} ppi."
        try:
            self.ppi = checked_ppi(ppi)
            self.outcome.say(words, "accent")
        except ValueError as error:
            self.outcome.say(f"{words} {error}" if pixels else "No line yet.", "warning")
        self.ok.setEnabled(self.ppi is not None)


class RulerView(DragView):
    """The image with the line that is dragged along its ruler."""

    measured = Signal()

    def __init__(self, image: Print) -> None:
        self.ends: tuple[Point, Point] | None = None
        super().__init__(image)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)

    @property
    def pixels(self) -> float:
        return math.dist(*((end.x, end.y) for end in self.ends)) if self.ends else 0.0

    def begin_drag(self, at: QPointF) -> DragHandler:
        fixed = self.image_point(at)
        for end, other in (self.ends, self.ends[::-1]) if self.ends else ():
            if QLineF(at, self.screen_point(end)).length() <= PICK_RADIUS:
                fixed = other

        def move_end(point: Point) -> None:
            self.ends = fixed, point
            self.measured.emit()

        return move_end

    def draw(self, painter: QPainter) -> None:
        if self.ends:
            start, end = map(self.screen_point, self.ends)
            path, across = glyphs.polyline(start, end), QLineF(start, end).angle() + 90
            for at in (start, end):
                path.addPath(glyphs.polyline(*(glyphs.towards(at, across, r) for r in (-10, 10))))
            glyphs.stroke(painter, path, SELECTED_COLOUR, 2.2)


class ScopeBox(QComboBox):
    """A choice of the prints that a change is for."""

    def __init__(self, scopes: Scopes, words: str = "Which prints get this scale") -> None:
        super().__init__()
        self._scopes = scopes
        self.addItems(list(scopes))
        describe(self, words)

    @property
    def prints(self) -> list[int]:
        return self._scopes[self.currentText()]
