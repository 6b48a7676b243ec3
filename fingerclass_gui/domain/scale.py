"""A print's resolution, in pixels per inch: its limits, and where it came from."""

from enum import StrEnum

MM_PER_INCH = 25.4
STANDARD_PPI = 500.0
# Below the minimum, ridges are under two pixels apart and cannot be told from each other.
MIN_PPI = 100.0
MAX_PPI = 5000.0


def checked_ppi(ppi: float) -> float:
    """Return `ppi`, or raise ValueError if no print could be analysed at it."""
    if not MIN_PPI <= ppi <= MAX_PPI:
        raise ValueError(f"The resolution must be from {MIN_PPI:g} to {MAX_PPI:g} ppi.")
    return ppi


def clamped_ppi(ppi: float) -> float:
    """The nearest resolution at which a print can be analysed."""
    return min(max(ppi, MIN_PPI), MAX_PPI)


class PpiSource(StrEnum):
    """Where a print's resolution came from."""

    FILE = "file"
    USER = "user"
    ESTIMATED = "estimated"
    ASSUMED = "assumed"

    @property
    def is_guess(self) -> bool:
        """Whether neither the file nor the user gave the resolution."""
        return self in (PpiSource.ASSUMED, PpiSource.ESTIMATED)

    @property
    def words(self) -> str:
        others = {"file": "from the file", "user": "set by you", "estimated": "from ridge spacing"}
        return others.get(self, "assumed")
