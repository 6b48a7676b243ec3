"""Templates, `compare` and a search against nbis-py, on one core, in one run.

pip install nbis-py
python -m benchmarks.matching_speed FOLDER...
"""

import io
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import combinations

import cv2
import nbis
from PIL import Image
from threadpoolctl import threadpool_limits

from fingerclass_gui.api import decode_prints, find_files, read_prints
from fingerclass_gui.batch.templates import template_of
from fingerclass_gui.domain.search import Strategy
from fingerclass_gui.gallery.experiment import score_pairs
from fingerclass_gui.matching.strategies import search
from fingerclass_gui.matching.template import Template
from fingerclass_gui.matching.template_array import TemplateArray

PRINTS = 80
ROUNDS = 3
COPIES = 50  # of each print, in the larger gallery


def seconds(work: Callable[[], object], rounds: int = ROUNDS) -> float:
    """The least of some rounds, by the clock, so that a decoder's process counts too."""
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def as_png(file: str) -> bytes:
    print_, data = read_prints(file)[0], io.BytesIO()
    Image.fromarray(print_.pixels).save(data, "PNG", dpi=(print_.ppi, print_.ppi))
    return data.getvalue()


def search_with_each(probes: list[Template], shelf: TemplateArray) -> None:
    for probe in probes:
        search(probe, shelf, Strategy.NONE)


def main(folder: str) -> None:
    files = [as_png(file) for file in list(find_files(folder))[:PRINTS]]
    options = {"get_center": False, "check_fingerprint": False, "compute_nfiq2": False}
    peer = nbis.new_nbis_extractor(nbis.NbisExtractorSettings(min_quality=0, ppi=None, **options))
    theirs = [peer.extract_minutiae(data) for data in files]
    ours = [template_of(decode_prints(data, "a.png").images[0]) for data in files]

    their_time = seconds(lambda: [peer.extract_minutiae(data) for data in files])
    our_time = seconds(lambda: [template_of(decode_prints(d, "a.png").images[0]) for d in files])
    print(f"{folder}\n  a template, with its class: {1000 * our_time / len(files):.1f} ms", end="")
    print(f"; nbis-py {1000 * their_time / len(files):.1f} ms; {their_time / our_time:.1f}x")

    pairs = list(combinations(theirs, 2))
    their_rate = len(pairs) / seconds(lambda: [a.compare(b) for a, b in pairs], 1)
    rates = {"compare": len(pairs) / seconds(lambda: list(score_pairs(ours, 1)))}
    for copies in (1, COPIES):
        shelf = TemplateArray(ours * copies)
        spent = seconds(partial(search_with_each, ours, shelf))
        rates[f"search of {len(shelf)}, no classes"] = len(shelf) * len(ours) / spent
    for name, rate in rates.items():
        print(f"  {name}: {rate:,.0f}/s; nbis-py {their_rate:,.0f}; {rate / their_rate:.0f}x")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    with threadpool_limits(1):
        for given in sys.argv[1:]:
            main(given)
