"""Relative scale from ridge periods, for prints whose resolution is a guess."""

import numpy as np

from fingerclass_gui.engine.ridges.grid import Real

USUAL_PERIOD = 9.0  # px
# Enhancement favours the usual period, so a print that is twice as large measures only 2 ** 0.62.
PERIOD_RESPONSE = 0.62


def size_ratio(period: Real | float, other: Real | float = USUAL_PERIOD) -> Real:
    """How many times as wide some ridges are as others, from their measured periods."""
    return np.asarray(np.divide(period, other) ** (1 / PERIOD_RESPONSE), np.float32)
