"""REWRITE THIS DOCSTRING.

One of a subject's ten fingers: its impressions, and what is known of each.

A subject's ten fingers, with the codes that they are filed and searched under.

A finger's two characters in the NCIC fingerprint classification.

The Henry primary, from the whorls among ten fingers.

What looks wrong on a card. A slap is taken in one press, so it shows the true order.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from fingerclass_gui.domain.cases import FingerCondition
from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.fbi import Side, Subclass, Tracing, detail_words, side_of
from fingerclass_gui.domain.positions import finger_words

_UNKNOWN = "?"  # stands for a character that can't be told, and is no part of any real code
NCIC_RADIAL_OFFSET = 50  # is added to a radial loop's count, so no count can reach it
_NCIC_WHORLS = {
    Subclass.PLAIN_WHORL: "P",
    Subclass.CENTRAL_POCKET: "C",
    Subclass.DOUBLE_LOOP: "D",
    Subclass.ACCIDENTAL: "X",
}
_NCIC_ARCHES = {Pattern.PLAIN_ARCH: "AA", Pattern.TENTED_ARCH: "TT"}
_NCIC_CONDITIONS = {FingerCondition.MISSING: "XX", FingerCondition.SCARRED: "SR"}

IsWhorl = bool | None  # None where it can't be told
_WHORL_VALUES = 16, 8, 4, 2, 1  # of a whorl on fingers 1 and 2, 3 and 4, and so on


class ClassBasis(StrEnum):
    """What a class rests on, the most authoritative first."""

    PEOPLE = "people"
    CORRECTED = "corrected"
    MACHINE = "machine"


@dataclass(frozen=True)
class Impression:
    """A print of a finger, and its class. `by` says in words whose class that is.

    `borrowed` is the same for a subclass, count or tracing that people left to a verdict.
    `unsettled` says why it has no class, where that awaits a person and no other print will do.
    `reason` is why people could not classify it.
    `maybe_mirrored`: its file suggests a mirror image, and nobody has turned it back.
    """

    print_id: int
    name: str
    plain: bool = False
    pattern: Pattern | None = None
    reference: Pattern | None = None
    subclass: Subclass | None = None
    ridge_count: int | None = None
    tracing: Tracing | None = None
    basis: ClassBasis = ClassBasis.MACHINE
    by: str = "the machine"
    borrowed: str = ""
    unsettled: str = ""
    reason: str = ""
    needs_review: bool = False
    doubts: tuple[str, ...] = ()  # on a verdict's subclass, count or tracing
    mirrored: bool = False
    maybe_mirrored: bool = False

    @property
    def patterns(self) -> set[Pattern]:
        """Its class and its reference."""
        return {pattern for pattern in (self.pattern, self.reference) if pattern}


@dataclass(frozen=True)
class TenprintFinger:
    """`number` runs from 1, the right thumb, to 10. A `hidden` finger has no impressions.

    `amputated` and `has_scar` are what its file says, whatever its `condition` has come to be.
    """

    number: int
    impressions: tuple[Impression, ...] = ()
    condition: FingerCondition = FingerCondition.PRESENT
    hidden: bool = False
    amputated: bool = False
    has_scar: bool = False

    def claims(self, *, plain: bool) -> list[Impression]:
        """Its rolled or its plain impressions: classified first, then the most authoritative."""
        kind = (one for one in self.impressions if one.plain == plain)
        return sorted(kind, key=lambda one: (not one.pattern, list(ClassBasis).index(one.basis)))

    def best(self, *, plain: bool) -> Impression | None:
        """The classified impression of one kind, unless one as authoritative contradicts it."""
        claims = [one for one in self.claims(plain=plain) if one.pattern]
        equals = {one.pattern for one in claims if one.basis is claims[0].basis}
        return claims[0] if len(equals) == 1 else None

    @property
    def used(self) -> Impression | None:
        """What it is classified by: the rolled impression, or the plain if that has no class."""
        if self.condition is not FingerCondition.PRESENT:
            return None
        rolled = self.claims(plain=False)
        return self.best(plain=not any(one.pattern or one.unsettled for one in rolled))

    def side(self, impression: Impression) -> Side | None:
        return None if impression.maybe_mirrored else side_of(impression.pattern, self.number)

    @property
    def opposite(self) -> int:
        """The number of the same finger on the other hand."""
        return (self.number + 4) % 10 + 1


class TenprintRemark(NamedTuple):
    """Sentences on the `fingers` with these numbers."""

    fingers: tuple[int, ...]
    text: str


@dataclass(frozen=True)
class Tenprint:
    """`fingers` are all ten, in order. `key` stands for the subject in the case's history.

    `unplaced` are the subject's prints that are of none of the ten, by id. In a code, "?" stands
    for what can't be told, and `untold` says why.
    """

    subject: str
    fingers: tuple[TenprintFinger, ...]
    key: str = ""
    unplaced: tuple[int, ...] = ()

    @property
    def print_ids(self) -> list[int]:
        """The prints on the card, which leaves out any that is hidden."""
        return [one.print_id for finger in self.fingers for one in finger.impressions]

    @cached_property
    def codes(self) -> list[str]:
        """Each finger's two characters."""
        return [_ncic_code(finger).text for finger in self.fingers]

    @property
    def ncic(self) -> str:
        return "".join(self.codes)

    @property
    def ncic_references(self) -> list[tuple[str, str]]:
        """For each finger whose reference class has another code: the whole code, and words."""
        found = []
        for n, finger in enumerate(self.fingers):
            code, reference = _ncic_reference_code(finger), finger.used and finger.used.reference
            if code and reference and code != self.codes[n]:
                words = f"{finger_words(finger.number)} as a {reference.words.lower()}"
                found.append(("".join([*self.codes[:n], code, *self.codes[n + 1 :]]), words))
        return found

    @property
    def henry(self) -> str:
        return self._primaries[0]

    @property
    def henry_references(self) -> list[str]:
        """The other primaries to search, in filing order."""
        return self._primaries[1:]

    @property
    def untold(self) -> list[TenprintRemark]:
        """Why each question mark is there. Fingers with one reason share a remark."""
        reasons: dict[str, list[int]] = {}
        for finger in self.fingers:
            if why := _ncic_code(finger).why:
                reasons.setdefault(why, []).append(finger.number)
        return [
            TenprintRemark(
                tuple(numbers), f"{', '.join(map(finger_words, numbers)).capitalize()}: {why}."
            )
            for why, numbers in reasons.items()
        ]

    @property
    def unsure(self) -> list[TenprintRemark]:
        """The doubts on any subclass, count or tracing that is in the NCIC code."""
        doubted = ((f.number, f.used.doubts) for f in self.fingers if f.used and f.used.doubts)
        return [
            TenprintRemark((n,), f"{finger_words(n).capitalize()}: {' '.join(doubts)}")
            for n, doubts in doubted
        ]

    @property
    def warnings(self) -> list[TenprintRemark]:
        return _card_warnings(self.fingers)

    @cached_property
    def _primaries(self) -> list[str]:
        return _henry_primaries(self.fingers)


def finger_class_words(finger: TenprintFinger, impression: Impression | None = None) -> str:
    """Such as "Left loop, ulnar, 12 ridges", of a finger or of one of its impressions."""
    if not (one := impression or finger.used):
        if finger.condition is not FingerCondition.PRESENT:
            return finger.condition.capitalize()
        return (
            "Hidden from you" if finger.hidden else "No class" if finger.impressions else "No print"
        )
    if not one.pattern:
        return "No class"
    parts = detail_words(one.subclass, finger.side(one), one.ridge_count, one.tracing)
    named = one.subclass is not None and one.pattern is Pattern.WHORL
    parts += [f"referenced to {one.reference.words.lower()}"] if one.reference else []
    return ", ".join([one.pattern.words] * (not named) + parts).capitalize()


def basis_words(finger: TenprintFinger) -> str:
    """What a finger's class rests on, such as "rolled, by the machine". Nothing if it has none."""
    if not (used := finger.used):
        return ""
    words = f"{'plain' if used.plain else 'rolled'}, by {used.by}"
    doubt = "needs review" if used.needs_review else "unsure" * bool(used.doubts)
    return "; ".join(filter(None, (words, used.borrowed, doubt)))


class _NcicCode(NamedTuple):
    """`why` gives the reason for any question mark in `text`."""

    text: str
    why: str = ""


def _ncic_code(finger: TenprintFinger) -> _NcicCode:
    if finger.condition in _NCIC_CONDITIONS:
        return _NcicCode(_NCIC_CONDITIONS[finger.condition])
    if finger.used:
        return _impression_code(finger, finger.used)
    if finger.hidden:
        return _unknown_code("it is hidden from you")
    if unsettled := [one.unsettled for one in finger.impressions if one.unsettled]:
        return _unknown_code(unsettled[0])
    if any(one.pattern for one in finger.impressions):
        return _unknown_code("the prints that claim it differ in class")
    return _unknown_code("its print has no class" if finger.impressions else "it has no print")


def _ncic_reference_code(finger: TenprintFinger) -> str | None:
    """Its code as its reference class. Only a tented arch has a count for that."""
    if not (used := finger.used) or used.reference in (None, used.pattern):
        return None
    count = used.ridge_count if used.pattern is Pattern.TENTED_ARCH else None
    bare = replace(used, pattern=used.reference, subclass=None, ridge_count=count, tracing=None)
    return _impression_code(finger, bare).text


def _impression_code(finger: TenprintFinger, used: Impression) -> _NcicCode:
    if used.pattern in _NCIC_ARCHES:
        return _NcicCode(_NCIC_ARCHES[used.pattern])
    if used.pattern is Pattern.WHORL:
        kind = _NCIC_WHORLS.get(used.subclass) if used.subclass else None
        lacks = " and ".join(["kind"] * (not kind) + ["tracing"] * (not used.tracing))
        why = lacks and f"the whorl’s {lacks} can’t be told"
        return _NcicCode(f"{kind or _UNKNOWN}{used.tracing or _UNKNOWN}", why)
    side, count = finger.side(used), used.ridge_count
    if side is None:
        return _unknown_code("the print may be a mirror image, so ulnar can’t be told from radial")
    if count is None:
        return _unknown_code(f"the {side} loop has no ridge count")
    if not 0 < count < NCIC_RADIAL_OFFSET:
        return _unknown_code(
            f"the {side} loop counts {count}, and the code holds 1 to {NCIC_RADIAL_OFFSET - 1}"
        )
    return _NcicCode(f"{count + NCIC_RADIAL_OFFSET * (side is Side.RADIAL):02}")


def _unknown_code(why: str) -> _NcicCode:
    return _NcicCode(2 * _UNKNOWN, why)


def henry_primary(whorls: Sequence[IsWhorl]) -> str:
    """Such as "29/19", for ten fingers in order. A half with an untold finger is "?"."""
    return "/".join(
        _UNKNOWN if None in half else str(1 + sum(itertools.compress(_WHORL_VALUES, half)))
        for half in (whorls[1::2], whorls[::2])
    )


def _henry_primaries(fingers: Sequence[TenprintFinger]) -> list[str]:
    """The primary, and then every other that the fingers' references lead to.

    A missing or destroyed finger follows its opposite, and if both are gone both are whorls.
    The only one that is missing, and any that is destroyed, is referenced to every class.
    """
    gone = [finger for finger in fingers if finger.condition is not FingerCondition.PRESENT]
    missing = sum(finger.condition is FingerCondition.MISSING for finger in gone)
    free = [one for one in gone if one.condition is FingerCondition.SCARRED or missing == 1]
    found: dict[str, None] = {}
    for choice in itertools.product(*map(_whorl_options, fingers)):
        whorls = list(choice)
        for finger in gone:
            whorls[finger.number - 1] = choice[finger.opposite - 1]
        found.setdefault(henry_primary(whorls))
        for guesses in itertools.product((True, False), repeat=len(free)):
            for finger, guess in zip(free, guesses, strict=True):
                whorls[finger.number - 1] = guess
            found.setdefault(henry_primary(whorls))
    first, *others = found
    return [first, *sorted(others, key=_filing_order)]


def _whorl_options(finger: TenprintFinger) -> list[IsWhorl]:
    """Whether it is a whorl, then the same of its reference if that differs."""
    if finger.condition is not FingerCondition.PRESENT:
        return [True]  # which only an opposite finger that is gone as well takes over
    if not (used := finger.used):
        return [None]
    classes = filter(None, (used.pattern, used.reference))
    return list(dict.fromkeys(pattern is Pattern.WHORL for pattern in classes))


def _filing_order(code: str) -> list[str]:
    return [half.zfill(2) for half in reversed(code.split("/"))]


def _card_warnings(fingers: Sequence[TenprintFinger]) -> list[TenprintRemark]:
    return [
        *(one for finger in fingers for one in _finger_warnings(finger)),
        *_slap_warnings(fingers),
    ]


def _finger_warnings(finger: TenprintFinger) -> Iterator[TenprintRemark]:
    name, about = finger_words(finger.number), (finger.number,)
    for plain, kind in enumerate(("rolled", "plain")):
        if (claims := finger.claims(plain=bool(plain)))[1:]:
            names = "; ".join(one.name for one in claims)
            yield TenprintRemark(about, f"{len(claims)} {kind} prints claim the {name}: {names}.")
    for one in finger.impressions:
        if one.reason and (finger.used or finger.condition is FingerCondition.SCARRED):
            said = f"{one.by} could not classify the {'plain' if one.plain else 'rolled'} {name}"
            outcome = "Another print of it is used" if finger.used else "It is coded as scarred"
            yield TenprintRemark(about, f"{said} ({one.reason}). {outcome}.")
    if finger.condition is FingerCondition.MISSING and finger.impressions:
        yield TenprintRemark(about, f"The {name} is marked missing, but has a print.")
    if finger.amputated and finger.condition is FingerCondition.PRESENT and finger.impressions:
        yield TenprintRemark(
            about, f"The file says that the {name} is a partial print, after amputation."
        )
    if finger.has_scar and (finger.used or finger.condition is FingerCondition.SCARRED):
        outcome = "Its class is used" if finger.used else "It is coded as scarred"
        yield TenprintRemark(about, f"The file says that the {name} has a scar. {outcome}.")
    if finger.used and finger.used.mirrored:
        yield TenprintRemark(about, f"The {name} was mirrored, and is coded as it shows now.")


def _slap_warnings(fingers: Sequence[TenprintFinger]) -> Iterator[TenprintRemark]:
    present = [finger for finger in fingers if finger.condition is FingerCondition.PRESENT]
    rolled = {f.number: one for f in present if (one := f.best(plain=False))}
    slaps = {f.number: one for f in present if (one := f.best(plain=True))}
    odd = [n for n in rolled if n in slaps and rolled[n].pattern != slaps[n].pattern]
    # Only a slap that its own rolled finger does not account for can belong to another.
    spare = [n for n in slaps if n in odd or n not in rolled]
    for n in odd:
        text = f"The rolled {finger_words(n)} is {_a_pattern(rolled[n])}, but its slap is {_a_pattern(slaps[n])}."
        fits = [m for m in spare if slaps[m].pattern == rolled[n].pattern]
        swaps = [m for m in fits if m in rolled and rolled[m].pattern == slaps[n].pattern]
        if swaps:
            text += f" It was probably swapped with the {_either(swaps)}."
        elif fits:
            text += f" It fits the slap of the {_either(fits)}."
        if not swaps and rolled[n].patterns & slaps[n].patterns:
            text += " A reference class allows for the difference."
        yield TenprintRemark((n,), text)


def _a_pattern(impression: Impression) -> str:
    assert impression.pattern
    return f"a {impression.pattern.words.lower()}"


def _either(numbers: Sequence[int]) -> str:
    return " or the ".join(map(finger_words, numbers))
