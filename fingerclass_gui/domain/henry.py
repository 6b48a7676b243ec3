"""The Henry primary, from the whorls among ten fingers."""

import itertools
from collections.abc import Sequence

from fingerclass_gui.domain.cases import Condition
from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.fingers import Finger
from fingerclass_gui.domain.ncic import UNTOLD

Whorl = bool | None  # None where it can't be told
_VALUES = 16, 8, 4, 2, 1  # of a whorl on fingers 1 and 2, 3 and 4, and so on


def primary(whorls: Sequence[Whorl]) -> str:
    """Such as "29/19", for ten fingers in order. A half with an untold finger is "?"."""
    return "/".join(
        UNTOLD if None in half else str(1 + sum(itertools.compress(_VALUES, half)))
        for half in (whorls[1::2], whorls[::2])
    )


def primaries(fingers: Sequence[Finger]) -> list[str]:
    """The primary, and then every other that the fingers' references lead to.

    A missing or destroyed finger follows its opposite, and if both are gone both are whorls.
    The only one that is missing, and any that is destroyed, is referenced to every class.
    """
    gone = [finger for finger in fingers if finger.condition is not Condition.PRESENT]
    missing = sum(finger.condition is Condition.MISSING for finger in gone)
    free = [one for one in gone if one.condition is Condition.SCARRED or missing == 1]
    found: dict[str, None] = {}
    for choice in itertools.product(*map(_readings, fingers)):
        whorls = list(choice)
        for finger in gone:
            whorls[finger.number - 1] = choice[finger.opposite - 1]
        found.setdefault(primary(whorls))
        for guesses in itertools.product((True, False), repeat=len(free)):
            for finger, guess in zip(free, guesses, strict=True):
                whorls[finger.number - 1] = guess
            found.setdefault(primary(whorls))
    first, *others = found
    return [first, *sorted(others, key=_filing_order)]


def _readings(finger: Finger) -> list[Whorl]:
    """Whether it is a whorl, then the same of its reference if that differs."""
    if finger.condition is not Condition.PRESENT:
        return [True]  # which only an opposite finger that is gone as well takes over
    if not (used := finger.used):
        return [None]
    classes = filter(None, (used.pattern, used.reference))
    return list(dict.fromkeys(pattern is Pattern.WHORL for pattern in classes))


def _filing_order(code: str) -> list[str]:
    return [half.zfill(2) for half in reversed(code.split("/"))]
