"""Counting the ridges that a straight line cuts."""

from collections.abc import Iterable

from fingerclass_gui.domain.fbi import Count
from fingerclass_gui.domain.points import Kind, Mark, Point
from fingerclass_gui.engine.analysis import Analysis
from fingerclass_gui.engine.fbi.section import PERIOD, Section, section
from fingerclass_gui.engine.grid import CELL

LEAST_RELIEF = 0.15  # of ink: a ridge stands this far above the furrow on either side
CLOSEST = 4.0  # px across the ridges: two crests this close are one ridge with a pore in it
ON_A_MARK = PERIOD / 2 / CELL  # cells: an end this near to a core or a delta is meant to be on it
MOST_UNCLEAR = 2.0  # ridges: the count is doubted if more could hide in the unclear stretches
UNCLEAR = "The ridges are unclear along part of the line, so check each crossing."


def count_between(
    analysis: Analysis, a: Point, b: Point, *, marks: Iterable[Mark] | None = None
) -> Count:
    """The ridges between two points of the unturned image. One that an end lies on is left out.

    A line that joins a delta and a core is counted as a loop's is. `marks`, also on the unturned
    image, replace the detected ones.
    """
    start, end = analysis.grid.place(a), analysis.grid.place(b)
    places = [
        (mark.kind, analysis.grid.place(mark.point))
        for mark in (analysis.marks if marks is None else marks)
    ]
    first, last = (
        {kind for kind, at in places if abs(at - one) < ON_A_MARK} for one in (start, end)
    )
    joins = bool(first and last) and first | last == set(Kind)
    cut = section(analysis, start, end)
    crossings = tuple(map(analysis.grid.point, ridges_cut(cut, from_ridges=joins)))
    return Count(a, b, crossings, doubt_on(cut))


def ridges_cut(cut: Section, *, from_ridges: bool = False) -> list[complex]:
    """The crest of each ridge that a cut crosses, as a place on the grid.

    The FBI's cores and deltas lie on ridges, and ours may lie in the furrow beside them. With
    `from_ridges`, the ridge nearest to each end is therefore taken to be the end's own.
    """
    ink, across = cut.ink.tolist(), cut.across.tolist()
    furrows = [index for index, value in enumerate(ink) if value < 0] or [0]
    gap = PERIOD / 2 if from_ridges else 0
    ridges: list[int] = []
    for crest in _crests(ink):
        if not (furrows[0] < crest < furrows[-1] and gap < across[crest] < across[-1] - gap):
            continue
        if ridges and across[crest] - across[ridges[-1]] < CLOSEST:
            ridges[-1] = max(ridges[-1], crest, key=ink.__getitem__)
        else:
            ridges.append(crest)
    return [complex(place) for place in cut.places[ridges]]


def doubt_on(cut: Section) -> str | None:
    # Ridges bend too sharply at a core or a delta to look clear, so the ends are not asked.
    ends = round(PERIOD)
    hidden = abs(cut.slant.imag * ~cut.clear)[ends:-ends].sum()
    return UNCLEAR if hidden > MOST_UNCLEAR * PERIOD else None


def _crests(ink: list[float]) -> list[int]:
    crests, floor, top = [], ink[0], None
    for index, value in enumerate(ink):
        if top is None:
            floor = min(floor, value)
            top = index if value > floor + LEAST_RELIEF else None
        elif value > ink[top]:
            top = index
        elif value < ink[top] - LEAST_RELIEF:
            crests.append(top)
            floor, top = value, None
    return crests
