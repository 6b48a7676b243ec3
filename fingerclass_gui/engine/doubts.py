"""Why a verdict of the published rules needs review. Doubts never change the class."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fingerclass_gui.domain.classes import Pattern, Secondary
from fingerclass_gui.domain.trace import Step
from fingerclass_gui.engine.scene import Scene

WEAK_STRENGTH = 0.2
LEAST_CLEAR_SHARE = 0.4  # of the foreground
CLOSE_MM = 0.5  # one ridge: a point is not placed better than this
LOOP_SPAN_MM = 2.5  # core to delta: five ridges, which few tented arches reach
SHARP_BEND = 35.0  # degrees per mm: the crest of a tented arch or of a loop too small to detect
SHALLOW_SUMMIT_MM = 5.5
LEAST_LEAN = 8.0  # degrees from straight down, before a core's opening tells left from right

UNDOUBTED = 0.97  # the share right of training prints that raise no doubt


class Doubt(NamedTuple):
    """A sentence for the examiner, and the pattern that the print may be instead.

    `share_right` is roughly how many of the training prints that raise it get the right class.
    benchmarks/accuracy.py checks these figures.
    """

    share_right: float
    sentence: str
    reference: Pattern | None = None


def find_doubts(scene: Scene, secondary: Secondary, trace: Sequence[Step]) -> list[Doubt]:
    """Every reason to distrust a class."""
    steps = {step.rule: step for step in trace}
    doubts: list[Doubt] = []
    if "theta" in steps:
        doubts += _core_only(scene, secondary.pattern)
    if "dx_upper" in steps:
        doubts += _core_and_delta(scene, secondary.pattern, steps["dx_upper"])
    if "bend" in steps:
        doubts += _no_points(steps["bend"], steps["summit"])
    return [*doubts, *_poor_evidence(scene)]


def weak_points(scene: Scene, share_right: float) -> Iterator[Doubt]:
    """One doubt, if the ridges hardly bear out a detected point."""
    weak = {m.kind for m in scene.marks if m.strength is not None and m.strength < WEAK_STRENGTH}
    if weak:
        kinds = " and a ".join(sorted(weak))
        yield Doubt(share_right, f"The ridges give little support to a {kinds}.")


def _core_only(scene: Scene, pattern: Pattern) -> Iterator[Doubt]:
    other = Pattern.LEFT_LOOP if pattern is Pattern.RIGHT_LOOP else Pattern.RIGHT_LOOP
    opening = _opening(scene)
    yield Doubt(0.65, "With no delta, θ decides, and it depends on where the finger was put.")
    if opening is other:
        yield Doubt(0.1, f"The core opens as a {other.words.lower()}’s does.", other)


def _core_and_delta(scene: Scene, pattern: Pattern, dx: Step) -> Iterator[Doubt]:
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
        yield Doubt(0.6, sentence, _opening(scene) or loop)


def _no_points(bend: Step, summit: Step) -> Iterator[Doubt]:
    if bend.value > SHARP_BEND:
        sentence = "The ridges bend sharply: a tent or a small loop may have been missed."
        yield Doubt(0.75, sentence, Pattern.TENTED_ARCH)
    if summit.value < SHALLOW_SUMMIT_MM:
        yield Doubt(0.85, "The ridges bend most near the edge: the pattern may lie beyond it.")


def _poor_evidence(scene: Scene) -> Iterator[Doubt]:
    yield from weak_points(scene, 0.75)
    foreground = scene.analysis.foreground
    if foreground.clear_mm2 < LEAST_CLEAR_SHARE * foreground.area_mm2:
        yield Doubt(0.7, "Most of the print is smudged or faint.")


def _opening(scene: Scene) -> Pattern | None:
    """The loop that the direction of the only core suggests, if it suggests one."""
    for direction in scene.cores[0].directions:
        rightwards = math.cos(math.radians(direction))
        if abs(rightwards) > math.sin(math.radians(LEAST_LEAN)):
            return Pattern.RIGHT_LOOP if rightwards > 0 else Pattern.LEFT_LOOP
    return None
