"""The guide to the classes, with a synthetic picture of each."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QPixmap, QShortcut
from PySide6.QtWidgets import QDialog, QGridLayout, QLabel, QWidget

from fingerclass_gui.api import SAMPLES, Level, Secondary, analyse, read_prints
from fingerclass_gui.domain.labels import at_level, in_words
from fingerclass_gui.ui.canvas import glyphs
from fingerclass_gui.ui.label.keys import listed
from fingerclass_gui.ui.widgets import Text

SIDE = 176
COLUMNS = 5
SIGNS = {
    Secondary.A_1: "Ridges cross from side to side with a gentle rise.",
    Secondary.A_2: "A sharp rise, with its delta a little to one side.",
    Secondary.A_3: "A sharp rise, with its delta straight below.",
    Secondary.CT_1: "Ridges circle, or two loops interlock. Both deltas show.",
    Secondary.CT_2: "A whorl with one delta off the print.",
    Secondary.CT_3: "A whorl with both deltas off the print.",
    Secondary.LL_1: "Ridges enter and leave on the left. The delta is on the right.",
    Secondary.LL_2: "Opens to the left. The delta is off the print.",
    Secondary.RL_1: "Ridges enter and leave on the right. The delta is on the left.",
    Secondary.RL_2: "Opens to the right. The delta is off the print.",
}


class Guide(QDialog):
    def __init__(self, parent: QWidget, level: Level) -> None:
        super().__init__(parent)
        self.setWindowTitle("Guide to the Classes")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for key in ("G", "F1"):
            QShortcut(key, self, self.close)
        keys = {class_: key for key, class_ in listed(level).items()}
        grid = QGridLayout(self)
        grid.setHorizontalSpacing(16)
        for number, (secondary, sign) in enumerate(SIGNS.items()):
            class_ = at_level(secondary, level)
            assert class_
            name = (
                f"{secondary} {secondary.pattern.words}"
                if level is Level.SECONDARY
                else in_words(class_)
            )
            picture, words = QLabel(), Text(sign, "muted", 0.95)
            picture.setPixmap(_picture(secondary, self.devicePixelRatio()))
            words.setWordWrap(True)
            words.setFixedWidth(SIDE + 24)
            row, column = divmod(number, COLUMNS)
            for line, part in enumerate(
                (picture, Text(f"[{keys[class_]}]  {name}", bold=True), words)
            ):
                grid.addWidget(part, 3 * row + line, column, Qt.AlignmentFlag.AlignTop)
        legend = (
            "These prints are synthetic. A ring is a core, and a triangle a delta. G closes this."
        )
        grid.addWidget(Text(legend, "muted"), grid.rowCount(), 0, 1, COLUMNS)


def _picture(secondary: Secondary, density: float) -> QPixmap:
    (print_,) = read_prints(next(SAMPLES.glob(f"*-{secondary}-*.png")))
    size = print_.width, print_.height, print_.width
    image = QImage(print_.pixels.tobytes(), *size, QImage.Format.Format_Grayscale8)
    smooth = Qt.TransformationMode.SmoothTransformation
    picture = QPixmap.fromImage(image.scaledToWidth(round(SIDE * density), smooth))
    picture.setDevicePixelRatio(density)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for mark in analyse(print_).marks:
            symbol = glyphs.mark(mark.kind, QPointF(mark.x, mark.y) * SIDE / print_.width)
            glyphs.stroke(painter, symbol, glyphs.OVERLAY_OF[mark.kind].colour, 1.6)
    return picture
