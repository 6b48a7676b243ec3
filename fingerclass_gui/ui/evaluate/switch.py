"""A check box that stands for a checkable command."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox


def switch(command: QAction) -> QCheckBox:
    box = QCheckBox(command.text().capitalize())
    box.setToolTip(command.toolTip())
    box.setChecked(command.isChecked())
    box.clicked.connect(command.trigger)
    command.toggled.connect(box.setChecked)
    return box
