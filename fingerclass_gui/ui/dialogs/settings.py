"""The dialog for a case's method, Δx thresholds and resolution."""

from PySide6 import QtWidgets

from fingerclass_gui.domain.scale import MAX_PPI, MIN_PPI, STANDARD_PPI
from fingerclass_gui.domain.settings import AnyMethod, Settings, Thresholds, methods_of
from fingerclass_gui.engine.models.archive import SUFFIX
from fingerclass_gui.engine.models.files import model_file
from fingerclass_gui.ui.file_dialogs import FileDialogs
from fingerclass_gui.ui.layouts import form
from fingerclass_gui.ui.widgets import OkCancelButtons, TextLabel, guarded


class SettingsDialog(QtWidgets.QDialog):
    def __init__(self, parent: QtWidgets.QWidget, settings: Settings, files: FileDialogs) -> None:
        super().__init__(parent)
        self.setWindowTitle("Case Settings")
        self._files = files
        self._methods: tuple[AnyMethod, ...] = ()
        self.method, self.browse = (
            QtWidgets.QComboBox(),
            QtWidgets.QPushButton("Use a &Model File…", autoDefault=False),
        )
        self.browse.clicked.connect(guarded(self, self._choose_model))
        self.dx_lower, self.dx_upper = (
            QtWidgets.QDoubleSpinBox(suffix=" mm", decimals=3, maximum=50, singleStep=0.1)
            for _ in range(2)
        )
        self.override = QtWidgets.QCheckBox("Take every print to be at")
        self.ppi = QtWidgets.QDoubleSpinBox(
            suffix=" ppi", decimals=0, minimum=MIN_PPI, maximum=MAX_PPI
        )
        self.ppi.setAccessibleName("Resolution")
        self.ppi.setEnabled(False)
        self._problem = TextLabel(tone="bad")
        self.buttons = OkCancelButtons(self)
        restore = self.buttons.addButton(QtWidgets.QDialogButtonBox.StandardButton.RestoreDefaults)
        self.override.setToolTip("But a print whose own scale you set keeps it")
        layout = form(
            ("Method", self.method),
            ("", self.browse),
            ("A-3 (delta under the core) when Δx is below", self.dx_lower),
            ("Published rules: a loop when Δx is above", self.dx_upper),
            (self.override, self.ppi),
            TextLabel("These hold for every print of this case, and are kept in it.", "muted"),
            self._problem,
            self.buttons,
            spacing=10,
        )
        self.setLayout(layout)
        self._problem.say("")
        self.override.toggled.connect(self.ppi.setEnabled)
        restore.clicked.connect(lambda: self._show(Settings()))
        self._show(settings)

    def settings(self) -> Settings:
        """The settings as they are filled in. Raises ValueError if they do not fit together."""
        thresholds = Thresholds(self.dx_lower.value(), self.dx_upper.value())
        ppi = self.ppi.value() if self.override.isChecked() else None
        return Settings(self._methods[self.method.currentIndex()], thresholds, ppi)

    def accept(self) -> None:
        try:
            self.settings()
        except ValueError as error:
            self._problem.say(str(error))
        else:
            super().accept()

    def _choose_model(self) -> None:
        if path := self._files.existing("Use a Model File", f"Models (*{SUFFIX});;All files (*)"):
            self._list_methods(Settings(model_file(path)))

    def _list_methods(self, settings: Settings) -> None:
        self._methods = methods_of(settings)
        self.method.clear()
        self.method.addItems([f"{method}: {method.words}" for method in self._methods])
        self.method.setCurrentIndex(self._methods.index(settings.method))

    def _show(self, settings: Settings) -> None:
        self._list_methods(settings)
        self.dx_lower.setValue(settings.thresholds.dx_lower_mm)
        self.dx_upper.setValue(settings.thresholds.dx_upper_mm)
        self.override.setChecked(settings.ppi is not None)
        self.ppi.setValue(settings.ppi or STANDARD_PPI)
