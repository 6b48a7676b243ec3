"""The ways in which people write a subclass, a ridge count, a tracing and a hand."""

import re
import unicodedata

from fingerclass_gui.domain.bands import GREATEST_COUNT
from fingerclass_gui.domain.classes import Basic, Pattern
from fingerclass_gui.domain.fbi import LEFT_HAND, RIGHT_HAND, Subclass, Tracing
from fingerclass_gui.domain.labels import UNTOLD, Class, Detail, Level, at_level, in_words
from fingerclass_gui.formats.labels.names import CANNOT, WHORL_TYPES, key, keys
from fingerclass_gui.formats.labels.vocabulary import RowError

# Short forms that are clear only under the heading "subclass".
_SHORT = {
    "PA, AA, plain arch": Subclass.PLAIN_ARCH,
    "TA, TT, T, tented, tented arch": Subclass.TENTED_ARCH,
    "P": Subclass.PLAIN_WHORL,
    "C": Subclass.CENTRAL_POCKET,
    "D, double": Subclass.DOUBLE_LOOP,
}
_SUBCLASSES = (
    WHORL_TYPES
    | {name: subclass for names, subclass in _SHORT.items() for name in keys(names)}
    | {key(in_words(subclass)): subclass for subclass in Subclass}
)
_PLAIN: dict[Class | None, Subclass] = {
    Basic.ARCH: Subclass.PLAIN_ARCH,
    Basic.WHORL: Subclass.PLAIN_WHORL,
}
_TRACED = {
    "I, in, inner, inside": Tracing.INNER,
    "M, meet, meets, meeting": Tracing.MEETING,
    "O, out, outer, outside": Tracing.OUTER,
}
_TRACINGS = {
    before + name + after: tracing
    for names, tracing in _TRACED.items()
    for name in keys(names)
    for before in ("", key(tracing))
    for after in ("", "tracing", "trace")
}
_UNTOLD = (
    *CANNOT,
    *keys(f"{UNTOLD}, cannot be told, can't tell, cannot tell, ?, unknown, unclear"),
    *keys("undetermined, indeterminate, not countable, not traceable"),
)
_COUNT = re.compile(r"'?\+?(\d{1,9})(?:[.,]0{1,2})?\s*(?:ridges?)?", re.IGNORECASE)
_HAND = re.compile(
    r"(?:hand)?(l|left|r|right)(?:h|hand)?"
    r"(?:(?:thumb|index|fore|middle|ring|little|pinky|[1-5timrl])(?:finger)?)?"
)


def hand_in(text: str) -> int | None:
    """The position of the thumb of the hand in "left", "RH", "right index" or "L2", if any."""
    if not (found := _HAND.fullmatch(key(text))):
        return None
    return (LEFT_HAND if found[1].startswith("l") else RIGHT_HAND)[0]


def read_detail(level: Level, text: str, class_: Class | None) -> Detail:
    """What a cell says of a print of this class, None if it cannot be told. Raises RowError."""
    name = key(text)
    if name in _UNTOLD:
        return None
    if level is Level.RIDGE_COUNT:
        whole = _COUNT.fullmatch(unicodedata.normalize("NFKC", text))
        if whole and int(whole[1]) <= GREATEST_COUNT:
            return int(whole[1])
        raise RowError(f'The ridge count "{text}" is not a whole number up to {GREATEST_COUNT}.')
    if level is Level.TRACING:
        if name in _TRACINGS:
            return _TRACINGS[name]
        raise RowError(f'"{text}" is not a tracing. Write inner, meeting or outer, or I, M or O.')
    if name == "plain" and (basic := at_level(class_, Level.BASIC)) in _PLAIN:
        return _PLAIN[basic]
    if name in _SUBCLASSES:
        return _SUBCLASSES[name]
    raise RowError(f'"{text}" is not a subclass. Write {", ".join(Subclass)}, or their words.')


def implied(detail: Detail) -> Class | None:
    """The class that a print must have, to have this detail."""
    if isinstance(detail, Subclass):
        return detail.pattern
    return Pattern.WHORL if isinstance(detail, Tracing) else Basic.LOOP if detail else None
