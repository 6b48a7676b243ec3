"""The jobs' names, and their timing."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from fingerclass_gui.formats.bundled import SAMPLES

NEW_PRINT = SAMPLES / "synthetic-LL-1-left-loop.png"
LABELS = 10  # given in a session


class Job(StrEnum):
    CLASSIFY = "open and classify"
    CORRECT = "correct a point"
    ADD = "add to a new case"
    REPORT = "report"
    EFS = "export EFS"
    PACKAGE = "blind package"
    ENROL = "enrol"
    QUERY = "query"
    COMPARE = "compare all pairs"
    TRAIN = "train an SVM"
    OPEN = "open"
    EXPORT = "export labels"
    EVALUATE = "evaluate, export a matrix"
    TENPRINT = "one tenprint"
    VERIFY = "verify"
    ADD_ONE = "add a print"
    REPORT_ONE = "report on a print"
    IMPORT = "import a label for each"
    LABEL = f"start a session, label {LABELS}"


class Timing(NamedTuple):
    """`stall` is the longest that the window went without handling events. Both are in seconds."""

    seconds: float
    stall: float = 0.0


class Clock:
    def __init__(self) -> None:
        self.timings: dict[Job, Timing] = {}

    @contextmanager
    def __call__(self, job: Job) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.timings[job] = Timing(time.perf_counter() - start)


# Does the jobs on one input, in an empty folder. A case's copy is `case.fpcase` in that folder.
Script = Callable[[Path, Path], dict[Job, Timing]]
