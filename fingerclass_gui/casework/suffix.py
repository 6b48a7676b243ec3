"""The secondary class that an examiner's marks give to the primary class that they chose."""

from collections.abc import Sequence

from fingerclass_gui.domain.classes import Primary, Secondary
from fingerclass_gui.domain.points import Kind, Mark
from fingerclass_gui.domain.settings import Thresholds


def with_suffix(primary: Primary, marks: Sequence[Mark], mm_per_pixel: float) -> Secondary:
    """Never leaves `primary`, whatever the rules would make of the marks.

    Raises ValueError if the marks do not settle the suffix. No marks at all settle only A-1, since
    an examiner who marked nothing has not said that the delta is missing.
    """
    cores = [mark for mark in marks if mark.kind is Kind.CORE]
    deltas = [mark for mark in marks if mark.kind is Kind.DELTA]
    if primary is Primary.A:
        if not marks:
            return Secondary.A_1
        if len(cores) == len(deltas) == 1:
            dx = round(abs(cores[0].x - deltas[0].x) * mm_per_pixel, 9)
            # The published threshold, not the case's: the truth must not move with a setting.
            return Secondary.A_3 if dx < Thresholds().dx_lower_mm else Secondary.A_2
    elif marks and len(deltas) <= (most := 2 if primary is Primary.CT else 1):
        return Secondary(f"{primary}-{1 + most - len(deltas)}")
    raise ValueError("Your marks do not settle the suffix. Mark the points, or press a digit.")
