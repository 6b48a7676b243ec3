"""Resolutions, in pixels per inch."""

MM_PER_INCH = 25.4
STANDARD_PPI = 500.0
# Below the least, ridges are under two pixels apart and cannot be told from each other.
LEAST_PPI = 100.0
GREATEST_PPI = 5000.0


def checked_ppi(ppi: float) -> float:
    """Return `ppi`, or raise ValueError if no print could be analysed at it."""
    if not LEAST_PPI <= ppi <= GREATEST_PPI:
        raise ValueError(f"The resolution must be from {LEAST_PPI:g} to {GREATEST_PPI:g} ppi.")
    return ppi
