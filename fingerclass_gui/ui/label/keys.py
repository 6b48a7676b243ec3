"""Which key gives which class, at each level."""

from fingerclass_gui.domain.classes import Pattern, Primary, Secondary
from fingerclass_gui.domain.fbi import Subclass, Tracing
from fingerclass_gui.domain.labels import SCARRED, UNTOLD, Class, Level, in_words

SESSION_LEVELS = Level.PATTERN, Level.PRIMARY, Level.SECONDARY, Level.SUBCLASS, Level.FBI
DIGITS = "1234567890"
PATTERN_KEYS: dict[str, Class] = dict(zip("ATLRW", Pattern, strict=True))
PRIMARY_KEYS: dict[str, Class] = {"A": Primary.A, "L": Primary.LL, "R": Primary.RL, "W": Primary.CT}
SECONDARY_KEYS: dict[str, Class] = dict(zip(DIGITS, Secondary, strict=True))
# C and D mark points, so the types of whorl go by their places in the list.
FBI_KEYS: dict[str, Class] = {
    **{key: PATTERN_KEYS[key] for key in "ATLR"},
    **dict(zip("5678", (one for one in Subclass if one.pattern is Pattern.WHORL), strict=True)),
    "W": Pattern.WHORL,
}
TRACING_KEYS = dict(zip("123", Tracing, strict=True))
ALL_KEYS = (*PATTERN_KEYS, *SECONDARY_KEYS)

REASONS = {
    "1": "Smudged or faint",
    "2": "Too little of the pattern",
    "3": SCARRED,
    "4": "Not one fingerprint",
    "5": "Fits no class",
}


def listed(level: Level) -> dict[str, Class]:
    """The classes of a level, under the keys that are shown beside them."""
    if level.details:
        return FBI_KEYS
    return {Level.PATTERN: PATTERN_KEYS, Level.PRIMARY: PRIMARY_KEYS}.get(level, SECONDARY_KEYS)


def words_for(class_: Class, level: Level) -> str:
    if level.details and class_ is Pattern.WHORL:
        return f"Whorl, type {UNTOLD.lower()}"
    return in_words(class_)


def class_for(key: str, level: Level) -> Class | None:
    """A digit also picks from the list. At the secondary level a letter gives the primary."""
    if level is Level.SECONDARY:
        return (SECONDARY_KEYS | PRIMARY_KEYS).get(key)
    return (dict(zip(DIGITS, listed(level).values(), strict=False)) | listed(level)).get(key)


def reference_for(key: str, level: Level) -> Class | None:
    """The class that Shift and a letter give."""
    return (PRIMARY_KEYS if level is Level.PRIMARY else PATTERN_KEYS).get(key)
