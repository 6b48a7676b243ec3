"""A subject's ten fingers, with the codes that they are filed and searched under."""

from dataclasses import dataclass
from functools import cached_property

from fingerclass_gui.domain import henry, ncic
from fingerclass_gui.domain.card_checks import Remark, warnings_on
from fingerclass_gui.domain.cases import Condition
from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.fbi_words import detail_words
from fingerclass_gui.domain.fingers import Finger, Impression
from fingerclass_gui.domain.positions import finger_words


@dataclass(frozen=True)
class Tenprint:
    """`fingers` are all ten, in order. `key` stands for the subject in the case's history.

    `unplaced` are the subject's prints that are of none of the ten, by id. In a code, "?" stands
    for what can't be told, and `untold` says why.
    """

    subject: str
    fingers: tuple[Finger, ...]
    key: str = ""
    unplaced: tuple[int, ...] = ()

    @property
    def print_ids(self) -> list[int]:
        """The prints on the card, which leaves out any that is hidden."""
        return [one.print_id for finger in self.fingers for one in finger.impressions]

    @cached_property
    def codes(self) -> list[str]:
        """Each finger's two characters."""
        return [ncic.code_of(finger).text for finger in self.fingers]

    @property
    def ncic(self) -> str:
        return "".join(self.codes)

    @property
    def ncic_references(self) -> list[tuple[str, str]]:
        """For each finger whose reference class has another code: the whole code, and words."""
        found = []
        for n, finger in enumerate(self.fingers):
            code, reference = ncic.reference_code(finger), finger.used and finger.used.reference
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
    def untold(self) -> list[Remark]:
        """Why each question mark is there. Fingers with one reason share a remark."""
        reasons: dict[str, list[int]] = {}
        for finger in self.fingers:
            if why := ncic.code_of(finger).why:
                reasons.setdefault(why, []).append(finger.number)
        return [
            Remark(tuple(numbers), f"{', '.join(map(finger_words, numbers)).capitalize()}: {why}.")
            for why, numbers in reasons.items()
        ]

    @property
    def unsure(self) -> list[Remark]:
        """The doubts on any subclass, count or tracing that is in the NCIC code."""
        doubted = ((f.number, f.used.doubts) for f in self.fingers if f.used and f.used.doubts)
        return [
            Remark((n,), f"{finger_words(n).capitalize()}: {' '.join(doubts)}")
            for n, doubts in doubted
        ]

    @property
    def warnings(self) -> list[Remark]:
        return warnings_on(self.fingers)

    @cached_property
    def _primaries(self) -> list[str]:
        return henry.primaries(self.fingers)


def class_words(finger: Finger, impression: Impression | None = None) -> str:
    """Such as "Left loop, ulnar, 12 ridges", of a finger or of one of its impressions."""
    if not (one := impression or finger.used):
        if finger.condition is not Condition.PRESENT:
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


def basis_words(finger: Finger) -> str:
    """What a finger's class rests on, such as "rolled, by the machine". Nothing if it has none."""
    if not (used := finger.used):
        return ""
    words = f"{'plain' if used.plain else 'rolled'}, by {used.by}"
    doubt = "needs review" if used.needs_review else "unsure" * bool(used.doubts)
    return "; ".join(filter(None, (words, used.borrowed, doubt)))
