"""The codes and words by which people name the classes, and what each means in each notation."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from fingerclass_gui.domain.classes import Basic, Pattern, Primary, Secondary
from fingerclass_gui.domain.fbi import Side, Subclass, Tracing
from fingerclass_gui.domain.labels import Class, in_words
from fingerclass_gui.domain.ncic import RADIAL
from fingerclass_gui.domain.notations import Notation


@lru_cache(maxsize=4096)
def key(text: str) -> str:
    """A name without its case, spacing and punctuation. The doubt in "W?" or "R/L" is kept."""
    return re.sub(r"[^\w?/]|_", "", unicodedata.normalize("NFKC", text).casefold())


def keys(names: str) -> tuple[str, ...]:
    """The keys of names that are listed with commas between them."""
    return tuple(map(key, names.split(",")))


class Meaning(NamedTuple):
    """What a name says of a print. `class_` is the finest that it gives, or None for no class."""

    class_: Class | None
    side: Side | None = None
    subclass: Subclass | None = None
    ridge_count: int | None = None
    tracing: Tracing | None = None

    @property
    def words(self) -> str:
        """As in the middle of a sentence."""
        if self.side:
            return f"{self.side} loop"
        broad = {ARCH: "any arch", LOOP: "any loop"}
        return broad.get(self) or in_words(self.class_).lower()


def _by_key(names: dict[str, Meaning]) -> dict[str, Meaning]:
    return {name: meaning for listed, meaning in names.items() for name in keys(listed)}


PLAIN, TENTED, LEFT, RIGHT, WHORL = map(Meaning, Pattern)
ARCH, LOOP, NO_CLASS = Meaning(Primary.A), Meaning(Basic.LOOP), Meaning(None)
ULNAR, RADIAL_LOOP = Meaning(Basic.LOOP, Side.ULNAR), Meaning(Basic.LOOP, Side.RADIAL)

_WHORL_NAMES = {
    "PW, plain whorl, whorl plain": Subclass.PLAIN_WHORL,
    "CP, CPL, CPW, CPLW, central pocket, central pocket loop, central pocket whorl, "
    "central pocket loop whorl": Subclass.CENTRAL_POCKET,
    "DL, DLW, double loop, double loop whorl, twin loop, twinned loop": Subclass.DOUBLE_LOOP,
    "AW, accidental, accidental whorl": Subclass.ACCIDENTAL,
}
WHORL_TYPES = {name: subclass for names, subclass in _WHORL_NAMES.items() for name in keys(names)}
CANNOT = keys("cannot classify, can't classify, unclassifiable, unable to classify")
BLANK = ("", *keys("n/a, nan, none, null"))
BARE_ARCH = keys("A, arch, arc")  # plain arches, where tented ones are named apart

_COMMON = (
    _by_key(
        {
            "A, arch, arc, A arch": ARCH,
            "plain arch, arch plain, simple arch, plain arc, PA": PLAIN,
            "tented arch, arch tented, tented arc, tent arch, tented, tent, T, TA": TENTED,
            "loop": LOOP,
            "whorl, whirl, W, WH, spiral whorl, concentric whorl, target whorl, elongated whorl, "
            "composite, composite whorl, double whorl, imploding whorl, peacock, peacock eye, "
            "peacock's eye, peacock whorl, lateral pocket, lateral pocket loop": WHORL,
        }
    )
    | {name: WHORL._replace(subclass=subclass) for name, subclass in WHORL_TYPES.items()}
    | dict.fromkeys(CANNOT, NO_CLASS)
)
_SLANTED = _by_key(
    {
        "left loop, loop left, left slant loop, left slant, left, L, LL, LL left loop": LEFT,
        "right loop, loop right, right slant loop, right slant, right, R, RL, RL right loop": RIGHT,
    }
)
_PUBLISHED = _by_key({"CT, CT whorl": WHORL}) | {
    key(name): Meaning(class_)
    for class_ in Secondary
    for name in (
        class_,
        class_.words,
        in_words(class_),
        f"{class_} {class_.pattern.words}",
        f"{class_} {class_.primary.words}",
    )
}
_SIDED = _by_key(
    {
        "ulnar loop, loop ulnar, ulnar, UL": ULNAR,
        "radial loop, loop radial, radial, RL": RADIAL_LOOP,
    }
)
_HENRY = _by_key(
    {
        "U, Lu": ULNAR,
        "R, Lr": RADIAL_LOOP,
        "As, SA": PLAIN,
        "At": TENTED,
        "Ws, Wt, We, Wc, Wd, Wi, Wp, Wl, SW, CW, DW, PE": WHORL,
    }
)
_ANSI_NIST = _by_key(
    {"AU": ARCH, "WU, WN": WHORL, "LS": LEFT, "RS": RIGHT, "XX, UP, UC, UN, SR, DR": NO_CLASS}
)
_NCIC = (
    _by_key({"AA": PLAIN, "TT": TENTED, "XX, SR": NO_CLASS})
    | {
        key(letter + tracing): WHORL._replace(subclass=subclass, tracing=tracing)
        for letter, subclass in zip("PCDX", _WHORL_NAMES.values(), strict=True)
        for tracing in Tracing
    }
    | {
        f"{count + added:0{digits}}": loop._replace(ridge_count=count)
        for loop, added in ((ULNAR, 0), (RADIAL_LOOP, RADIAL))
        for count in range(1, RADIAL)
        for digits in (1, 2)  # a spreadsheet drops the zero of 07
    }
)

# Where several fit a column equally, the first is the one that is named to the user.
MEANINGS = {
    Notation.PATTERNS: _COMMON | _SLANTED,
    Notation.PRIMARY: _COMMON | _SLANTED | _PUBLISHED,
    Notation.BASIC: _COMMON | {"l": LOOP},
    Notation.HENRY: _COMMON | _SIDED | _HENRY,
    Notation.ANSI_NIST: _COMMON | _SIDED | _ANSI_NIST,
    Notation.NCIC: _COMMON | _NCIC,
}
KNOWN = frozenset(name for meanings in MEANINGS.values() for name in meanings)
NCIC_LETTERS = frozenset(name for name in _NCIC if name.isalpha() and name not in _ANSI_NIST)

_PREFIX = "(?:class|label|category|type)"
_NUMBERED = re.compile(rf"{_PREFIX}?[\W_]*\d+(?:[\W_]+|(?=[a-z]{{3}}))|{_PREFIX}[\W_]+", re.I)
_ENDING = re.compile(r"(?:e?s)?(?:images?|prints?|patterns?)?\d*")


@lru_cache(maxsize=4096)
def name_in(text: str) -> str:
    """The key of a known name, without a numbering or plural as in "2_whorls". Otherwise ""."""
    if key(text) in KNOWN:
        return key(text)
    numbering = _NUMBERED.match(text)
    rest = key(text[numbering.end() :] if numbering else text)
    if rest in KNOWN:
        return "" if rest.isdecimal() else rest
    # Only words have endings: LL-3 is not LL.
    words = (word for word in KNOWN if len(word) > 2 and word.isalpha() and rest.startswith(word))
    return max((word for word in words if _ENDING.fullmatch(rest, len(word))), key=len, default="")


def is_class(text: str) -> bool:
    """Whether it names a class in some notation. A bare number is not taken for NCIC's code."""
    name = name_in(text)
    return bool(name) and not name.isdecimal()
