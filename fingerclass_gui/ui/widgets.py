"""REWRITE THIS DOCSTRING.

Small parts that every panel uses. Text in them is always plain, never markup.

A check box that stands for a checkable command.

One line of text that ends in an ellipsis where it does not fit.

Text to read and to copy.
"""

import html
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from itertools import pairwise

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import (
    QAction,
    QFontDatabase,
    QIcon,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QStatusTipEvent,
)
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QLabel,
    QLayout,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from fingerclass_gui.domain.errors import CaseError, TrainingError, UnreadableError
from fingerclass_gui.ui import theme

MAX_MESSAGE_LINES = 14  # lines; the whole of a longer one is behind a button
Menus = dict[str, list[list[QAction]]]  # by title, the groups between separators
ModelIndex = QModelIndex | QPersistentModelIndex


class TextLabel(QLabel):
    """A label in one of the theme's tones: muted, accent, good, warning or bad."""

    def __init__(
        self, text: str = "", tone: str = "", scale: float = 1.0, *, bold: bool = False
    ) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setFont(theme.font(scale, bold=bold))
        self.setText(text)
        self.setProperty("tone", tone)

    def say(self, text: str, tone: str | None = None) -> None:
        """Show a text, or hide if it is empty."""
        self.setText(text)
        self.setVisible(bool(text))
        if tone is not None and tone != self.property("tone"):
            self.setProperty("tone", tone)
            self.style().polish(self)


def action(
    owner: QWidget,
    text: str,
    keys: str,
    tip: str,
    slot: Callable[[], object] | None = None,
    *,
    icon: QIcon | None = None,
    checked: bool | None = None,
) -> QAction:
    """A command with its shortcuts (several are joined by "; ") and its tooltip."""
    command = QAction(text, owner)
    command.setShortcuts(QKeySequence.listFromString(keys))
    shortcut = command.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    command.setToolTip(f"{tip} ({shortcut})")
    command.setStatusTip(tip)
    if icon:
        command.setIcon(icon)
    if checked is not None:
        command.setCheckable(True)
        command.setChecked(checked)
    if slot:
        command.triggered.connect(guarded(owner, slot))
    return command


@contextmanager
def reporting_errors(owner: QWidget) -> Iterator[None]:
    """Tell the user of a case or a file that fails. A cancelled job needs no word."""
    try:
        yield
    except (CaseError, TrainingError, UnreadableError) as error:
        show_message(owner, "FingerClass", str(error))
    except CancelledError:
        pass


def guarded(owner: QWidget, slot: Callable[[], object]) -> Callable[[], None]:
    """`slot` with its failures reported."""

    def run() -> None:
        with reporting_errors(owner):
            slot()

    return run


def tool_button(command: QAction) -> QToolButton:
    result = QToolButton()
    result.setDefaultAction(command)
    result.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return result


def push_button(command: QAction) -> QPushButton:
    result = QPushButton(command.text().removesuffix("…"))
    result.setToolTip(plain_tip(command.statusTip() or command.text()))
    result.setMinimumSize(result.sizeHint().width() + 14, 30)
    result.setEnabled(command.isEnabled())
    result.clicked.connect(command.trigger)
    command.enabledChanged.connect(result.setEnabled)
    return result


def tab_as_laid_out(owner: QWidget) -> None:
    """Make Tab follow the layout, where controls were not added in the order that they show."""
    for before, after in pairwise(_tab_stops(owner.layout())):
        QWidget.setTabOrder(before, after)


def _tab_stops(layout: QLayout | None) -> Iterator[QWidget]:
    for item in filter(None, map(layout.itemAt, range(layout.count()))) if layout else ():
        widget = item.widget()
        if widget and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield widget
        else:
            yield from _tab_stops(widget.layout() if widget else item.layout())


def toolbar_spacer() -> QWidget:
    """A gap in a toolbar that takes up the free room."""
    gap = QWidget()
    gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    return gap


def plain_tip(text: str) -> str:
    """A tooltip that shows `text` as it is. Qt would otherwise guess whether it is markup."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def ok_or_cancel(dialog: QDialog) -> QDialogButtonBox:
    """The two buttons that close a dialog, to be placed in it."""
    kind = QDialogButtonBox.StandardButton
    buttons = QDialogButtonBox(kind.Ok | kind.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons


def accepted(dialog: QDialog) -> bool:
    """Show a dialog until it is closed. It can be read until events are next handled."""
    answer = dialog.exec()
    dialog.deleteLater()
    return bool(answer)


def show_message(parent: QWidget, title: str, text: str) -> None:
    """Show a message, and wait until it is dismissed."""
    _message_box(parent, title, text, QMessageBox.StandardButton.Ok)


def show_status(widget: QWidget, text: str) -> None:
    """Show a remark in the status bar of the widget's window."""
    QApplication.sendEvent(widget, QStatusTipEvent(text))


def confirm(parent: QWidget, title: str, text: str) -> bool:
    """Ask before something that cannot be taken back. The safe answer is the default."""
    yes, cancel = QMessageBox.StandardButton.Yes, QMessageBox.StandardButton.Cancel
    return _message_box(parent, title, text, yes | cancel, cancel) == yes


def answered_no(parent: QWidget, title: str, text: str) -> bool:
    """Ask a question whose safe answer is yes, and return whether it got a plain no."""
    yes, no = QMessageBox.StandardButton.Yes, QMessageBox.StandardButton.No
    return _message_box(parent, title, text, yes | no, yes) == no


def _message_box(
    parent: QWidget,
    title: str,
    text: str,
    buttons: QMessageBox.StandardButton,
    default: QMessageBox.StandardButton = QMessageBox.StandardButton.Ok,
) -> int:
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    if (lines := text.splitlines())[MAX_MESSAGE_LINES:]:
        box.setText("\n".join([*lines[:MAX_MESSAGE_LINES], "…"]))
        box.setDetailedText(text)
    box.setDefaultButton(default)
    box.setEscapeButton(default)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box.exec()


def check_box(command: QAction) -> QCheckBox:
    box = QCheckBox(command.text().capitalize())
    box.setToolTip(command.toolTip())
    box.setChecked(command.isChecked())
    box.clicked.connect(command.trigger)
    command.toggled.connect(box.setChecked)
    return box


class ElidedLabel(TextLabel):
    """Its tooltip has the whole text."""

    def write(self, words: str) -> None:
        self.setText(words)
        self.setToolTip(plain_tip(words))

    @property
    def shown(self) -> str:
        room = self.contentsRect().width()
        return self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideMiddle, room)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            flags = self.alignment() | Qt.TextFlag.TextSingleLine
            painter.drawText(self.contentsRect(), flags, self.shown)


def text_page(name: str, text: str = "") -> QPlainTextEdit:
    result = QPlainTextEdit(text, readOnly=True, tabChangesFocus=True)
    result.setAccessibleName(name)
    result.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    return result


def copy_or_close(text: Callable[[], str], close: Callable[[], object]) -> QDialogButtonBox:
    """Copy, which puts the text on the clipboard, and Close."""
    box = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    box.button(QDialogButtonBox.StandardButton.Close).setDefault(True)
    box.rejected.connect(close)
    copy = QPushButton("C&opy", autoDefault=False)
    copy.setToolTip("Copy all of this text")
    copy.clicked.connect(lambda: QApplication.clipboard().setText(text()))
    box.addButton(copy, QDialogButtonBox.ButtonRole.ActionRole)
    return box
