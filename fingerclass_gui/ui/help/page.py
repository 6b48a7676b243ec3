"""Text to read and to copy."""

from collections.abc import Callable

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QPlainTextEdit, QPushButton


def page(name: str, text: str = "") -> QPlainTextEdit:
    result = QPlainTextEdit(text, readOnly=True, tabChangesFocus=True)
    result.setAccessibleName(name)
    result.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    return result


def buttons(text: Callable[[], str], close: Callable[[], object]) -> QDialogButtonBox:
    """Copy, which puts the text on the clipboard, and Close."""
    box = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    box.button(QDialogButtonBox.StandardButton.Close).setDefault(True)
    box.rejected.connect(close)
    copy = QPushButton("C&opy", autoDefault=False)
    copy.setToolTip("Copy all of this text")
    copy.clicked.connect(lambda: QApplication.clipboard().setText(text()))
    box.addButton(copy, QDialogButtonBox.ButtonRole.ActionRole)
    return box
