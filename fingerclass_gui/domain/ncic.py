"""A finger's two characters in the NCIC fingerprint classification."""

from dataclasses import replace
from typing import NamedTuple

from fingerclass_gui.domain.cases import Condition
from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.fbi import Side, Subclass
from fingerclass_gui.domain.fingers import Finger, Impression

UNTOLD = "?"  # stands for a character that can't be told, and is no part of any real code
RADIAL = 50  # is added to a radial loop's count, so no count can reach it
_WHORLS = {
    Subclass.PLAIN_WHORL: "P",
    Subclass.CENTRAL_POCKET: "C",
    Subclass.DOUBLE_LOOP: "D",
    Subclass.ACCIDENTAL: "X",
}
_ARCHES = {Pattern.PLAIN_ARCH: "AA", Pattern.TENTED_ARCH: "TT"}
_LOST = {Condition.MISSING: "XX", Condition.SCARRED: "SR"}


class Code(NamedTuple):
    """`why` gives the reason for any question mark in `text`."""

    text: str
    why: str = ""


def code_of(finger: Finger) -> Code:
    if finger.condition in _LOST:
        return Code(_LOST[finger.condition])
    if finger.used:
        return _code(finger, finger.used)
    if finger.hidden:
        return _untold("it is hidden from you")
    if unsettled := [one.unsettled for one in finger.impressions if one.unsettled]:
        return _untold(unsettled[0])
    if any(one.pattern for one in finger.impressions):
        return _untold("the prints that claim it differ in class")
    return _untold("its print has no class" if finger.impressions else "it has no print")


def reference_code(finger: Finger) -> str | None:
    """Its code as its reference class. Only a tented arch has a count for that."""
    if not (used := finger.used) or used.reference in (None, used.pattern):
        return None
    count = used.ridge_count if used.pattern is Pattern.TENTED_ARCH else None
    bare = replace(used, pattern=used.reference, subclass=None, ridge_count=count, tracing=None)
    return _code(finger, bare).text


def _code(finger: Finger, used: Impression) -> Code:
    if used.pattern in _ARCHES:
        return Code(_ARCHES[used.pattern])
    if used.pattern is Pattern.WHORL:
        kind = _WHORLS.get(used.subclass) if used.subclass else None
        lacks = " and ".join(["kind"] * (not kind) + ["tracing"] * (not used.tracing))
        why = lacks and f"the whorl’s {lacks} can’t be told"
        return Code(f"{kind or UNTOLD}{used.tracing or UNTOLD}", why)
    side, count = finger.side(used), used.ridge_count
    if side is None:
        return _untold("the print may be a mirror image, so ulnar can’t be told from radial")
    if count is None:
        return _untold(f"the {side} loop has no ridge count")
    if not 0 < count < RADIAL:
        return _untold(f"the {side} loop counts {count}, and the code holds 1 to {RADIAL - 1}")
    return Code(f"{count + RADIAL * (side is Side.RADIAL):02}")


def _untold(why: str) -> Code:
    return Code(2 * UNTOLD, why)
