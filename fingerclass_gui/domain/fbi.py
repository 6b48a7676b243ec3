"""What the FBI's rules say of a print beyond its pattern, with the codes of ANSI/NIST 9.307."""

from dataclasses import dataclass
from enum import StrEnum

from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.points import Kind, Point
from fingerclass_gui.domain.positions import CONTACTLESS
from fingerclass_gui.domain.prints import Source
from fingerclass_gui.domain.trace import Step


class Subclass(StrEnum):
    """The kinds of arch and of whorl. Loops have none."""

    PLAIN_ARCH = "PA"
    TENTED_ARCH = "TA"
    PLAIN_WHORL = "PW"
    CENTRAL_POCKET = "CP"
    DOUBLE_LOOP = "DL"
    ACCIDENTAL = "AW"

    @property
    def pattern(self) -> Pattern:
        return {"PA": Pattern.PLAIN_ARCH, "TA": Pattern.TENTED_ARCH}.get(self, Pattern.WHORL)

    @property
    def words(self) -> str:
        whorls = {
            "PW": "Plain whorl",
            "CP": "Central pocket loop whorl",
            "DL": "Double loop whorl",
            "AW": "Accidental whorl",
        }
        return whorls.get(self, self.pattern.words)


class Tracing(StrEnum):
    """Where the ridge from a whorl's left delta passes its right delta."""

    INNER = "I"
    MEETING = "M"
    OUTER = "O"

    @property
    def words(self) -> str:
        return f"{self.name.capitalize()} tracing"


class Side(StrEnum):
    """The bone of the forearm towards which a loop opens."""

    ULNAR = "ulnar"
    RADIAL = "radial"


RIGHT_HAND, LEFT_HAND = (1, 2, 3, 4, 5, 11, 13, 16), (6, 7, 8, 9, 10, 12, 14, 17)


def side_of(pattern: Pattern | None, position: int | None) -> Side | None:
    """None unless it is a loop on a known hand. The print must not be a mirror image."""
    if pattern not in (Pattern.LEFT_LOOP, Pattern.RIGHT_LOOP):
        return None
    if position not in (*RIGHT_HAND, *LEFT_HAND):
        return None
    opens_outwards = (pattern is Pattern.RIGHT_LOOP) == (position in RIGHT_HAND)
    return Side.ULNAR if opens_outwards else Side.RADIAL


def side_of_print(pattern: Pattern | None, source: Source) -> Side | None:
    """As `side_of`, and None where the file suggests a mirror image that nobody turned back."""
    warned = source.stored.maybe_mirrored
    if (warned or source.impression in CONTACTLESS) and not source.region.mirrored:
        return None
    return side_of(pattern, source.position)


@dataclass(frozen=True)
class Count:
    """The ridges that the straight line from `start` to `end` cuts, its ends left out.

    `doubt` is a sentence if the ridges along the line are too unclear to trust the number, or
    if an end is among the `inferred`: a core or a delta that is not marked there.
    """

    start: Point
    end: Point
    crossings: tuple[Point, ...]
    doubt: str | None = None
    inferred: tuple[Kind, ...] = ()


@dataclass(frozen=True)
class Details:
    """A verdict in the FBI's terms. Whatever is None does not apply, or cannot be told.

    `count` runs from a loop's delta to its core, and `followed` along a whorl's traced ridge.
    A tented arch has a count only for a loop that is its reference.
    `untold` are sentences on what applies but cannot be told, and `doubts` on what is unsure.
    """

    subclass: Subclass | None = None
    tracing: Tracing | None = None
    count: Count | None = None
    followed: tuple[Point, ...] = ()
    untold: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    trace: tuple[Step, ...] = ()

    @property
    def ridge_count(self) -> int | None:
        return len(self.count.crossings) if self.count else None


NO_DETAILS = Details()
