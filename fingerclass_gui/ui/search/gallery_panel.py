"""The gallery's prints by subject and finger, with a filter."""

from collections.abc import Collection

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QVBoxLayout, QWidget

from fingerclass_gui.casework.searching import Enrolled
from fingerclass_gui.session.catalogue import Catalogue
from fingerclass_gui.ui.search.rows import Row, Rows
from fingerclass_gui.ui.widgets import Text

MASKED = Row("Hidden", "until you have labelled it")


class GalleryPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._catalogue: Catalogue | None = None
        self._hidden: Collection[str] = ()
        self.title, self.count = Text(bold=True), Text(tone="muted")
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.count.setWordWrap(True)
        self.filter = QLineEdit(placeholderText="Filter the gallery", clearButtonEnabled=True)
        self.filter.setObjectName("filter")
        self.filter.setAcceptDrops(False)
        self.filter.setToolTip("List only the prints whose subject, finger or file has these words")
        self.filter.setAccessibleName(self.filter.toolTip())
        self.filter.textChanged.connect(self._list)
        self.rows = Rows("Enrolled prints", self._row)
        top, layout = QVBoxLayout(), QVBoxLayout(self)
        top.setContentsMargins(10, 8, 10, 6)
        top.setSpacing(6)
        top.addWidget(self.title)
        top.addWidget(self.filter)
        self.count.setContentsMargins(10, 6, 6, 8)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(top)
        layout.addWidget(self.rows, 1)
        layout.addWidget(self.count)

    def show_catalogue(self, catalogue: Catalogue | None, name: str) -> None:
        self._catalogue = catalogue
        self.title.setText(name)
        self._list()

    @property
    def selected(self) -> list[Enrolled]:
        """Those of the selected prints that are not masked."""
        return [kept for kept in self.rows.selected if kept.sha256 not in self._hidden]

    def mask_originals(self, hidden: Collection[str]) -> None:
        self._hidden = hidden
        self._list()

    def _row(self, kept: Enrolled) -> Row:
        detail = " · ".join(filter(None, [*finger_words(kept), kept.original]))
        return MASKED if kept.sha256 in self._hidden else Row(kept.finger.subject, detail)

    def _list(self) -> None:
        catalogue = self._catalogue
        self.rows.list_(catalogue.having(self.filter.text(), self._hidden) if catalogue else ())
        listed, every = len(self.rows.items), len(catalogue.prints) if catalogue else 0
        subjects = catalogue.subjects if catalogue else 0
        whole = f"{counted(every, 'print')}, {counted(subjects, 'subject')}"
        self.count.setText(f"{listed:,} of {counted(every, 'print')}" if listed < every else whole)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def finger_words(kept: Enrolled) -> list[str]:
    """Which of the subject's fingers it is, unless that would only repeat the subject."""
    finger = kept.finger
    words = finger.words.removesuffix(" finger") if finger.position else finger.words
    return [words] * (finger.name != finger.subject)
