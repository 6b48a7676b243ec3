"""Brightness, contrast and inversion. They change the view, never the analysis."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFormLayout, QFrame, QPushButton, QSlider, QWidget

from fingerclass_gui.session.stages import tone_curve
from fingerclass_gui.ui.canvas.view import Canvas
from fingerclass_gui.ui.widgets import Text


class Tones(QFrame):
    def __init__(self, canvas: Canvas, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self._canvas = canvas
        form = QFormLayout(self)
        self.brightness, self.contrast = (self._slider(form, n) for n in ("Brightness", "Contrast"))
        self.invert = QCheckBox("Invert")
        self.invert.toggled.connect(self._apply)
        reset = QPushButton("Reset")
        reset.clicked.connect(self.reset)
        form.addRow(self.invert, reset)
        form.addRow(Text("For viewing only: the verdict does not change.", "muted"))

    @property
    def words(self) -> str:
        """The adjustments in force, or nothing if there are none."""
        sliders = (self.brightness, self.contrast)
        parts = [f"{s.accessibleName().lower()} {s.value():+d}" for s in sliders if s.value()]
        return ", ".join(parts + ["view inverted"] * self.invert.isChecked())

    def reset(self) -> None:
        self.brightness.setValue(0)
        self.contrast.setValue(0)
        self.invert.setChecked(False)

    def _slider(self, form: QFormLayout, name: str) -> QSlider:
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(-100, 100)
        slider.setSingleStep(5)
        slider.setAccessibleName(name)
        slider.valueChanged.connect(self._apply)
        form.addRow(name, slider)
        return slider

    def _apply(self) -> None:
        brightness, contrast = self.brightness.value() / 100, self.contrast.value() / 100
        self._canvas.set_tones(tone_curve(brightness, contrast, self.invert.isChecked()))
