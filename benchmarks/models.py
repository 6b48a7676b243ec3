"""The shipped classifiers' own figures, before the rules have any say.

    python -m benchmarks.models DATA_FOLDER [--out-of-fold WORK_FOLDER] [--test]

WORK_FOLDER is the one in which the rebuild left its out-of-fold answers. The test set is scored
only on request, so that it stays out of sight while a model is being changed.
"""

import argparse
import csv
import itertools
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from benchmarks.accuracy import LEVELS, labels, share
from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.settings import TRAINABLE_METHODS
from fingerclass_gui.engine.models.ensemble import FREQUENCIES, StagePrediction
from fingerclass_gui.engine.models.files import SHIPPED_NAMES, load_model
from fingerclass_gui.engine.pipeline import analyse
from fingerclass_gui.formats.images.read import read_images

COLLECTIONS = ("sd4-train", "sd4-small", "sd4-crops")
BANDS = (0.0, 0.6, 0.8, 0.95, 1.01)  # of confidence
Row = dict[str, str]


def right(row: Row, answer: Pattern, classes: int = 5, *, strict: bool = False) -> bool:
    truths = [row["pattern"]] if strict else [row["pattern"], row["reference"]]
    return LEVELS[classes](answer) in {LEVELS[classes](Pattern(one)) for one in truths if one}


def report(title: str, rows: list[Row], looks: list[StagePrediction]) -> None:
    pairs = list(zip(rows, looks, strict=True))
    print(title)
    for classes in LEVELS:
        for strict, words in ((False, "with reference"), (True, "strict        ")):
            hits = (right(row, look.pattern, classes, strict=strict) for row, look in pairs)
            print(f"  {classes} classes, {words}", share(hits))
    print("  doubtful       ", share(not look.settled for look in looks))
    print("  the rest, right", share(right(row, one.pattern) for row, one in pairs if one.settled))
    for low, high in itertools.pairwise(BANDS):
        if band := [(row, look) for row, look in pairs if low <= look.confidence < high]:
            said = np.mean([look.confidence for _, look in band])
            hits = (right(row, look.pattern, strict=True) for row, look in band)
            print(f"  said {said:.1%} sure, strictly right", share(hits))


def out_of_fold(work: Path) -> None:
    """Cross-validation by card, for all real training prints and for each collection."""
    for name in TRAINABLE_METHODS:
        threshold = load_model(name).stages[-1].threshold
        answers = list(csv.DictReader((work / f"{name}.csv").read_text("utf-8").splitlines()))
        for collections in (COLLECTIONS, *zip(COLLECTIONS)):
            rows = [row for row in answers if row["collection"] in collections]
            shares = ({one: float(row[one]) for one in Pattern} for row in rows)
            looks = [StagePrediction("", each, threshold) for each in shares]
            report(f"{name}, out of fold, {', '.join(collections)}", rows, looks)
            if collections == COLLECTIONS:
                print(f"  weighted to real frequencies, right {_as_in_people(rows, looks):.1%}")


def _as_in_people(rows: list[Row], looks: list[StagePrediction]) -> float:
    """The share right with reference, if each pattern were as common as it is in people."""
    counts, usual = (
        Counter(row["pattern"] for row in rows),
        dict(zip(Pattern, FREQUENCIES, strict=True)),
    )
    weights = [usual[Pattern(row["pattern"])] / counts[row["pattern"]] for row in rows]
    hits = [right(row, look.pattern) for row, look in zip(rows, looks, strict=True)]
    return float(np.average(hits, weights=weights))


def held_out(folder: Path) -> None:
    rows = labels(folder)
    prints = [read_images(folder / row["file"], 500)[0] for row in rows]
    analyses = [analyse(print_) for print_ in prints]
    for name in SHIPPED_NAMES:
        model = load_model(name)
        predictions = [model.predict(analysis) for analysis in analyses]
        report(f"{name}, {folder.name}", rows, [one.stages[-1] for one in predictions])
        start = time.process_time()
        looks = [len(model.predict(analysis).stages) for analysis in analyses]
        print(f"  {(time.process_time() - start) * 1000 / len(rows):.2f} ms a print")
        print("  given a second look", share(count > 1 for count in looks))


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--out-of-fold", type=Path)
    parser.add_argument("--test", action="store_true")
    given = parser.parse_args()
    cv2.setNumThreads(1)
    if given.out_of_fold:
        out_of_fold(given.out_of_fold)
    if given.test:
        held_out(given.data / "sd4-test")


if __name__ == "__main__":
    main()
