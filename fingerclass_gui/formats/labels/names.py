"""The codes and words by which people name the classes."""

import re
import unicodedata
from functools import lru_cache

from fingerclass_gui.domain.classes import Basic, Pattern, Primary, Secondary
from fingerclass_gui.domain.fbi import Subclass
from fingerclass_gui.domain.labels import Class, in_words


@lru_cache(maxsize=4096)
def key(text: str) -> str:
    """A name without its case, spacing and punctuation. The doubt in "W?" or "R/L" is kept."""
    return re.sub(r"[^\w?/]|_", "", unicodedata.normalize("NFKC", text).casefold())


def keys(names: str) -> tuple[str, ...]:
    """The keys of names that are listed with commas between them."""
    return tuple(map(key, names.split(",")))


_LEFT, _RIGHT = (Pattern.LEFT_LOOP, Primary.LL), (Pattern.RIGHT_LOOP, Primary.RL)
_WHORL = (Pattern.WHORL, Primary.CT, Basic.WHORL)
_WHORL_NAMES = {
    "PW, plain whorl, whorl plain": Subclass.PLAIN_WHORL,
    "CP, CPL, CPW, CPLW, central pocket, central pocket loop, central pocket whorl, "
    "central pocket loop whorl": Subclass.CENTRAL_POCKET,
    "DL, DLW, double loop, double loop whorl, twin loop, twinned loop": Subclass.DOUBLE_LOOP,
    "AW, accidental, accidental whorl": Subclass.ACCIDENTAL,
}
WHORL_TYPES = {name: subclass for names, subclass in _WHORL_NAMES.items() for name in keys(names)}

# Where a name has a meaning at several levels they all cover the same prints. The usual is first.
_NAMES: dict[str, tuple[Class, ...]] = {
    "plain arch, PA": (Pattern.PLAIN_ARCH,),
    "tented arch, tented, T, TA": (Pattern.TENTED_ARCH,),
    "left loop, loop left, left slant loop, left, L, LS": _LEFT,
    "right loop, loop right, right slant loop, right, R, RS": _RIGHT,
    **dict.fromkeys(("whorl, whorls, W, WU", *_WHORL_NAMES), _WHORL),
    "A, A arch, AU": (Primary.A, Basic.ARCH),
    "arch, arches": (Basic.ARCH, Primary.A),
    "CT, CT whorl": (Primary.CT, Pattern.WHORL, Basic.WHORL),
    "LL, LL left loop": _LEFT[::-1],
    "RL, RL right loop": _RIGHT[::-1],
    "loop, loops": (Basic.LOOP,),
    "radial loop, ulnar loop, radial, ulnar, UL": (Basic.LOOP,),
}

MEANINGS = {name: classes for names, classes in _NAMES.items() for name in keys(names)} | {
    key(name): (class_,)
    for class_ in Secondary
    for name in (
        class_,
        class_.words,
        in_words(class_),
        f"{class_} {class_.pattern.words}",
        f"{class_} {class_.primary.words}",
    )
}
CANNOT = keys("cannot classify, can't classify, unclassifiable, unable to classify")
BY_HAND = keys("radial loop, ulnar loop, radial, ulnar, UL")
BLANK = ("", *keys("n/a, nan, none, null"))


def is_class(text: str) -> bool:
    return key(text) in MEANINGS or key(text) in CANNOT
