"""REWRITE THIS DOCSTRING.

Why a verdict of the published rules needs review. Doubts never change the class.

Why a verdict of the `flow` rules needs review. Doubts never change the class.

Each share is of five patterns, with reference. docs/flow.md gives the counts behind them.

Evidence too weak for any method to be trusted, however sure it is of its class.

How far the points that a detail stands on can be trusted.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from fingerclass_gui.domain.classes import Pattern, Secondary
from fingerclass_gui.domain.points import Kind, Mark
from fingerclass_gui.domain.positions import CONTACTLESS, is_latent
from fingerclass_gui.domain.rules import Step
from fingerclass_gui.domain.scale import STANDARD_PPI, PpiSource
from fingerclass_gui.domain.verdict import Verdict
from fingerclass_gui.engine.points.flow_lines import LINE_STEP, turn_between
from fingerclass_gui.engine.ridges.grid import CELL_MM
from fingerclass_gui.engine.rules.flow import CLOSE_RIDGES, LOOP_RIDGES
from fingerclass_gui.engine.rules.landmarks import Landmarks

WEAK_STRENGTH = 0.2
SMUDGED_CLEAR_SHARE = 0.4  # of the foreground
CLOSE_MM = 0.5  # one ridge: a point is not placed better than this
LOOP_SPAN_MM = 2.5  # core to delta: five ridges, which few tented arches reach
SHARP_BEND = 35.0  # degrees per mm: the crest of a tented arch or of a loop too small to detect
SHALLOW_BEND_MM = 5.5
MIN_LEAN = 8.0  # degrees from straight down, before a core's opening tells left from right

PUBLISHED_CONFIDENCE = 0.97  # the share right of training prints that raise no doubt

CLOSE_KINK = 5.0  # degrees per mm: two impressions of one arch differ by about this
CLOSE_COURSE = 20.0  # degrees: a usual tilt
NEARLY_CURLED = 110.0  # degrees from the core's opening
SHORT_AXIS_MM = 4.0  # most whorls have their second core further down than this
ARCH_CLEAR_SHARE = 0.45  # of the foreground: with less, a small loop is easily lost
CLEAR_STRENGTH = 0.4  # in strength: every SD4 training print with four such points is a whorl

FLOW_CONFIDENCE = 0.96  # the share right of training prints that raise no doubt

_LEFT, _RIGHT = Pattern.LEFT_LOOP, Pattern.RIGHT_LOOP
_OTHER_LOOP = {_LEFT: _RIGHT, _RIGHT: _LEFT}

MIN_CLEAR_MM2 = 45.0  # fourteen ridges square; about 1% of rolled and flat prints show less
MIN_CLEAR_SHARE = 0.2  # of the foreground; about 1% of rolled prints have less
MIN_AREA_MM2 = 100.0  # a smaller fragment may leave out a core and both deltas
NEAR_EDGE_MM = 4.5  # the sharpest bend of a rolled arch is deeper inside than this
# ANSI/NIST's codes.
NO_FINGERTIP = frozenset([*range(19, 40), *range(60, 87)])  # a tip, joints, a palm or a foot

FAINT_STRENGTH = (
    0.22  # in strength: counts from fainter points often differ between two impressions
)


class Doubt(NamedTuple):
    """A sentence for the examiner, and the pattern that the print may be instead.

    `share_right` is roughly how many of the training prints that raise it get the right class.
    benchmarks/accuracy.py checks these figures.
    """

    share_right: float
    sentence: str
    reference: Pattern | None = None


def published_doubts(scene: Landmarks, secondary: Secondary, trace: Sequence[Step]) -> list[Doubt]:
    """Every reason to distrust a class."""
    steps = {step.rule: step for step in trace}
    doubts: list[Doubt] = []
    if "theta" in steps:
        doubts += _theta_doubts(scene, secondary.pattern)
    if "dx_upper" in steps:
        doubts += _dx_doubts(scene, secondary.pattern, steps["dx_upper"])
    if "bend" in steps:
        doubts += _bend_doubts(steps["bend"], steps["summit"])
    return [*doubts, *_poor_evidence(scene)]


def _weak_points(scene: Landmarks, share_right: float) -> Iterator[Doubt]:
    """One doubt, if the ridges hardly bear out a detected point."""
    weak = {m.kind for m in scene.marks if m.strength is not None and m.strength < WEAK_STRENGTH}
    if weak:
        kinds = " and a ".join(sorted(weak))
        yield Doubt(share_right, f"The ridges give little support to a {kinds}.")


def _theta_doubts(scene: Landmarks, pattern: Pattern) -> Iterator[Doubt]:
    other = Pattern.LEFT_LOOP if pattern is Pattern.RIGHT_LOOP else Pattern.RIGHT_LOOP
    opening = _loop_by_opening(scene)
    yield Doubt(0.65, "With no delta, θ decides, and it depends on where the finger was put.")
    if opening is other:
        yield Doubt(0.1, f"The core opens as a {other.words.lower()}’s does.", other)


def _dx_doubts(scene: Landmarks, pattern: Pattern, dx: Step) -> Iterator[Doubt]:
    core, delta = scene.cores[0], scene.deltas[0]
    loop = Pattern.LEFT_LOOP if delta.x > core.x else Pattern.RIGHT_LOOP
    is_arch = pattern is Pattern.TENTED_ARCH
    span = math.hypot(delta.x - core.x, delta.y - core.y) * scene.analysis.print.mm_per_pixel
    if delta.y < core.y:
        yield Doubt(0.3, "The delta lies above the core. Is the print upright?")
    elif any(0 <= direction <= 180 for direction in core.directions):
        yield Doubt(0.3, "The core opens upwards. Is the print upright?")
    if abs(dx.value - dx.threshold) < CLOSE_MM:
        other = loop if is_arch else Pattern.TENTED_ARCH
        yield Doubt(0.6, "Δx is within a ridge of the line between arch and loop.", other)
    if is_arch and span > LOOP_SPAN_MM:
        sentence = "Core and delta are as far apart as in a tilted loop."
        yield Doubt(0.6, sentence, _loop_by_opening(scene) or loop)


def _bend_doubts(bend: Step, summit: Step) -> Iterator[Doubt]:
    if bend.value > SHARP_BEND:
        sentence = "The ridges bend sharply: a tent or a small loop may have been missed."
        yield Doubt(0.75, sentence, Pattern.TENTED_ARCH)
    if summit.value < SHALLOW_BEND_MM:
        yield Doubt(0.85, "The ridges bend most near the edge: the pattern may lie beyond it.")


def _poor_evidence(scene: Landmarks) -> Iterator[Doubt]:
    yield from _weak_points(scene, 0.75)
    foreground = scene.analysis.foreground
    if foreground.clear_mm2 < SMUDGED_CLEAR_SHARE * foreground.area_mm2:
        yield Doubt(0.7, "Most of the print is smudged or faint.")


def _loop_by_opening(scene: Landmarks) -> Pattern | None:
    """The loop that the direction of the only core suggests, if it suggests one."""
    for direction in scene.cores[0].directions:
        rightwards = math.cos(math.radians(direction))
        if abs(rightwards) > math.sin(math.radians(MIN_LEAN)):
            return Pattern.RIGHT_LOOP if rightwards > 0 else Pattern.LEFT_LOOP
    return None


def flow_doubts(scene: Landmarks, secondary: Secondary, trace: Sequence[Step]) -> list[Doubt]:
    """Every reason to distrust a class, the gravest first."""
    steps, pattern = {step.rule: step for step in trace}, secondary.pattern
    doubts = list(_point_doubts(scene))
    if "kink" in steps:
        doubts += _kink_doubts(scene, pattern, steps)
    if "curl" in steps:
        doubts += _curl_doubts(scene, pattern, steps["curl"])
    if "course" in steps:
        doubts += _course_doubts(scene, pattern, steps["course"])
    if "between" in steps and round(abs(steps["between"].value - LOOP_RIDGES), 9) < CLOSE_RIDGES:
        other = Pattern.TENTED_ARCH if pattern in _OTHER_LOOP else _likeliest_loop(scene)
        doubts.append(Doubt(0.65, "It is within a ridge of the line between arch and loop.", other))
    if scene.edited:
        doubts += _edit_doubts(scene)
    return sorted(doubts, key=lambda doubt: doubt.share_right)


def _point_doubts(scene: Landmarks) -> Iterator[Doubt]:
    cores, deltas = len(scene.cores), len(scene.deltas)
    if (cores, deltas) == (0, 1):
        yield Doubt(0.1, "There is a delta but no core: a loop’s core may be hidden.")
    if cores < 2 <= deltas:
        loop = _likeliest_loop(scene) if cores else None
        yield Doubt(0.6, "Two deltas make it a whorl, but its cores were not both found.", loop)
    if max(cores, deltas) > 2:
        yield Doubt(0.8, "There are more points than a common pattern has.")
    yield from _weak_points(scene, 0.85)


def _kink_doubts(scene: Landmarks, pattern: Pattern, steps: Mapping[str, Step]) -> Iterator[Doubt]:
    kink, foreground = steps["kink"], scene.analysis.foreground
    if pattern is Pattern.TENTED_ARCH:
        sentence = "The ridges kink, but show no core or delta."
        yield Doubt(0.6, sentence, Pattern.PLAIN_ARCH)
    elif kink.value > kink.threshold - CLOSE_KINK:
        yield Doubt(0.8, "The ridges kink much as in a tent.", Pattern.TENTED_ARCH)
    if foreground.clear_mm2 < ARCH_CLEAR_SHARE * foreground.area_mm2:
        sentence = "Most of the print is smudged or faint, and may hide a tent or a small loop."
        yield Doubt(0.8, sentence, Pattern.TENTED_ARCH if pattern is Pattern.PLAIN_ARCH else None)
    if steps["summit"].value < SHALLOW_BEND_MM:
        yield Doubt(0.85, "The ridges bend most near the edge: the pattern may lie beyond it.")


def _curl_doubts(scene: Landmarks, pattern: Pattern, curl: Step) -> Iterator[Doubt]:
    if pattern is Pattern.WHORL:
        yield Doubt(
            0.75, "The axis turns back, but no second core was found.", _likeliest_loop(scene)
        )
    elif curl.value > NEARLY_CURLED:
        yield Doubt(0.3, "The axis curls much as in a whorl.", Pattern.WHORL)


def _course_doubts(scene: Landmarks, pattern: Pattern, course: Step) -> Iterator[Doubt]:
    if len(scene.axis.line) * LINE_STEP * CELL_MM < SHORT_AXIS_MM:
        yield Doubt(0.7, "Little of the print shows below the core.", Pattern.WHORL)
    if abs(course.value) < CLOSE_COURSE:
        sentence = "The axis runs almost straight down, so a tilt could change its side."
        yield Doubt(0.7, sentence, _OTHER_LOOP[pattern])


def _edit_doubts(scene: Landmarks) -> Iterator[Doubt]:
    """Where a person's points and the ridges disagree. Such a verdict needs no measured share."""
    added = [mark for mark in scene.marks if not scene.same_point(mark, scene.detected)]
    dropped = [mark for mark in scene.detected if not scene.same_point(mark, scene.marks)]
    unseen = {m.kind for m in added if (scene.in_flow(m).strength or 0) < WEAK_STRENGTH}
    unmarked = {mark.kind for mark in dropped if (mark.strength or 0) >= CLEAR_STRENGTH}
    for kind in Kind:
        if kind in unseen:
            yield Doubt(0, f"The ridge flow shows no {kind} where one is marked.")
        elif kind in unmarked:
            yield Doubt(0, f"The ridge flow shows a clear {kind} that is not marked.")


def _likeliest_loop(scene: Landmarks) -> Pattern:
    """The loop that the print would be, by its best delta or else by the swing of its axis."""
    if scene.deltas:
        delta = max(scene.deltas, key=lambda mark: mark.strength or 1)
        return _LEFT if scene.axis.beside(scene.place(delta))[1] else _RIGHT
    return _LEFT if turn_between(scene.axis.opening, scene.axis.ending) < 0 else _RIGHT


def with_quality_doubts(verdict: Verdict, scene: Landmarks) -> Verdict:
    """The verdict with a doubt for each weakness. Its class never changes."""
    found = tuple(_quality_doubts(scene)) if verdict.secondary else ()
    return replace(verdict, doubts=verdict.doubts + found) if found else verdict


def _quality_doubts(scene: Landmarks) -> Iterator[str]:
    print_, foreground = scene.analysis.print, scene.analysis.foreground
    yield from print_.stored.doubts
    if is_latent(print_.impression):
        yield "The file calls it a latent, which may be partial, distorted or turned."
    if print_.impression in CONTACTLESS:
        yield "The file calls it a photograph of a finger, which may be mirrored."
    if print_.position in NO_FINGERTIP:
        yield "The file calls it a tip, a joint, or part of a palm or a foot."
    # On book plates, one sure verdict in ten is wrong.
    if print_.ppi_source is PpiSource.ESTIMATED and print_.ppi < STANDARD_PPI:
        yield "The image is coarse and its scale a guess: a single recurve may not show."
    if foreground.clear_mm2 < max(MIN_CLEAR_MM2, MIN_CLEAR_SHARE * foreground.area_mm2):
        yield f"The evidence is weak: only {foreground.clear_mm2:.0f} mm² shows clear ridges."
    elif foreground.area_mm2 < MIN_AREA_MM2:
        yield f"The evidence is weak: the print is a fragment of {foreground.area_mm2:.0f} mm²."
    elif not scene.marks and scene.analysis.summit.depth_mm < NEAR_EDGE_MM:
        yield "The evidence is weak: this may be a tip that misses the pattern area."


def trust(mark: Mark) -> float:
    """A person's mark comes before any that was detected."""
    return 2.0 if mark.strength is None else mark.strength


def faint_point_doubts(marks: Iterable[Mark]) -> tuple[str, ...]:
    faint = {mark.kind for mark in marks if trust(mark) < FAINT_STRENGTH}
    return tuple(f"A {kind} is faint, so check where it lies." for kind in Kind if kind in faint)
