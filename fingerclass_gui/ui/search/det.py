"""The DET curves, on logarithmic axes, in the look of the other charts."""

import math
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent
from PySide6.QtGui import QColor, QPen

from fingerclass_gui.ui import theme
from fingerclass_gui.ui.evaluate.chart import DASHES, FLAT, Line


class DetChart(pg.PlotWidget):  # type: ignore[misc]
    """A logarithm has no zero, so each axis starts with "0%", a step below its least rate."""

    def __init__(self) -> None:
        self.lines: Sequence[Line] = ()
        super().__init__(enableMenu=False)
        self.setAccessibleName("False non-match rate against false match rate")
        self.setAcceptDrops(False)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setMinimumSize(240, 200)
        self.plotItem.setContentsMargins(0, 0, 24, 0)
        self._legend = self.plotItem.addLegend(offset=(30, -24), verSpacing=-6)

    def show_lines(self, lines: Sequence[Line]) -> None:
        self.lines, colours = lines, theme.current()
        self.setAccessibleDescription("; ".join(line.name for line in lines))
        self.plotItem.clear()
        self.setBackground(colours.panel)
        self._legend.setLabelTextColor(colours.text)
        left = self._scale("bottom", "False match rate", [line.x for line in lines])
        low = self._scale("left", "False non-match rate", [line.y for line in lines])
        self.plotItem.setRange(xRange=(left, 0), yRange=(low, 0), padding=0.05)
        self.plotItem.showGrid(True, True, 0.2)
        inks = colours.accent, colours.warning, colours.good, colours.bad
        for line in lines:
            pen = QPen(QColor(inks[line.style]), 2, DASHES[line.style], FLAT)
            pen.setCosmetic(True)
            x, y = np.log10(line.x.clip(10.0**left)), np.log10(line.y.clip(10.0**low))
            self.plotItem.plot(x, y, pen=pen, name=line.name, antialias=True)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.lines:
            self.show_lines(self.lines)

    def _scale(self, side: str, title: str, rates: list[np.typing.NDArray[np.float64]]) -> int:
        """Label an axis, and return the power of ten that stands for zero on it."""
        every, muted, axis = np.concatenate(rates), theme.current().muted, self.getAxis(side)
        zero = math.ceil(math.log10(every[every > 0].min(initial=0.1))) - 1
        powers = [(at, f"{100 * 10.0**at:g}%") for at in range(zero + 1, 1)]
        axis.setTicks([[(zero, "0%"), *powers]])
        axis.setPen(muted)
        axis.setTextPen(muted)
        axis.setLabel(title)
        return zero
