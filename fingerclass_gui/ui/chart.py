"""REWRITE THIS DOCSTRING.

A line chart in the theme's colours. Lines differ in dash as well as colour.

The DET curves, on logarithmic axes.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from fingerclass_gui.ui import theme

Align, Dash = Qt.AlignmentFlag, Qt.PenStyle
DASHES = Dash.SolidLine, Dash.DashLine, Dash.DotLine, Dash.DashDotLine, Dash.DashDotDotLine
FLAT = Qt.PenCapStyle.FlatCap  # the default would close the gaps between dashes
Values = NDArray[np.float64]


class PlotLine(NamedTuple):
    name: str
    x: Values
    y: Values
    style: int


class PlotAxis(NamedTuple):
    """`ticks` has the words for places along it, in order. `place` gives the places of values."""

    ticks: dict[float, str]
    place: Callable[[Values], Values] = np.asarray


class ChartView(QWidget):
    """The y axis is a share. A `unit` chart is square, 0 to 1 both ways, with its diagonal."""

    def __init__(self, across: str, up: str, *, unit: bool = False) -> None:
        super().__init__()
        self._across, self._up, self._unit = across, up, unit
        self.lines: Sequence[PlotLine] = ()
        self._mark: float | None = None
        self.setAccessibleName(f"{up} against {across}")
        self.setMinimumSize(240, 200)

    def plot(self, lines: Sequence[PlotLine], mark: float | None = None) -> None:
        """`mark` is the x that is in force."""
        self.lines, self._mark = lines, mark
        self.setAccessibleDescription("; ".join(line.name for line in lines))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.lines:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._paint(painter)

    def axes(self) -> tuple[PlotAxis, PlotAxis]:
        """The axes across and up, which take in every line."""
        if self._unit:
            return _shares(0, 1), _shares(0, 1)
        xs, every = self.lines[0].x, np.concatenate([line.y for line in self.lines])
        across = PlotAxis({x: f"{x:g}" for x in _ticks(0, max(float(xs[-1]), 0.1), 8)})
        return across, _shares(max(every.min() - 0.005, 0), min(every.max() + 0.005, 1))

    def _paint(self, painter: QPainter) -> None:
        colours, em = theme.current(), self.fontMetrics().height()
        box = QRectF(self.rect()).adjusted(5 * em, 2.4 * em, -1.5 * em, -3.2 * em)
        across, up = self.axes()
        xs, ys = list(across.ticks), list(up.ticks)
        if self._unit:
            side = min(box.height() + 1.4 * em, box.width() - 15 * em)
            box = QRectF(box.left() + (box.width() - side - 15 * em) / 2, em, side, side)

        def on_screen(x: Any, y: Any) -> tuple[Any, Any]:
            right, high = (x - xs[0]) / (xs[-1] - xs[0]), (y - ys[0]) / (ys[-1] - ys[0])
            return box.left() + right * box.width(), box.bottom() - high * box.height()

        def at(x: float, y: float) -> QPointF:
            return QPointF(*on_screen(x, y))

        def write(where: QPointF, side: Qt.AlignmentFlag, text: str) -> None:
            left = {Align.AlignLeft: 0, Align.AlignRight: -400}.get(side, -200)
            room = QRectF(where.x() + left, where.y() - em, 400, 2 * em)
            painter.drawText(room, side | Align.AlignVCenter, text)

        painter.setPen(QColor(colours.line))
        for x in xs:
            painter.drawLine(at(x, ys[0]), at(x, ys[-1]))
        for y in ys:
            painter.drawLine(at(xs[0], y), at(xs[-1], y))
        if self._unit:
            painter.drawLine(at(0, 0), at(1, 1))
        painter.setPen(QColor(colours.muted))
        for x, words in across.ticks.items():
            write(at(x, ys[0]) + QPointF(0, em), Align.AlignHCenter, words)
        for y, words in up.ticks.items():
            write(at(xs[0], y) - QPointF(6, 0), Align.AlignRight, words)
        write(QPointF(box.center().x(), box.bottom() + 2.4 * em), Align.AlignHCenter, self._across)
        painter.rotate(-90)
        write(QPointF(-box.center().y(), box.left() - 4.2 * em), Align.AlignHCenter, self._up)
        painter.rotate(90)
        if self._mark is not None:
            painter.drawLine(at(self._mark, ys[0]), at(self._mark, ys[-1]))
            write(at(self._mark, ys[0]) + QPointF(5, -em), Align.AlignLeft, "In force")

        inks = colours.accent, colours.warning, colours.good, colours.bad, colours.text
        key = box.topRight() + QPointF(2 * em, em) if self._unit else QPointF(box.left(), em)
        for line in self.lines:
            painter.setPen(QPen(QColor(inks[line.style]), 2, DASHES[line.style], FLAT))
            points = np.column_stack(on_screen(across.place(line.x), up.place(line.y)))
            moved = np.diff(points.round(), axis=0, prepend=np.inf).any(axis=1)  # by a pixel
            painter.drawPolyline([QPointF(x, y) for x, y in points[moved]])
            painter.drawLine(key, key + QPointF(2.2 * em, 0))
            painter.setPen(QColor(colours.text))
            write(key + QPointF(2.7 * em, 0), Align.AlignLeft, line.name)
            width = self.fontMetrics().horizontalAdvance(line.name)
            key += QPointF(0, 1.9 * em) if self._unit else QPointF(width + 4 * em, 0)


def _shares(low: float, high: float) -> PlotAxis:
    return PlotAxis({share: f"{100 * share:g}%" for share in _ticks(low, high)})


def _ticks(low: float, high: float, most: int = 5) -> list[float]:
    """Round values, evenly spaced, that take in the range."""
    power = 10 ** math.floor(math.log10((high - low) / most))
    step = next(k * power for k in (1, 2, 5, 10) if k * power * most >= high - low - 1e-9)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return [round(k * step, 9) for k in range(first, last + 1)]


class DetChartView(ChartView):
    def __init__(self) -> None:
        super().__init__("False match rate", "False non-match rate")

    def axes(self) -> tuple[PlotAxis, PlotAxis]:
        return _rates([line.x for line in self.lines]), _rates([line.y for line in self.lines])


def _rates(rates: list[Values]) -> PlotAxis:
    """A logarithm has no zero, so the axis starts with "0%", a step or more below any rate."""
    every = np.concatenate(rates)
    zero = math.floor(math.log10(every[every > 0].min(initial=0.1))) - 1
    ticks: dict[float, str] = {at: f"{100 * 10.0**at:g}%" for at in range(zero, 1)}
    return PlotAxis(ticks | {zero: "0%"}, lambda values: np.log10(values.clip(10.0**zero)))
