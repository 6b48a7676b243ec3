"""Every method's answer side by side. Choosing one shows its verdict and its trace."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from fingerclass_gui.domain.settings import AnyMethod, Method, methods_of
from fingerclass_gui.session.inspection import Inspection
from fingerclass_gui.ui.widgets import Text, action, guarded, plain_tip

COLUMNS = 4
SETTLE_MS = 80  # the other methods wait for a drag to rest


class _Tile(QPushButton):
    def __init__(self, command: QAction) -> None:
        super().__init__()
        self.setObjectName("tile")
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.method, self.answer = Text(tone="muted", scale=0.85), Text(scale=0.9, bold=True)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(5, 2, 0, 2)
        layout.setSpacing(0)
        layout.addWidget(self.method)
        layout.addWidget(self.answer)
        self.setFixedHeight(2 * self.fontMetrics().height() + 3)
        self.clicked.connect(command.trigger)


class MethodStrip(QWidget):
    """`viewed` carries the choice from print to print. It is None for the case's own method."""

    def __init__(self) -> None:
        super().__init__()
        self.viewed: AnyMethod | None = None
        self._inspection: Inspection | None = None
        self._methods: tuple[AnyMethod, ...] = ()
        self.commands: list[QAction] = []
        self.tiles: list[_Tile] = []
        group, grid = QActionGroup(self), QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(3)
        grid.addWidget(Text("METHODS", "muted", 0.85, bold=True), 0, 0, 1, COLUMNS)
        names = [
            *((method.value, method.words) for method in Method),
            ("Model file", "the case’s model"),
        ]
        for number, (name, words) in enumerate(names):
            tip, view = f"Show the verdict of {words}", partial(self._view, number)
            self.commands.append(
                group.addAction(action(self, name, f"Alt+{number + 1}", tip, view, checked=False))
            )
            self.tiles.append(_Tile(self.commands[-1]))
            grid.addWidget(self.tiles[-1], *divmod(COLUMNS + number, COLUMNS))
        self._later = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._later.timeout.connect(guarded(self, self.fill))
        self.inspect(None)

    def inspect(self, inspection: Inspection | None) -> None:
        """Take up a print. The answers stay blank until `fill`."""
        self._later.stop()
        self._inspection = inspection
        self._methods = methods_of(inspection.settings) if inspection else ()
        self.setVisible(inspection is not None)
        for number, (command, tile) in enumerate(zip(self.commands, self.tiles, strict=True)):
            command.setVisible(number < len(self._methods))
            tile.setVisible(number < len(self._methods))
            tile.method.setText(str(self._methods[number]) if command.isVisible() else "")
            tile.answer.setText("")
        if inspection:
            inspection.listeners.append(self._later.start)
            self._mark(inspection)

    def fill(self) -> None:
        if inspection := self._inspection:
            for method, tile in zip(self._methods, self.tiles, strict=False):
                verdict = inspection.by(method)
                differs = verdict.pattern is not inspection.verdict.pattern
                words = verdict.pattern.words if verdict.pattern else "No class"
                tile.answer.say("≠ " * differs + words, "warning" if differs else "")
                tile.setToolTip(plain_tip(f"{method}: {method.words}\n{verdict.words}"))
                tile.setAccessibleName(f"{method}: {verdict.words}")

    def _view(self, number: int) -> None:
        if inspection := self._inspection:
            inspection.view(method := self._methods[number])
            self.viewed = None if method == inspection.settings.method else method
            self._mark(inspection)
            self.fill()

    def _mark(self, inspection: Inspection) -> None:
        chosen = self._methods.index(inspection.viewed)
        self.commands[chosen].setChecked(True)
        for number, tile in enumerate(self.tiles):
            tile.setChecked(number == chosen)
