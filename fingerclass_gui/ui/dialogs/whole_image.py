"""The frame of the dialogs that show the whole image from which a print was cut."""

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QMenuBar, QWidget

from fingerclass_gui.ui.canvas.view import DragView, zoom_commands
from fingerclass_gui.ui.layouts import hbox, vbox
from fingerclass_gui.ui.widgets import Menus, OkCancelButtons, TextLabel

SELECTED_COLOUR, UNSELECTED_COLOUR = QColor("#ffe14d"), QColor("#28b0ff")


class WholeImageDialog(QDialog):
    """A large dialog with its own menus. Subclasses fill the rows `top` and `bottom`."""

    def __init__(self, parent: QWidget, title: str, view: DragView, hint: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.resize(parent.window().size() * 0.94)
        buttons = OkCancelButtons(self)
        self.ok, self.top, self.bottom = buttons.ok, hbox(), hbox()
        foot = hbox((self.bottom, 1), buttons)
        layout = vbox(self.top, (view, 1), TextLabel(hint, "muted", wrap=True), foot)
        self._bar = QMenuBar(self, nativeMenuBar=False)
        self.setLayout(layout)
        layout.setMenuBar(self._bar)
        self._zooms = zoom_commands(self, view.zoom_by, view.fit)
        view.setFocus()

    def set_menus(self, menus: Menus) -> None:
        """Add these menus, and then the View menu."""
        for title, groups in {**menus, "&View": [self._zooms]}.items():
            menu = self._bar.addMenu(title)
            menu.setToolTipsVisible(True)
            for group in groups:
                menu.addActions(group)
                menu.addSeparator()
