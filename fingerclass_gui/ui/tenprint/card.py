"""The boxes of a card: the right hand, the left hand, and the slaps beneath."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from fingerclass_gui.domain.positions import TEN_FINGERS
from fingerclass_gui.domain.tenprint import Tenprint
from fingerclass_gui.engine.pages import PLAIN_ROW
from fingerclass_gui.ui.tenprint.tile import Tile
from fingerclass_gui.ui.widgets import Text

_SLAPS = ("LEFT FOUR FINGERS", 4), ("LEFT, RIGHT THUMB", 2), ("RIGHT FOUR FINGERS", 4)
GAP = 6


class CardView(QWidget):
    selected = Signal()
    opened = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.rolled = {number: Tile(number, plain=False) for number in TEN_FINGERS}
        self.slaps = {number: Tile(number, plain=True) for number in PLAIN_ROW}
        self.tiles = [*self.rolled.values(), *self.slaps.values()]
        right, left, titles, slaps = rows = [QHBoxLayout() for _ in range(4)]
        for row, tiles in (
            (right, self.tiles[:5]),
            (left, self.tiles[5:10]),
            (slaps, self.tiles[10:]),
        ):
            for tile in tiles:
                row.addWidget(tile, 1)
                tile.toggled.connect(self.selected)
                tile.opened.connect(self.opened)
        for words, fingers in _SLAPS:
            titles.addWidget(Text(words, "muted", 0.85, bold=True), fingers)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 10, 10, 10)
        layout.setSpacing(GAP)
        for row, share in zip(rows, (10, 10, 0, 7), strict=True):
            row.setSpacing(GAP)
            layout.addLayout(row, share)
        self.tiles[0].setChecked(True)

    @property
    def current(self) -> Tile:
        return next((tile for tile in self.tiles if tile.isChecked()), self.tiles[0])

    def show_card(self, card: Tenprint) -> None:
        flagged = {number for remark in card.warnings for number in remark.fingers}
        for tile in self.tiles:
            finger, code = card.fingers[tile.number - 1], card.codes[tile.number - 1]
            tile.show_finger(finger, code, flagged=tile.number in flagged)

    def show_pictures(self, pictures: Mapping[int, QImage]) -> None:
        """They are by print."""
        for tile in self.tiles:
            picture = pictures.get(tile.impression.print_id) if tile.impression else None
            if picture is not tile.picture:
                tile.picture = picture
                tile.update()
