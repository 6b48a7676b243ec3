"""The analysis against pyfing's mask and field, on one core, in one run.

    pip install pyfing keras torch scipy
    python benchmarks/analysis_speed.py [FOLDER]

Each side runs in a process of its own, in turn, so that neither gains from the other's heap.
"""

import multiprocessing
import os
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial

import cv2

from fingerclass_gui.api import SAMPLES, Method, Print, Settings, classify, find_files, read_prints

ROUNDS = 3
PRINTS = 207
METHODS = ("published", "flow", "auto")


def _pyfing() -> Callable[[Print], object]:
    os.environ["KERAS_BACKEND"] = "torch"
    import pyfing

    def mask_and_field(print_: Print) -> object:
        pixels, ppi = print_.pixels, round(print_.ppi)
        mask = pyfing.fingerprint_segmentation(pixels, ppi, method="GMFS")
        return pyfing.orientation_field_estimation(pixels, mask, ppi, method="GBFOE")

    return mask_and_field


def milliseconds(side: str, folder: str) -> float:
    """The mean time for a print that is already decoded."""
    work = _pyfing() if side == "pyfing" else partial(classify, settings=Settings(Method(side)))
    cv2.setNumThreads(1)
    prints = [read_prints(file)[0] for file in list(find_files(folder))[:PRINTS]]
    work(prints[0])
    start = time.process_time()
    for print_ in prints:
        work(print_)
    return (time.process_time() - start) * 1000 / len(prints)


def main(folder: str) -> None:
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    sides = ["pyfing", *METHODS] * ROUNDS
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        times = [pool.apply(milliseconds, (side, folder)) for side in sides]
    peer, *ours = (statistics.median(times[n :: 1 + len(METHODS)]) for n in range(1 + len(METHODS)))
    print(f"pyfing GMFS + GBFOE {peer:.1f} ms")
    for method, spent in zip(METHODS, ours, strict=True):
        print(f"{method} {spent:.1f} ms: {peer / spent:.1f}x")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else str(SAMPLES))
