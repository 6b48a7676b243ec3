"""Classes, points, a ridge count and matching, on prints whose truth is known from their making."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np

from fingerclass_gui import api
from fingerclass_gui.engine.fbi.counting import count_between
from fingerclass_gui.search.matcher import THRESHOLD, match
from fingerclass_gui.search.template import make_template
from fingerclass_gui.selftest.checks import Check, Found, sample

# Where the generator put each sample's cores and deltas, as x + yj. A round whorl has its two
# cores at one place.
POINTS: dict[str, tuple[Sequence[complex], Sequence[complex]]] = {
    "A-1": ((), ()),
    "A-2": ((262 + 252j,), (283 + 351j,)),
    "A-3": ((255 + 240j,), (253 + 317j,)),
    "CT-1": ((234 + 198j, 260 + 262j), (112 + 355j, 387 + 371j)),
    "CT-2": ((294 + 236j, 294 + 236j), (169 + 364j,)),
    "CT-3": ((259 + 268j, 259 + 268j), ()),
    "LL-1": ((268 + 207j,), (351 + 332j,)),
    "LL-2": ((304 + 250j,), ()),
    "RL-1": ((268 + 235j,), (168 + 385j,)),
    "RL-2": ((216 + 252j,), ()),
}
NEAR = 12  # px: a little over one ridge, since a core is moved on to its recurve
PERIOD, RIDGES = 10, 17  # px between the drawn ridges, and how many the counting line crosses
TURN = 12  # degrees between a finger's two impressions


def checks(_: Path) -> Iterator[Check]:
    analysis = cache(lambda code: api.analyse(api.read_prints(sample(code))[0]))

    def classes(code: str) -> str:
        verdicts = [api.decide(analysis(code), api.Settings(method)) for method in api.Method]
        wrong = [f"{one.secondary} by {one.method}" for one in verdicts if one.secondary != code]
        return ", ".join(wrong) or f"{code} by {methods}"

    methods = ", ".join(api.Method)
    for code, (cores, deltas) in POINTS.items():
        yield Check(f"Class of sample {code}", f"{code} by {methods}", partial(classes, code))
        expected = _words(cores, deltas) + f", within {NEAR} px" * bool(cores)
        expected += " (the cores by their midpoint)" * (len(set(cores)) < len(cores))
        yield Check(f"Points of sample {code}", expected, partial(_points, analysis, code))
    yield Check("Ridge count across drawn ridges", str(RIDGES), _count)
    yield Check(
        f"Match: sample LL-1 with itself, turned {TURN} degrees and cropped",
        f"a score of {THRESHOLD:g} or more",
        lambda: _score(analysis("LL-1"), _retaken(analysis("LL-1")), mates=True),
    )
    yield Check(
        "Non-match: sample LL-1 with another left loop",
        f"a score below {THRESHOLD:g}",
        lambda: _score(analysis("LL-1"), analysis("LL-2"), mates=False),
    )


def _points(analysis: Callable[[str], api.Analysis], code: str) -> Found:
    marks = analysis(code).marks
    found = [[complex(m.x, m.y) for m in marks if m.kind is kind] for kind in api.Kind]
    return Found(_words(*found), all(map(_agree, found, POINTS[code])))


def _agree(found: Sequence[complex], true: Sequence[complex]) -> bool:
    if len(found) != len(true):
        return False
    if len(set(true)) < len(true):  # a round whorl's cores are found on either side of its centre
        found = [sum(found) / len(found)]
    return all(min(abs(place - other) for other in found) <= NEAR for place in true)


def _words(cores: Sequence[complex], deltas: Sequence[complex]) -> str:
    points = [("core", at) for at in cores] + [("delta", at) for at in deltas]
    return ", ".join(f"{kind} ({at.real:.0f}, {at.imag:.0f})" for kind, at in points) or "none"


def _count() -> str:
    """Upright ridges have their crests at x = 0, 10 and so on. The line's ends lie in furrows."""
    row = 128 - 90 * np.cos(np.arange(400) * 2 * np.pi / PERIOD)
    drawn = api.analyse(api.Print(np.tile(row, (400, 1)).astype(np.uint8)))
    start, end = api.Point(10.5 * PERIOD, 150), api.Point((10.5 + RIDGES) * PERIOD, 240)
    return str(len(count_between(drawn, start, end).crossings))


def _retaken(analysis: api.Analysis) -> api.Analysis:
    turn = cv2.getRotationMatrix2D((256, 256), TURN, 1)
    turned = cv2.warpAffine(analysis.print.pixels, turn, (512, 512), borderValue=(255,))
    return api.analyse(api.Print(turned[80:440, 100:440].astype(np.uint8)))


def _score(one: api.Analysis, other: api.Analysis, *, mates: bool) -> Found:
    score = match(*(make_template(each, api.decide(each)) for each in (one, other))).score
    return Found(f"a score of {score:.1f}", score >= THRESHOLD if mates else score < THRESHOLD)
