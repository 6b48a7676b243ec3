"""The four strategies on real probes, in galleries that generated templates fill up. One core.

    python -m benchmarks.large_gallery DATA_FOLDER [SIZE...]

A filler is a real print mirrored and stretched, every second one with ink and paper swapped. That
makes a finger of nobody's, with the flow, quality and sensor of the probes, which drawn prints
would not have. A few thousand are made, and repeated to the gallery's size.
"""

import math
import resource
import sys
import time
from collections import Counter
from itertools import chain, cycle, islice
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.fingers import FLATS, Impression, read_set
from fingerclass_gui.api import Print
from fingerclass_gui.batch.templates import template_of
from fingerclass_gui.domain.search import Strategy
from fingerclass_gui.evaluation.search import SearchTally
from fingerclass_gui.matching.matcher import MATCH_THRESHOLD, match_scores
from fingerclass_gui.matching.strategies import search
from fingerclass_gui.matching.template import Template
from fingerclass_gui.matching.template_array import TemplateArray

SETS = (*FLATS, "sd4-test")
ENROLLED = 3  # of each flat finger, as in the paper; of SD4, the `f` print
FILLERS = 3  # made from each real print
STRETCH = 0.05
SAMPLED_ABOVE = 10_000  # templates: the slow strategies then get only some of the probes


def filler(print_: Print, rng: np.random.Generator) -> Template:
    across, down = np.exp(rng.normal(0, STRETCH, 2))
    pixels = np.asarray(cv2.resize(print_.pixels[:, ::-1], None, fx=across, fy=down), np.uint8)
    return template_of(Print(~pixels if rng.random() < 0.5 else pixels, print_.ppi))


def divide(impressions: list[Impression]) -> tuple[list[Impression], list[Impression]]:
    """Those that are enrolled, and the probes."""
    seen, parts = Counter[str](), (list[Impression](), list[Impression]())
    for each in impressions:
        seen[each.finger] += 1
        parts[seen[each.finger] > (1 if "sd4" in each.finger else ENROLLED)].append(each)
    return parts[0], [each for each in parts[1] if seen[each.finger] > 1]


def measure(real: list[Impression], fillers: list[Template], size: int) -> None:
    enrolled, probes = divide(real)
    fingers = [each.finger for each in enrolled]
    fingers += [f"filler {n}" for n in range(size - len(enrolled))]
    templates = islice(chain((each.template for each in enrolled), cycle(fillers)), len(fingers))
    names, numbers = np.unique(fingers, return_inverse=True)
    array, names_of = TemplateArray(templates, numbers.tolist()), names[numbers]
    mates = [np.flatnonzero(names_of == probe.finger) for probe in probes]
    # No strategy can pass what the full matcher makes of every mate.
    best = [match_scores(p.template, array, rows) for p, rows in zip(probes, mates, strict=True)]
    print(
        f"{len(array):,} templates; TMR of all mates "
        f"{np.mean(np.hstack(best) >= MATCH_THRESHOLD):.2%}"
    )
    for strategy in Strategy:
        step = 1 if strategy is Strategy.LIKELY else math.ceil(len(array) / SAMPLED_ABOVE)
        tally = SearchTally(strategy, numbers, MATCH_THRESHOLD)
        for probe in probes[::step]:
            mated = names_of == probe.finger
            start = time.process_time()
            found = search(probe.template, array, strategy)
            spent = time.process_time() - start
            tally.add(found.rows, found.scores, mated, ~mated, spent, found.share)
        got = tally.outcome()
        print(
            f"  {strategy}: {len(probes[::step])} probes, {1000 * got.seconds:.1f} ms, searched "
            f"{got.searched:.1%}, TMR {got.tmr.value:.2%}, FMR {got.fmr:.4%}, "
            f"rank-1 {got.rank_1.value or 0:.1%}"
        )
    print(f"  peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB")


def main(data: Path, sizes: list[int]) -> None:
    real, rng = [each for name in SETS for each in read_set(data, name)], np.random.default_rng(0)
    fillers = [filler(each.print, rng) for _ in range(FILLERS) for each in real]
    for size in sizes:
        measure(real, fillers, size)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    with threadpool_limits(1):
        main(Path(sys.argv[1]), [int(size) for size in sys.argv[2:]] or [0, 10_000, 100_000])
