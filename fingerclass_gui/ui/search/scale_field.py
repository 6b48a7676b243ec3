"""A field for the resolution of some files."""

from PySide6.QtWidgets import QSpinBox

from fingerclass_gui.domain.scale import GREATEST_PPI, LEAST_PPI, STANDARD_PPI

TIP = "Pixels per inch, overriding the files’ own. A wrong resolution loses mates."


class ScaleField(QSpinBox):
    """Its lowest value leaves each file its own."""

    def __init__(self) -> None:
        super().__init__(minimum=int(LEAST_PPI) - 1, maximum=int(GREATEST_PPI), singleStep=50)
        self.setSpecialValueText("Each file’s own")
        self.setSuffix(" ppi")
        self.setToolTip(TIP)
        self.setAccessibleName("Resolution")

    @property
    def ppi(self) -> float | None:
        return float(self.value()) if self.value() >= LEAST_PPI else None

    def stepBy(self, steps: int) -> None:
        if self.ppi:
            super().stepBy(steps)
        else:
            self.setValue(int(STANDARD_PPI))
