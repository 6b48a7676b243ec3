"""Scoring every pair of some prints with the full matcher."""

from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.batch.cores import jobs_for
from fingerclass_gui.search.matcher import scores
from fingerclass_gui.search.shelf import Shelf
from fingerclass_gui.search.template import Template

AHEAD = 64  # probes scored before their scores are handed on, which bounds the memory


def score_pairs(
    templates: Sequence[Template], threads: int | None = None
) -> Generator[NDArray[np.float32], None, None]:
    """For each template but the last, its scores against all that come after it."""
    shelf, probes = Shelf(templates), range(len(templates) - 1)

    def row(at: int) -> NDArray[np.float32]:
        return scores(templates[at], shelf, np.arange(at + 1, len(templates)))

    with ThreadPoolExecutor(threads or jobs_for(len(templates))) as pool:
        for start in probes[::AHEAD]:
            yield from pool.map(row, probes[start : start + AHEAD])
