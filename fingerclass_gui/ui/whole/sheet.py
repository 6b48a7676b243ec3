"""A large dialog round a view of the whole image, with its own menus."""

from functools import partial

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QMenuBar, QVBoxLayout, QWidget

from fingerclass_gui.ui.whole.view import WholeView
from fingerclass_gui.ui.widgets import Menus, Text, action


class Sheet(QDialog):
    """Subclasses fill `top` and `bottom`, the rows above and below the view."""

    def __init__(self, parent: QWidget, title: str, view: WholeView, hint: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.resize(parent.window().size() * 0.94)
        kind = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(kind.Ok | kind.Cancel)
        self.ok = self.buttons.button(kind.Ok)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.top, self.bottom, foot = QHBoxLayout(), QHBoxLayout(), QHBoxLayout()
        foot.addLayout(self.bottom, 1)
        foot.addWidget(self.buttons)
        words = Text(hint, "muted")
        words.setWordWrap(True)
        self._bar = QMenuBar(nativeMenuBar=False)
        layout = QVBoxLayout(self)
        layout.setMenuBar(self._bar)
        layout.addLayout(self.top)
        layout.addWidget(view, 1)
        layout.addWidget(words)
        layout.addLayout(foot)
        make = partial(action, self)
        self._zooms = [
            make("Zoom In", "+; =", "Zoom in", partial(view.zoom_by, 1.25)),
            make("Zoom Out", "-", "Zoom out", partial(view.zoom_by, 0.8)),
            make("Fit", "F", "Fit the image in view", view.fit),
        ]
        view.setFocus()

    def set_menus(self, menus: Menus) -> None:
        for title, groups in {**menus, "&View": [self._zooms]}.items():
            menu = self._bar.addMenu(title)
            menu.setToolTipsVisible(True)
            for group in groups:
                menu.addActions(group)
                menu.addSeparator()
