"""How often the verdicts and the points are right: python benchmarks/accuracy.py DATA_FOLDER"""

import csv
import itertools
import math
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from fingerclass_gui.api import Pattern, Verdict, classify_files


class Scored(NamedTuple):
    verdict: Verdict
    strict: bool
    with_reference: bool


class PointScore(NamedTuple):
    marked: int
    detected: int
    within_10: int
    within_20: int


def labels(folder: Path) -> list[dict[str, str]]:
    return list(csv.DictReader((folder / "labels.csv").read_text("utf-8").splitlines()))


def verdicts(folder: Path) -> dict[str, Verdict]:
    found = {}
    for result in classify_files(folder, jobs=2):
        if result.verdict is None:
            raise SystemExit(f"{result.file}: {result.error}")
        found[Path(result.file).name] = result.verdict
    return found


def score_primary(folder: Path) -> list[Scored]:
    """Four classes. An unclassifiable print is wrong."""
    found, scores = verdicts(folder), []
    for row in labels(folder):
        verdict = found[row["file"]]
        truths = [Pattern(row[key]).primary for key in ("pattern", "reference") if row[key]]
        scores.append(Scored(verdict, verdict.primary == truths[0], verdict.primary in truths))
    return scores


def score_points(folder: Path) -> PointScore:
    """Pair marked and detected points of one kind one to one, nearest first."""
    rows, distances, detected = labels(folder), [], 0
    for name, verdict in verdicts(folder).items():
        marks = verdict.cores + verdict.deltas
        detected += len(marks)
        pairs = sorted(
            (math.hypot(float(row["x"]) - mark.x, float(row["y"]) - mark.y), i, j)
            for i, row in enumerate(rows)
            for j, mark in enumerate(marks)
            if (row["file"], row["kind"]) == (name, mark.kind)
        )
        while pairs:
            distance, i, j = pairs[0]
            distances.append(distance)
            pairs = [pair for pair in pairs if pair[1] != i and pair[2] != j]
    within = (sum(distance <= reach for distance in distances) for reach in (10, 20))
    return PointScore(len(rows), detected, *within)


def share(hits: Iterable[bool]) -> str:
    """A share with Wilson's 95% interval."""
    values = list(hits)
    n, k, z = len(values), sum(values), 1.96
    if not n:
        return "none"
    middle, half = k + z * z / 2, z * math.sqrt(k * (n - k) / n + z * z / 4)
    low, high = (middle - half) / (n + z * z), (middle + half) / (n + z * z)
    return f"{k}/{n} = {k / n:.1%} ({low:.1%} to {high:.1%})"


def main(data: Path) -> None:
    for name in ("sd4-train", "sd4-test"):
        scores = score_primary(data / name)
        print(f"{name}, 4 classes")
        print("  strict        ", share(s.strict for s in scores))
        print("  with reference", share(s.with_reference for s in scores))
        print("  flagged       ", share(s.verdict.needs_review for s in scores))
        for sure in sorted({s.verdict.confidence or 0 for s in scores} - {0}):
            right = (s.with_reference for s in scores if s.verdict.confidence == sure)
            print(f"  said {sure:.0%} sure  ", share(right))
    marked, detected, within_10, within_20 = score_points(data / "points")
    print(f"points: {marked} marked, {detected} detected")
    print(f"  within 20 px {within_20 / marked:.1%}, within 10 px {within_10 / marked:.1%}")
    print(f"  false {1 - within_20 / detected:.1%}")
    for folder in sorted((data / "flat").iterdir()):
        fingers = defaultdict(list)
        for name, verdict in verdicts(folder).items():
            fingers[name.rpartition("_")[0]].append(verdict)
        pairs = [pair for one in fingers.values() for pair in itertools.combinations(one, 2)]
        print(folder.name)
        print(
            "  pairs agreeing", share(bool(a.primary) and a.primary == b.primary for a, b in pairs)
        )
        print("  flagged       ", share(v.needs_review for one in fingers.values() for v in one))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
