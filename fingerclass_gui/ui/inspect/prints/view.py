"""The widget of the print list."""

from PySide6.QtCore import QEvent, QModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from fingerclass_gui.ui.inspect.prints.model import PrintModel
from fingerclass_gui.ui.inspect.prints.row import SIDE, RowDelegate

_ENDS = QTableView.CursorAction.MoveHome, QTableView.CursorAction.MoveEnd


class PrintView(QTableView):
    """A table of one column, since a QListView asks its model about every row to lay itself out."""

    def __init__(self, model: PrintModel) -> None:
        super().__init__()
        self.setModel(model)
        self.setItemDelegate(RowDelegate(model))
        self.setAccessibleName("Prints")
        self.setFrameShape(QTableView.Shape.NoFrame)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().hide()
        self.verticalHeader().hide()
        self._fit_rows()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit_rows()

    def moveCursor(
        self, action: QTableView.CursorAction, modifiers: Qt.KeyboardModifier
    ) -> QModelIndex:
        if action in _ENDS:  # which in a table keep to the row, unless Ctrl is held
            modifiers |= Qt.KeyboardModifier.ControlModifier
        return super().moveCursor(action, modifiers)

    def keyboardSearch(self, search: str) -> None:
        """Typing would read every row in turn. The filter is for that."""

    def _fit_rows(self) -> None:
        self.verticalHeader().setDefaultSectionSize(max(SIDE, 3 * self.fontMetrics().height()) + 10)
