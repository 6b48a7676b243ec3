"""The choices that a verdict depends on."""

import math
from dataclasses import dataclass, field
from enum import StrEnum

from fingerclass_gui.domain.scale import checked_ppi


class Method(StrEnum):
    """A way of classifying. `auto` is the best there is, which today is `published`."""

    AUTO = "auto"
    PUBLISHED = "published"
    FLOW = "flow"


@dataclass(frozen=True)
class Thresholds:
    """The published limits on Δx, in mm. The defaults are the paper's 15 and 30 px at 500 ppi."""

    dx_lower_mm: float = 0.762
    dx_upper_mm: float = 1.524

    def __post_init__(self) -> None:
        if not 0 <= self.dx_lower_mm <= self.dx_upper_mm < math.inf:
            raise ValueError("The lower Δx threshold must lie between 0 and the upper one.")


@dataclass(frozen=True)
class Settings:
    """How to classify. `ppi`, if given, overrides the resolution of every print."""

    method: Method = Method.AUTO
    thresholds: Thresholds = field(default_factory=Thresholds)
    ppi: float | None = None

    def __post_init__(self) -> None:
        Method(self.method)
        if self.ppi is not None:
            checked_ppi(self.ppi)
