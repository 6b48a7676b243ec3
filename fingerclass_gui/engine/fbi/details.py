"""The details that apply to a verdict's pattern."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.fbi import NO_DETAILS, Details, Subclass
from fingerclass_gui.domain.points import Point
from fingerclass_gui.domain.verdict import Verdict
from fingerclass_gui.engine.fbi.loops import loop_details
from fingerclass_gui.engine.fbi.whorls import whorl_details
from fingerclass_gui.engine.scene import Scene

LOOPS = (Pattern.LEFT_LOOP, Pattern.RIGHT_LOOP)
OF_THE_REFERENCE = "The ridge count is that of the reference class: a tented arch has none."


def details_of(
    verdict: Verdict, scene: Scene, crossings: Iterable[Point] | None, line: Sequence[Point]
) -> Details:
    """`crossings` and their `line` are an examiner's, on the unturned image."""
    match verdict.pattern:
        case Pattern.PLAIN_ARCH:
            return Details(Subclass.PLAIN_ARCH)
        case Pattern.TENTED_ARCH:
            # A reference is searched too, and a loop cannot be searched without its count.
            loop = NO_DETAILS
            if verdict.reference in LOOPS:
                loop = loop_details(scene, verdict.reference, crossings, line)
            if not loop.ridge_count:
                return Details(Subclass.TENTED_ARCH)
            doubts = (OF_THE_REFERENCE, *loop.doubts)
            return replace(loop, subclass=Subclass.TENTED_ARCH, doubts=doubts)
        case Pattern.LEFT_LOOP | Pattern.RIGHT_LOOP:
            return loop_details(scene, verdict.pattern, crossings, line)
        case Pattern.WHORL:
            return whorl_details(scene)
    return NO_DETAILS
