"""People's answers, and the levels at which answers are compared."""

from dataclasses import dataclass
from enum import StrEnum

from fingerclass_gui.domain.classes import Basic, Pattern, Primary, Secondary
from fingerclass_gui.domain.points import Mark

# "whorl" is both a pattern and a basic class and the two compare equal, so tell them apart by type.
Class = Secondary | Pattern | Primary | Basic


class Level(StrEnum):
    """From the finest to the coarsest. A class at one level gives one at each later level."""

    SECONDARY = "secondary"
    PATTERN = "pattern"
    PRIMARY = "primary"
    BASIC = "basic"

    @property
    def classes(self) -> tuple[Class, ...]:
        return tuple(_TYPES[self])

    def parse(self, code: str) -> Class:
        """The class with a stable code. Raises ValueError."""
        return _TYPES[self](code)

    def gives(self, other: "Level") -> bool:
        """Whether an answer at this level is also one at the other."""
        return _ORDER.index(self) <= _ORDER.index(other)


_TYPES: dict[Level, type[Class]] = dict(
    zip(Level, (Secondary, Pattern, Primary, Basic), strict=True)
)
_ORDER = list(Level)


def level_of(class_: Class) -> Level:
    return next(level for level, kind in _TYPES.items() if isinstance(class_, kind))


def at_level(class_: Class | None, level: Level) -> Class | None:
    """A class at a coarser level, or None if it does not say."""
    if class_ is None or not level_of(class_).gives(level):
        return None
    if isinstance(class_, Secondary) and level is not Level.SECONDARY:
        class_ = class_.pattern
    if isinstance(class_, Pattern) and level in (Level.PRIMARY, Level.BASIC):
        class_ = class_.primary
    return class_.basic if isinstance(class_, Primary) and level is Level.BASIC else class_


def in_words(class_: Class | None) -> str:
    """A class as it is shown: a code never stands without its words."""
    if class_ is None:
        return "Cannot classify"
    if isinstance(class_, Secondary | Primary):
        return f"{class_} {class_.words}"
    return class_.replace("_", " ").capitalize()


@dataclass(frozen=True)
class Answer:
    """One class for one print, from a person, a file or a method.

    `class_` is at `level`, or None for "cannot classify". `reference` may be at another level.
    """

    level: Level
    class_: Class | None
    reference: Class | None = None
    probabilities: dict[Pattern, float] | None = None

    def __post_init__(self) -> None:
        if self.class_ is not None and level_of(self.class_) is not self.level:
            raise ValueError(f"{self.class_} is not a {self.level} class.")


class Role(StrEnum):
    """Whose labels they are."""

    EXAMINER = "examiner"
    IMPORT = "import"
    ADJUDICATOR = "adjudicator"


@dataclass(frozen=True)
class Rater:
    role: Role
    name: str


@dataclass(frozen=True)
class Label:
    """A rater's answer for a print of a case. `id` is unique across cases; `at` is UTC, ISO 8601.

    `assisted`: the examiner had seen a verdict, or others' labels, for this print.
    `uncovered`: they had looked at what lies outside the ridge area.
    """

    id: str
    at: str
    print_id: int
    rater: Rater
    answer: Answer
    reason: str = ""
    note: str = ""
    marks: tuple[Mark, ...] = ()
    finger: str | None = None
    assisted: bool = False
    uncovered: bool = False
