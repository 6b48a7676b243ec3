"""REWRITE THIS DOCSTRING.

A large dialog round a view of the whole image, with its own menus.
"""

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QMenuBar, QVBoxLayout, QWidget

from fingerclass_gui.ui.canvas.view import DragView, zoom_commands
from fingerclass_gui.ui.widgets import Menus, TextLabel, ok_or_cancel

SELECTED_COLOUR, UNSELECTED_COLOUR = QColor("#ffe14d"), QColor("#28b0ff")


class WholeImageDialog(QDialog):
    """Subclasses fill `top` and `bottom`, the rows above and below the view."""

    def __init__(self, parent: QWidget, title: str, view: DragView, hint: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.resize(parent.window().size() * 0.94)
        self.buttons = ok_or_cancel(self)
        self.ok = self.buttons.button(QDialogButtonBox.StandardButton.Ok)
        self.top, self.bottom, foot = QHBoxLayout(), QHBoxLayout(), QHBoxLayout()
        foot.addLayout(self.bottom, 1)
        foot.addWidget(self.buttons)
        words = TextLabel(hint, "muted")
        words.setWordWrap(True)
        self._bar = QMenuBar(nativeMenuBar=False)
        layout = QVBoxLayout(self)
        layout.setMenuBar(self._bar)
        layout.addLayout(self.top)
        layout.addWidget(view, 1)
        layout.addWidget(words)
        layout.addLayout(foot)
        self._zooms = zoom_commands(self, view.zoom_by, view.fit)
        view.setFocus()

    def set_menus(self, menus: Menus) -> None:
        for title, groups in {**menus, "&View": [self._zooms]}.items():
            menu = self._bar.addMenu(title)
            menu.setToolTipsVisible(True)
            for group in groups:
                menu.addActions(group)
                menu.addSeparator()
