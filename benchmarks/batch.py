"""`fingerclass classify` as a whole command, from its start to its last row.

    pip install pyfing keras torch scipy psutil
    python -m benchmarks.batch speed FOLDER     against pyfing, and two cores against one
    python -m benchmarks.batch memory           100,000 files against 10,000, resuming too

The images in FOLDER are saved as PNG, and linked as often as it takes to fill a batch.
"""

import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil  # type: ignore[import-untyped,unused-ignore]
from PIL import Image

from benchmarks.analysis_speed import milliseconds
from fingerclass_gui import api
from fingerclass_gui.workers.child import ONE_THREAD

ROUNDS = 3
PRINTS = 2000
FEW, MANY = 10_000, 100_000
INTERRUPTED_AT = 0.9  # of the files


def speed(scratch: Path, folder: str) -> None:
    originals = scratch / "originals"
    originals.mkdir()
    for number, file in enumerate(api.find_files(folder)):
        print_ = api.read_prints(file)[0]
        Image.fromarray(print_.pixels).save(originals / f"{number}.png", dpi=(print_.ppi,) * 2)
    sources = sorted(originals.iterdir())
    batch = _linked(scratch / "batch", sources, PRINTS)
    output, rounds = scratch / "out.jsonl", []
    print("pyfing, ms | --jobs 1: CPU ms, clock ms, ratio by CPU | --jobs 2: ratio by clock")
    for _ in range(ROUNDS):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            peer = pool.apply(milliseconds, ("pyfing", str(originals)))
        cpu, clock, _, clock_two = (
            seconds * 1000 / PRINTS for jobs in (1, 2) for seconds in _seconds(batch, output, jobs)
        )
        rounds.append((peer, cpu, clock, peer / cpu, clock / clock_two))
        print(*(f"{figure:7.2f}" for figure in rounds[-1]), flush=True)
    print(*(f"{statistics.median(each):7.2f}" for each in zip(*rounds, strict=True)), "medians")
    print("one file: {:.2f} s of CPU, {:.2f} s".format(*_seconds(sources[0], output, 1)))


def memory(scratch: Path) -> None:
    sources = [scratch / f"{number}.png" for number in range(100)]  # links to one are limited
    for source in sources:
        Image.new("L", (32, 32), 255).save(source)
    peaks = []
    for count in (FEW, MANY):
        folder, output = _linked(scratch / str(count), sources, count), scratch / f"{count}.csv"
        whole = _peak_mb(folder, output)
        rows = output.read_bytes()
        _peak_mb(folder, output.with_stem("cut"), kill_at=INTERRUPTED_AT * len(rows))
        resumed = _peak_mb(folder, output.with_stem("cut"))
        assert output.with_stem("cut").read_bytes() == rows
        print(f"{count:,} files: {whole:.0f} MB; resumed, {resumed:.0f} MB")
        peaks.append((whole, resumed))
    print("ratios: {:.2f}; resumed, {:.2f}".format(*(b / a for a, b in zip(*peaks, strict=True))))


def _linked(folder: Path, sources: Sequence[Path], count: int) -> Path:
    folder.mkdir()
    for number in range(count):
        os.link(sources[number % len(sources)], folder / f"{number}.png")
    return folder


def _command(path: Path, output: Path, jobs: int) -> list[str]:
    words = path, "--output", output, "--jobs", jobs
    return [sys.executable, "-m", "fingerclass_gui", "classify", *map(str, words)]


def _seconds(path: Path, output: Path, jobs: int) -> tuple[float, float]:
    """Of CPU, for the command with its decoder; and by the clock."""
    before, start = os.times(), time.perf_counter()
    subprocess.run(_command(path, output, jobs), check=True)
    return sum(os.times()[2:4]) - sum(before[2:4]), time.perf_counter() - start


def _peak_mb(folder: Path, output: Path, kill_at: float | None = None) -> float:
    """Of the one process that does everything but decode, where any growth shows most."""
    peak = 0
    with psutil.Popen(_command(folder, output, 1)) as run:
        while run.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, run.memory_info().rss)
            if kill_at and output.exists() and output.stat().st_size > kill_at:
                run.kill()
            time.sleep(0.01)
    return peak / 1e6


if __name__ == "__main__":
    os.environ.update(ONE_THREAD)
    with tempfile.TemporaryDirectory() as temporary:
        if sys.argv[1] == "memory":
            memory(Path(temporary))
        else:
            speed(Path(temporary), sys.argv[2])
