"""What looks wrong on a card. A slap is taken in one press, so it shows the true order."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fingerclass_gui.domain.cases import Condition
from fingerclass_gui.domain.fingers import Finger, Impression
from fingerclass_gui.domain.positions import finger_words


class Remark(NamedTuple):
    """Sentences on the `fingers` with these numbers."""

    fingers: tuple[int, ...]
    text: str


def warnings_on(fingers: Sequence[Finger]) -> list[Remark]:
    return [*(one for finger in fingers for one in _own(finger)), *_against_slaps(fingers)]


def _own(finger: Finger) -> Iterator[Remark]:
    name, about = finger_words(finger.number), (finger.number,)
    for plain, kind in enumerate(("rolled", "plain")):
        if (claims := finger.claims(plain=bool(plain)))[1:]:
            names = "; ".join(one.name for one in claims)
            yield Remark(about, f"{len(claims)} {kind} prints claim the {name}: {names}.")
    for one in finger.impressions:
        if one.reason and (finger.used or finger.condition is Condition.SCARRED):
            said = f"{one.by} could not classify the {'plain' if one.plain else 'rolled'} {name}"
            outcome = "Another print of it is used" if finger.used else "It is coded as scarred"
            yield Remark(about, f"{said} ({one.reason}). {outcome}.")
    if finger.condition is Condition.MISSING and finger.impressions:
        yield Remark(about, f"The {name} is marked missing, but has a print.")
    if finger.amputated and finger.condition is Condition.PRESENT and finger.impressions:
        yield Remark(about, f"The file says that the {name} is a partial print, after amputation.")
    if finger.has_scar and (finger.used or finger.condition is Condition.SCARRED):
        outcome = "Its class is used" if finger.used else "It is coded as scarred"
        yield Remark(about, f"The file says that the {name} has a scar. {outcome}.")
    if finger.used and finger.used.mirrored:
        yield Remark(about, f"The {name} was mirrored, and is coded as it shows now.")


def _against_slaps(fingers: Sequence[Finger]) -> Iterator[Remark]:
    present = [finger for finger in fingers if finger.condition is Condition.PRESENT]
    rolled = {f.number: one for f in present if (one := f.best(plain=False))}
    slaps = {f.number: one for f in present if (one := f.best(plain=True))}
    odd = [n for n in rolled if n in slaps and rolled[n].pattern != slaps[n].pattern]
    # Only a slap that its own rolled finger does not account for can belong to another.
    spare = [n for n in slaps if n in odd or n not in rolled]
    for n in odd:
        text = f"The rolled {finger_words(n)} is {_a(rolled[n])}, but its slap is {_a(slaps[n])}."
        fits = [m for m in spare if slaps[m].pattern == rolled[n].pattern]
        swaps = [m for m in fits if m in rolled and rolled[m].pattern == slaps[n].pattern]
        if swaps:
            text += f" It was probably swapped with the {_either(swaps)}."
        elif fits:
            text += f" It fits the slap of the {_either(fits)}."
        if not swaps and rolled[n].patterns & slaps[n].patterns:
            text += " A reference class allows for the difference."
        yield Remark((n,), text)


def _a(impression: Impression) -> str:
    assert impression.pattern
    return f"a {impression.pattern.words.lower()}"


def _either(numbers: Sequence[int]) -> str:
    return " or the ".join(map(finger_words, numbers))
