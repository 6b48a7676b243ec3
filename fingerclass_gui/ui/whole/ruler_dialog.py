"""Finding the scale from a ruler in the picture."""

import math

from PySide6.QtCore import QLineF, QPointF, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QWidget

from fingerclass_gui.domain.points import Point
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.scale import MM_PER_INCH, checked_ppi
from fingerclass_gui.ui.canvas import glyphs
from fingerclass_gui.ui.canvas.gestures import REACH
from fingerclass_gui.ui.inspect.scale_dialog import Scope, Scopes
from fingerclass_gui.ui.whole.box_view import SELECTED
from fingerclass_gui.ui.whole.sheet import Sheet
from fingerclass_gui.ui.whole.view import Drag, WholeView
from fingerclass_gui.ui.widgets import Text, tab_as_laid_out

HINT = (
    "Drag along the ruler between two marks far apart, then type the length. Drag an end to "
    "correct it. The wheel zooms, and the right button pans."
)
UNITS = {"mm": 1.0, "cm": 10.0, "inches": MM_PER_INCH}


class RulerView(WholeView):
    measured = Signal()

    def __init__(self, image: Print) -> None:
        self.ends: tuple[Point, Point] | None = None
        super().__init__(image)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)

    @property
    def pixels(self) -> float:
        return math.dist(*((end.x, end.y) for end in self.ends)) if self.ends else 0.0

    def begin(self, at: QPointF) -> Drag:
        fixed = self.image_point(at)
        for end, other in (self.ends, self.ends[::-1]) if self.ends else ():
            if QLineF(at, self.screen_point(end)).length() <= REACH:
                fixed = other

        def reach(point: Point) -> None:
            self.ends = fixed, point
            self.measured.emit()

        return reach

    def draw(self, painter: QPainter) -> None:
        if self.ends:
            start, end = map(self.screen_point, self.ends)
            path, across = glyphs.polyline(start, end), QLineF(start, end).angle() + 90
            for at in (start, end):
                path.addPath(glyphs.polyline(*(glyphs.towards(at, across, r) for r in (-10, 10))))
            glyphs.stroke(painter, path, SELECTED, 2.2)


class RulerDialog(Sheet):
    """`ppi` is the scale found, once there is a credible one."""

    def __init__(self, parent: QWidget, image: Print, scopes: Scopes) -> None:
        view = RulerView(image)
        super().__init__(parent, "Calibrate on a Ruler", view, HINT)
        self.set_menus({})
        self.view, self.scope, self.outcome = view, Scope(scopes), Text()
        self.ppi: float | None = None
        self.length = QDoubleSpinBox(decimals=2, minimum=0.01, maximum=1000, value=10)
        self.unit = QComboBox()
        self.unit.addItems(list(UNITS))
        for widget, name in ((self.length, "The line’s true length"), (self.unit, "Its unit")):
            widget.setToolTip(name)
            widget.setAccessibleName(name)
        for part in (Text("Length"), self.length, self.unit, Text("  For"), self.scope):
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
        inches = self.length.value() * UNITS[self.unit.currentText()] / MM_PER_INCH
        ppi = round(pixels / inches, 1)
        words = f"{pixels:.0f} px gives {ppi:g} ppi."
        try:
            self.ppi = checked_ppi(ppi)
            self.outcome.say(words, "accent")
        except ValueError as error:
            self.outcome.say(f"{words} {error}" if pixels else "No line yet.", "warning")
        self.ok.setEnabled(self.ppi is not None)
