"""The scale of a print whose file gives no credible one, judged from its ridge spacing."""

from dataclasses import replace

from fingerclass_gui.domain.prints import PpiSource, Print
from fingerclass_gui.domain.scale import LEAST_PPI, MM_PER_INCH, STANDARD_PPI
from fingerclass_gui.engine.ridge_spacing import glance, ridge_spacing

COARSE_PPI = 300  # the most that a book plate is estimated at
RIDGE_PERIOD_MM = 0.48  # an adult's; fingers differ by a quarter either way
USUAL_MM = (0.35, 0.60)  # a glance that finds this needs no second look
# A scale is kept while it makes the ridges this far apart. 500 ppi is by far the likeliest, so it
# is kept for the finest ridges of all; cameras and editors write 180, 240 or 300 on any picture.
SCANNER_MM = (0.28, 0.68)
UNTAGGED_MM = (0.285, 0.66)
EDITOR_MM = (0.30, 0.62)
LEAST_SCANNER_PPI = 480
LEAST_RIDGES = 14  # across the frame: fewer are the strokes of a drawing, or a sliver
LEAST_SUPPORT = 0.15  # 99% of real prints have more; with less, grain can pass for fine ridges
SMALL_FRAME_MM = 16.0  # few sensors are shorter, so such a frame is itself a sign of a false scale
SMALL_FRAME_FINEST_MM = 0.34
# An estimate in one of these ranges is more likely the usual scale than right.
USUAL_SCALES = ((250, 370, 300.0), (370, 680, STANDARD_PPI), (680, 1400, 1000.0))


def with_scale(print_: Print) -> Print:
    """The print at the scale that its ridges show, where its own is plainly wrong."""
    if print_.ppi_source is PpiSource.USER:
        return print_
    tagged = print_.ppi_source is PpiSource.FILE
    rough = glance(print_.pixels) if tagged and not _is_small(print_) else None
    if rough and USUAL_MM[0] <= rough * print_.mm_per_pixel <= USUAL_MM[1]:
        return print_
    if (spacing := ridge_spacing(print_.pixels)) is None:
        return print_
    period, (finest, widest) = spacing.period, _credible_mm(print_)
    may_be_grain = spacing.support < LEAST_SUPPORT and not _is_small(print_)
    if (0 if may_be_grain else finest) <= period * print_.mm_per_pixel <= widest:
        return print_
    ppi = _ppi_for(period)
    ppi = next((usual for least, most, usual in USUAL_SCALES if least <= ppi <= most), ppi)
    if min(print_.width, print_.height) < LEAST_RIDGES * period:
        return print_
    return print_ if ppi == print_.ppi else replace(print_, ppi=ppi, ppi_source=PpiSource.ESTIMATED)


def with_own_scale(print_: Print) -> Print:
    """One print of a coarse plate, at the scale of its own ridges: each was enlarged to fit."""
    if print_.ppi_source is not PpiSource.ESTIMATED or print_.ppi > COARSE_PPI:
        return print_
    spacing = ridge_spacing(print_.pixels)
    return replace(print_, ppi=_ppi_for(spacing.period)) if spacing else print_


def _ppi_for(period: float) -> float:
    return max(LEAST_PPI, round(period * MM_PER_INCH / RIDGE_PERIOD_MM, -1))


def _credible_mm(print_: Print) -> tuple[float, float]:
    """The finest and the widest ridges that leave the print's scale standing."""
    if print_.ppi_source is not PpiSource.FILE:
        finest, widest = UNTAGGED_MM
    else:
        finest, widest = EDITOR_MM if print_.ppi < LEAST_SCANNER_PPI else SCANNER_MM
    return SMALL_FRAME_FINEST_MM if _is_small(print_) else finest, widest


def _is_small(print_: Print) -> bool:
    return max(print_.width, print_.height) * print_.mm_per_pixel < SMALL_FRAME_MM
