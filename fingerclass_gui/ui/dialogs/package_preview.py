"""The dialog in which a sender sees each picture of a blind package, and chooses those that go."""

from collections.abc import Container
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QDialog, QLabel, QListView, QWidget

from fingerclass_gui.case.labelling.packages import PackageDraft, PackageItem
from fingerclass_gui.ui.layouts import hbox, stretch, vbox
from fingerclass_gui.ui.widgets import ModelIndex, OkCancelButtons, TextLabel, confirm

THUMBNAIL = QSize(132, 132)
TILE = QSize(156, 184)
LARGE = QSize(470, 470)
THUMBNAILS_KEPT = 300  # several screenfuls
HELP = (
    "These are the very pictures that will leave, in shuffled order and without their names. "
    "Untick any that shows something private."
)
HIDES_RIDGES = "Ridge detail may lie under the cross-hatching. The examiners will be told."
SEND_ANYWAY = "{why}\n\nSend it all the same, as it is shown here?"
_ROLE = Qt.ItemDataRole


class PackagePreview(QDialog):
    """Leaves in `chosen` the ids of the prints to send. No name of a `hidden` print shows."""

    def __init__(self, parent: QWidget, draft: PackageDraft, hidden: Container[int]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export Blind Package")
        self._pictures = _PictureModel(self, draft, hidden)
        self.chosen = self._pictures.chosen
        self.view = QListView()
        self.view.setAccessibleName("Pictures")
        self.view.setViewMode(QListView.ViewMode.IconMode)
        self.view.setMovement(QListView.Movement.Static)
        self.view.setResizeMode(QListView.ResizeMode.Adjust)
        self.view.setUniformItemSizes(True)
        self.view.setIconSize(THUMBNAIL)
        self.view.setGridSize(TILE)
        self.view.setModel(self._pictures)
        self._summary = TextLabel(scale=1.15, bold=True)
        self._name, self._remark = TextLabel(wrap=True), TextLabel(wrap=True)
        self._large = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self._large.setFixedSize(LARGE)
        for text in (self._name, self._remark):
            text.setFixedWidth(LARGE.width())
        buttons = OkCancelButtons(self, "Export")
        self._export = buttons.ok
        middle = hbox((self.view, 1), vbox(self._large, self._name, self._remark, stretch()))
        self.setLayout(vbox(self._summary, TextLabel(HELP, "muted"), (middle, 1), buttons))
        self.resize(1180, 680)

        self._pictures.dataChanged.connect(self._count)
        self.view.selectionModel().currentChanged.connect(self.show_picture)
        self.view.setCurrentIndex(self._pictures.index(0))
        self._count()

    def show_picture(self, index: ModelIndex) -> None:
        item = self._pictures.items[index.row()]
        self._large.setPixmap(self._pictures.pixmap(item, LARGE))
        self._name.say(self._pictures.name(item))
        self._remark.say(item.held_back or (HIDES_RIDGES if item.hides_ridges else ""), "warning")

    def _count(self) -> None:
        held = len(self._pictures.items) - len(self.chosen)
        self._summary.say(f"To be sent: {len(self.chosen):,}. Held back: {held:,}.")
        self._export.setEnabled(bool(self.chosen))


class _PictureModel(QAbstractListModel):
    """A draft's items with a tick each, those held back first. Pictures are decoded on sight."""

    def __init__(self, dialog: PackagePreview, draft: PackageDraft, hidden: Container[int]) -> None:
        super().__init__(dialog)
        self._dialog, self._draft, self._hidden = dialog, draft, hidden
        self.items = sorted(draft.items.values(), key=lambda item: not item.held_back)
        self.chosen = draft.recognised
        self._thumbnail = lru_cache(THUMBNAILS_KEPT)(lambda one: QIcon(self.pixmap(one, THUMBNAIL)))

    def name(self, item: PackageItem) -> str:
        return f"Print {item.print_id}" if item.print_id in self._hidden else item.name

    def pixmap(self, item: PackageItem, size: QSize) -> QPixmap:
        pixmap = QPixmap()
        if item.ppi is None or not pixmap.loadFromData(self._draft.picture(item.print_id)):
            return pixmap
        smooth = Qt.TransformationMode.SmoothTransformation
        return pixmap.scaled(size, Qt.AspectRatioMode.KeepAspectRatio, smooth)

    def rowCount(self, parent: ModelIndex = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.items)

    def flags(self, index: ModelIndex) -> Qt.ItemFlag:
        if index.isValid() and self.items[index.row()].ppi is not None:
            return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable
        return super().flags(index)

    def data(self, index: ModelIndex, role: int = _ROLE.DisplayRole) -> Any:
        item = self.items[index.row()]
        sent = item.print_id in self.chosen
        match role:
            case _ROLE.DisplayRole:
                return f"Print {item.print_id}" if sent else f"Held back: {item.print_id}"
            case _ROLE.DecorationRole:
                return self._thumbnail(item)
            case _ROLE.CheckStateRole:
                return Qt.CheckState.Checked if sent else Qt.CheckState.Unchecked
            case _ROLE.SizeHintRole:
                return TILE
        return None

    def setData(self, index: ModelIndex, value: Any, role: int = _ROLE.EditRole) -> bool:
        item = self.items[index.row()]
        if role != _ROLE.CheckStateRole:
            return False
        if Qt.CheckState(value) is Qt.CheckState.Unchecked:
            self.chosen.discard(item.print_id)
        else:
            self._dialog.show_picture(index)
            question = SEND_ANYWAY.format(why=item.held_back)
            if item.held_back and not confirm(self._dialog, "Send This Picture", question):
                return False
            self.chosen.add(item.print_id)
        self.dataChanged.emit(index, index)
        return True
