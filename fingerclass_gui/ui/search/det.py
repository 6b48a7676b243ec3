"""The DET curves, on logarithmic axes."""

import math

import numpy as np

from fingerclass_gui.ui.evaluate.chart import Axis, Chart, Values


class DetChart(Chart):
    def __init__(self) -> None:
        super().__init__("False match rate", "False non-match rate")

    def axes(self) -> tuple[Axis, Axis]:
        return _rates([line.x for line in self.lines]), _rates([line.y for line in self.lines])


def _rates(rates: list[Values]) -> Axis:
    """A logarithm has no zero, so the axis starts with "0%", a step or more below any rate."""
    every = np.concatenate(rates)
    zero = math.floor(math.log10(every[every > 0].min(initial=0.1))) - 1
    ticks: dict[float, str] = {at: f"{100 * 10.0**at:g}%" for at in range(zero, 1)}
    return Axis(ticks | {zero: "0%"}, lambda values: np.log10(values.clip(10.0**zero)))
