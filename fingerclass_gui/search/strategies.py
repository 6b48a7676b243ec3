"""Searching a shelf: which rows a probe is compared with."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fingerclass_gui.domain.search import DEFAULT_STRATEGY, Strategy
from fingerclass_gui.engine.grid import Real
from fingerclass_gui.search.matcher import scores
from fingerclass_gui.search.shelf import Rows, Shelf
from fingerclass_gui.search.template import CLASSES, UNCLASSIFIABLE, Template


class Found(NamedTuple):
    """The rows that were compared, best first, with their scores, and their share of the shelf."""

    rows: Rows
    scores: Real
    share: float


def search(
    probe: Template,
    shelf: Shelf,
    strategy: Strategy = DEFAULT_STRATEGY,
    *,
    without: int | None = None,
    progress: Callable[[float], None] | None = None,
) -> Found:
    """`without` is a row to leave out. `progress` is told the share done, and may raise."""
    everything = np.flatnonzero(np.arange(len(shelf)) != without)
    rows = everything[_partition(probe, shelf, strategy)[everything]]
    found = scores(probe, shelf, rows)
    if progress:
        progress(1.0)
    order = np.argsort(-found, kind="stable")
    return Found(rows[order], found[order], len(rows) / max(len(everything), 1))


def _partition(probe: Template, shelf: Shelf, strategy: Strategy) -> np.typing.NDArray[np.bool_]:
    own = probe.secondary
    if own is None or strategy in (Strategy.NONE, Strategy.LIKELY):
        return np.ones(len(shelf), bool)
    kin = (
        [c for c in CLASSES if c.primary is own.primary] if strategy is Strategy.PRIMARY else [own]
    )
    return np.isin(shelf.heads["secondary"], [UNCLASSIFIABLE, *map(CLASSES.index, kin)])
