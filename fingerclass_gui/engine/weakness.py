"""Evidence too weak for any method to be trusted, however sure it is of its class."""

from collections.abc import Iterator
from dataclasses import replace

from fingerclass_gui.domain.positions import CONTACTLESS, is_latent
from fingerclass_gui.domain.prints import PpiSource
from fingerclass_gui.domain.scale import STANDARD_PPI
from fingerclass_gui.domain.verdict import Verdict
from fingerclass_gui.engine.scene import Scene

LEAST_CLEAR_MM2 = 45.0  # fourteen ridges square; about 1% of rolled and flat prints show less
LEAST_CLEAR_SHARE = 0.2  # of the foreground; about 1% of rolled prints have less
LEAST_AREA_MM2 = 100.0  # a smaller fragment may leave out a core and both deltas
NEAR_EDGE_MM = 4.5  # the sharpest bend of a rolled arch is deeper inside than this
# ANSI/NIST's codes.
NO_FINGERTIP = frozenset([*range(19, 40), *range(60, 87)])  # a tip, joints, a palm or a foot


def with_weaknesses(verdict: Verdict, scene: Scene) -> Verdict:
    """The verdict with a doubt for each weakness. Its class never changes."""
    found = tuple(_weaknesses(scene)) if verdict.secondary else ()
    return replace(verdict, doubts=verdict.doubts + found) if found else verdict


def _weaknesses(scene: Scene) -> Iterator[str]:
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
    if foreground.clear_mm2 < max(LEAST_CLEAR_MM2, LEAST_CLEAR_SHARE * foreground.area_mm2):
        yield f"The evidence is weak: only {foreground.clear_mm2:.0f} mm² shows clear ridges."
    elif foreground.area_mm2 < LEAST_AREA_MM2:
        yield f"The evidence is weak: the print is a fragment of {foreground.area_mm2:.0f} mm²."
    elif not scene.marks and scene.analysis.summit.depth_mm < NEAR_EDGE_MM:
        yield "The evidence is weak: this may be a tip that misses the pattern area."
