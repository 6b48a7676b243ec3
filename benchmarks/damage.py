"""Damaged copies of real files through the job function, under a cap on memory.

    python -m benchmarks.damage ../shared/formats [--copies 2000] [--keep FOLDER]

A copy fails if its process dies, takes too long, raises, or reports an unexpected failure. The exit
status is 1 if any does. The cap is on each process's address space, so this needs Linux.
"""

import argparse
import multiprocessing
import os
import random
import re
import resource
import sys
import tempfile
import time
from collections import Counter
from multiprocessing.connection import Connection
from pathlib import Path

MEMORY = 2_000_000_000  # bytes
PATIENCE_S = 120
FAILURES = ("crash", "hang", "traceback", "failed unexpectedly")
# Where records and images start, and so where their headers are.
_HEADERS = re.compile(rb"\x1c\d+\.0*1:|\.999:|\xff\xa0\xff|\xff\xa2\0\x11|\xff\x4f\xff\x51")


def damage(original: bytes, rng: random.Random) -> bytes:
    """A copy that is cut short, or has bytes changed, wiped, lost or added, mostly in headers."""
    data = bytearray(original)
    starts = [0, *(found.start() for found in _HEADERS.finditer(original))]
    way = rng.choice(("cut", "cut", "change", "change", "change", "wipe", "lose", "add"))
    for _ in range(rng.randint(1, 8) if way == "change" else 1):
        in_header = rng.choice(starts) + int(rng.expovariate(1 / 100))
        at = in_header if rng.random() < 0.7 else rng.randrange(len(original))
        at, span = min(at, len(data) - 1), rng.choice((1, 2, 4, 16, 512))
        if way == "cut":
            del data[at:]
        elif way == "change":
            data[at] = rng.choice((0, 255, rng.randrange(256), data[at] ^ 1 << rng.randrange(8)))
        elif way == "wipe":
            data[at : at + span] = bytes([rng.choice((0, 255))]) * span
        elif way == "lose":
            del data[at : at + span]
        else:
            data[at:at] = rng.randbytes(span)
    return bytes(data)


def _serve(pipe: Connection) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    import cv2

    from fingerclass_gui.batch.classify import classify_files

    cv2.setNumThreads(1)
    while file := pipe.recv():
        try:
            results = list(classify_files(file))
        except Exception as error:
            pipe.send(("traceback", repr(error)))
            continue
        errors = [result.error for result in results if result.error]
        if odd := [error for error in errors if "unexpectedly" in error]:
            pipe.send(("failed unexpectedly", odd[0]))
        else:
            partly = "partly read" if errors else "read"
            pipe.send(("refused" if len(errors) == len(results) else partly, ""))


class Runner:
    """The job function in a capped process, which is replaced if it dies or hangs."""

    def __init__(self) -> None:
        self._start()

    def run(self, file: Path) -> tuple[str, str]:
        try:
            self._pipe.send(str(file))
            if self._pipe.poll(PATIENCE_S):
                outcome, detail = self._pipe.recv()
                return outcome, detail
            outcome = "hang"
        except (EOFError, OSError):
            outcome = "crash"
        self.stop()
        self._start()
        return outcome, ""

    def stop(self) -> None:
        self._process.kill()
        self._process.join()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--copies", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder for the copies that fail")
    arguments = parser.parse_args()
    files = sorted(f for f in arguments.folder.rglob("*") if f.is_file() and f.suffix != ".md")
    rng, runner = random.Random(arguments.seed), Runner()
    # Large files take longer, so after each has had its turn they are drawn less often.
    weights = [max(file.stat().st_size, 20_000) ** -0.5 for file in files]
    drawn = (files + rng.choices(files, weights, k=arguments.copies))[: arguments.copies]
    counts, slowest = Counter[str](), (0.0, "")
    with tempfile.TemporaryDirectory() as folder:
        for number, file in enumerate(drawn):
            copy = Path(folder, f"{number}-{file.name}")
            copy.write_bytes(damage(file.read_bytes(), rng))
            start = time.perf_counter()
            outcome, detail = runner.run(copy)
            slowest = max(slowest, (time.perf_counter() - start, copy.name))
            counts[outcome] += 1
            if outcome in FAILURES:
                print(f"{copy.name}: {outcome} {detail}", flush=True)
                if arguments.keep:
                    arguments.keep.mkdir(parents=True, exist_ok=True)
                    (arguments.keep / copy.name).write_bytes(copy.read_bytes())
            copy.unlink()
            if (number + 1) % 100 == 0:
                print(f"{number + 1} of {len(drawn)}", file=sys.stderr, flush=True)
    runner.stop()
    print(f"{len(drawn)} copies of {len(files)} files; slowest {slowest[0]:.1f} s ({slowest[1]})")
    for outcome in ("read", "partly read", "refused", *FAILURES):
        print(f"{outcome:<20} {counts[outcome]:>5}")
    return int(any(counts[outcome] for outcome in FAILURES))


if __name__ == "__main__":
    sys.exit(main())
