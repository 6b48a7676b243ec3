"""The guide to the classes, with a synthetic picture of each."""

from pathlib import Path

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QPixmap, QShortcut
from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from fingerclass_gui.batch.job import read_prints
from fingerclass_gui.domain.classes import Pattern, Secondary
from fingerclass_gui.domain.fbi import Subclass
from fingerclass_gui.domain.labels import Class, Level, at_level, in_words
from fingerclass_gui.engine.analysis import analyse
from fingerclass_gui.formats.bundled import SAMPLES
from fingerclass_gui.ui.canvas import glyphs
from fingerclass_gui.ui.label.canvas import draw_rule, ruled_ends
from fingerclass_gui.ui.label.definitions import FBI_RULES, FBI_SIGNS, SIGNS
from fingerclass_gui.ui.label.keys import listed
from fingerclass_gui.ui.widgets import Text

SIDE = 176
LEGEND = "These prints are synthetic. A ring is a core, and a triangle a delta."
_RULED = Pattern.LEFT_LOOP, Pattern.RIGHT_LOOP, Subclass.PLAIN_WHORL, Subclass.CENTRAL_POCKET


class Guide(QDialog):
    def __init__(self, parent: QWidget, level: Level) -> None:
        super().__init__(parent)
        self.setWindowTitle("Guide to the Classes")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for key in ("G", "F1"):
            QShortcut(key, self, self.close)
        keys = {class_: key for key, class_ in listed(level).items()}
        signs: list[tuple[Class, str]] = [*(FBI_SIGNS if level.details else SIGNS).items()]
        layout, grid, columns = QHBoxLayout(self), QGridLayout(), len(signs) // 2
        layout.addLayout(grid)
        grid.setHorizontalSpacing(16)
        for number, (shown, sign) in enumerate(signs):
            class_ = shown if level.details else at_level(shown, level)
            assert class_
            picture, words = QLabel(), _wrapped(sign, SIDE + 24)
            ruled = class_ in _RULED and bool(level.details)
            picture.setPixmap(_picture(_file(shown), self.devicePixelRatio(), ruled=ruled))
            title = Text(f"[{keys[class_]}]  {_name(class_)}", bold=True)
            row, column = divmod(number, columns)
            for line, part in enumerate((picture, title, words)):
                grid.addWidget(part, 3 * row + line, column, Qt.AlignmentFlag.AlignTop)
        last, close = grid.rowCount(), QPushButton("Close")
        close.clicked.connect(self.close)
        close.setToolTip("Back to the print (G)")
        grid.addWidget(Text(LEGEND, "muted"), last, 0, 1, columns - 1)
        grid.addWidget(close, last, columns - 1, Qt.AlignmentFlag.AlignRight)
        if level.details:
            layout.addSpacing(12)
            layout.addLayout(rules := QVBoxLayout())
            for heading, rule in FBI_RULES.items():
                rules.addWidget(Text(heading, bold=True))
                rules.addWidget(_wrapped(rule, round(1.6 * SIDE)))
                rules.addSpacing(14)
            rules.addStretch()


def _name(class_: Class) -> str:
    if isinstance(class_, Secondary):
        return f"{class_} {class_.pattern.words}"
    return class_.words if isinstance(class_, Subclass) else in_words(class_)


def _wrapped(words: str, width: int) -> Text:
    text = Text(words, "muted", 0.95)
    text.setWordWrap(True)
    text.setFixedWidth(width)
    return text


def _file(class_: Class) -> Path:
    if isinstance(class_, Subclass):
        return SAMPLES.with_name("guide") / f"synthetic-{class_}.png"
    secondary = next(one for one in Secondary if class_ in (one, one.pattern))
    return next(SAMPLES.glob(f"*-{secondary}-*.png"))


def _picture(file: Path, density: float, *, ruled: bool) -> QPixmap:
    (print_,) = read_prints(file)
    size = print_.width, print_.height, print_.width
    image = QImage(print_.pixels.tobytes(), *size, QImage.Format.Format_Grayscale8)
    smooth = Qt.TransformationMode.SmoothTransformation
    picture = QPixmap.fromImage(image.scaledToWidth(round(SIDE * density), smooth))
    picture.setDevicePixelRatio(density)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        marks, scale = analyse(print_).marks, SIDE / print_.width
        if ruled and (ends := ruled_ends(marks)):
            draw_rule(painter, *(QPointF(mark.x, mark.y) * scale for mark in ends))
        for mark in marks:
            symbol = glyphs.mark(mark.kind, QPointF(mark.x, mark.y) * scale)
            glyphs.stroke(painter, symbol, glyphs.OVERLAY_OF[mark.kind].colour, 1.6)
    return picture
