"""Which of the FBI's details a verdict gets, by its pattern.

To add one, give it a field in `Details`, and measure it in `ridge_count` or `whorls`, or here.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.fbi import NO_DETAILS, Details, Subclass
from fingerclass_gui.domain.points import Point
from fingerclass_gui.domain.verdict import Verdict
from fingerclass_gui.engine.fbi.ridge_count import NO_RIDGE, loop_details
from fingerclass_gui.engine.fbi.whorls import whorl_details
from fingerclass_gui.engine.rules.landmarks import Landmarks
from fingerclass_gui.engine.rules.published import secondary_for
from fingerclass_gui.engine.rules.walk import Measurement, threshold_step

LOOPS = (Pattern.LEFT_LOOP, Pattern.RIGHT_LOOP)
OF_THE_REFERENCE = "The ridge count is that of the reference class: a tented arch has none."
HARD_TO_READ = "The ridges are hard to read, so check where the cores and deltas lie."
SURE_LOOP_RIDGES = 5  # a count that few of NIST's tented arches reach


def details_of(
    verdict: Verdict, landmarks: Landmarks, crossings: Iterable[Point] | None, line: Sequence[Point]
) -> Details:
    """The details of a verdict. `crossings` and their `line` are an examiner's, unturned."""
    details = _measured(verdict, landmarks, crossings, line)
    by_machine = not landmarks.edited and crossings is None
    told = (
        details.count or details.tracing or (verdict.pattern is Pattern.WHORL and details.subclass)
    )
    if told and by_machine and landmarks.analysis.foreground.learned:
        return replace(details, doubts=(*details.doubts, HARD_TO_READ))
    return details


def _measured(
    verdict: Verdict, landmarks: Landmarks, crossings: Iterable[Point] | None, line: Sequence[Point]
) -> Details:
    match verdict.pattern:
        case Pattern.PLAIN_ARCH:
            return Details(Subclass.PLAIN_ARCH)
        case Pattern.TENTED_ARCH:
            # A reference is searched too, and a loop cannot be searched without its count.
            loop = NO_DETAILS
            if verdict.reference in LOOPS:
                loop = loop_details(landmarks, verdict.reference, crossings, line)
            if not loop.ridge_count:
                return Details(Subclass.TENTED_ARCH)
            doubts = (OF_THE_REFERENCE, *loop.doubts)
            return replace(loop, subclass=Subclass.TENTED_ARCH, doubts=doubts)
        case Pattern.LEFT_LOOP | Pattern.RIGHT_LOOP:
            return loop_details(landmarks, verdict.pattern, crossings, line)
        case Pattern.WHORL:
            return whorl_details(landmarks)
    return NO_DETAILS


def agreeing_with_count(verdict: Verdict, landmarks: Landmarks) -> Verdict:
    """A corrected verdict, flagged where its ridge count speaks against its class.

    A tented arch with a loop's count becomes that loop. A loop with no ridge stays one, since a
    smudge may hide its ridges, or the examiner may be about to tick them.
    """
    details, tent = verdict.details, Pattern.TENTED_ARCH
    count = details.ridge_count
    if verdict.pattern in LOOPS and count == 0:
        return replace(verdict, doubts=(*verdict.doubts, NO_RIDGE), reference=tent)
    if verdict.pattern is not tent or count is None or count < SURE_LOOP_RIDGES:
        return verdict
    assert verdict.reference
    doubts = tuple(doubt for doubt in details.doubts if doubt != OF_THE_REFERENCE)
    question = "Are there more ridges from delta to core than a tented arch has?"
    outcomes = "a loop, and no tented arch", "few enough"
    step = threshold_step("too_many", question, Measurement(count), SURE_LOOP_RIDGES, outcomes)
    return replace(
        verdict,
        secondary=secondary_for(verdict.reference, landmarks, verdict.thresholds),
        reference=tent,
        confidence=None,
        doubts=(f"It looks like a tented arch, but a count of {count} ridges makes it a loop.",),
        details=replace(details, subclass=None, doubts=doubts, trace=(*details.trace, step)),
    )
