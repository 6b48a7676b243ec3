"""Estimating a print's scale from its ridge spacing, where its file gives no credible one."""

from dataclasses import replace

from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.scale import MIN_PPI, MM_PER_INCH, STANDARD_PPI, PpiSource
from fingerclass_gui.engine.ridges.spacing import quick_spacing, ridge_spacing

COARSE_PPI = 300  # the most that a book plate is estimated at
ADULT_PERIOD_MM = 0.48  # an adult's; fingers differ by a quarter either way
# A rough estimate that bears a scale out needs no full one. Each is the tiles that it is made from,
# the least support, and the widest ridges in mm: the finest at 1000 ppi can pass for wider ones.
GLANCE, TAGGED_GLANCE = (20, 0.6, 0.55), (5, 0.0, 0.60)
USUAL_FINEST_MM = 0.35
# A scale is kept while it makes the ridges this far apart. 500 ppi is by far the likeliest, so it
# is kept for the finest ridges of all; cameras and editors write 180, 240 or 300 on any picture.
SCANNER_MM = (0.28, 0.68)
UNTAGGED_MM = (0.31, 0.66)
EDITOR_MM = (0.30, 0.62)
MIN_SCANNER_PPI = 480
MIN_FRAME_MM = 6.5  # 14 ridges: an estimate that leaves less is of a drawing's strokes, or wrong
MIN_SUPPORT = 0.6  # 99% of whole prints have more, and text, weave and grain less
SMALL_FRAME_MM = 16.0  # few sensors are shorter, so such a frame is itself a sign of a false scale
SMALL_FRAME_SUPPORT = 0.15  # a tip's ridges turn little
# An estimate in one of these ranges is more likely the usual scale than right.
USUAL_SCALES = ((250, 370, 300.0), (370, 680, STANDARD_PPI), (680, 1400, 1000.0))


def with_scale(print_: Print) -> Print:
    """The print at the scale that its ridges show, where its own is plainly wrong."""
    if print_.ppi_source is PpiSource.USER or _is_usual_at_a_glance(print_):
        return print_
    spacing = ridge_spacing(print_.pixels)
    if not spacing or spacing.support < (SMALL_FRAME_SUPPORT if _is_small(print_) else MIN_SUPPORT):
        return print_
    finest, widest = _credible_mm(print_)
    if finest <= spacing.period * print_.mm_per_pixel <= widest:
        return print_
    ppi = _ppi_for(spacing.period)
    ppi = next((usual for least, most, usual in USUAL_SCALES if least <= ppi <= most), ppi)
    if ppi == print_.ppi or min(print_.width, print_.height) * MM_PER_INCH / ppi < MIN_FRAME_MM:
        return print_
    return replace(print_, ppi=ppi, ppi_source=PpiSource.ESTIMATED)


def with_own_scale(print_: Print) -> Print:
    """One print of a coarse plate, at the scale of its own ridges: each was enlarged to fit."""
    if print_.ppi_source is not PpiSource.ESTIMATED or print_.ppi > COARSE_PPI:
        return print_
    spacing = ridge_spacing(print_.pixels)
    return replace(print_, ppi=_ppi_for(spacing.period)) if spacing else print_


def _is_usual_at_a_glance(print_: Print) -> bool:
    """Whether a few tiles bear its scale out. With no tag, they must be sure to be ridges."""
    tiles, support, widest = TAGGED_GLANCE if print_.ppi_source is PpiSource.FILE else GLANCE
    spacing = quick_spacing(print_.pixels, tiles, max(1, round(print_.ppi / STANDARD_PPI)))
    if not spacing or spacing.support < support:
        return False
    return USUAL_FINEST_MM <= spacing.period * print_.mm_per_pixel <= widest


def _ppi_for(period: float) -> float:
    return max(MIN_PPI, round(period * MM_PER_INCH / ADULT_PERIOD_MM, -1))


def _credible_mm(print_: Print) -> tuple[float, float]:
    """The finest and the widest ridges that leave the print's scale standing."""
    if print_.ppi_source is not PpiSource.FILE:
        return UNTAGGED_MM
    return EDITOR_MM if print_.ppi < MIN_SCANNER_PPI else SCANNER_MM


def _is_small(print_: Print) -> bool:
    return max(print_.width, print_.height) * print_.mm_per_pixel < SMALL_FRAME_MM
