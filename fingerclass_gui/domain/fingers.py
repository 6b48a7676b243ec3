"""One of a subject's ten fingers: its impressions, and what is known of each."""

from dataclasses import dataclass
from enum import StrEnum

from fingerclass_gui.domain.cases import Condition
from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.fbi import Side, Subclass, Tracing, side_of


class Basis(StrEnum):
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
    basis: Basis = Basis.MACHINE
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
class Finger:
    """`number` runs from 1, the right thumb, to 10. A `hidden` finger has no impressions.

    `amputated` and `has_scar` are what its file says, whatever its `condition` has come to be.
    """

    number: int
    impressions: tuple[Impression, ...] = ()
    condition: Condition = Condition.PRESENT
    hidden: bool = False
    amputated: bool = False
    has_scar: bool = False

    def claims(self, *, plain: bool) -> list[Impression]:
        """Its rolled or its plain impressions: classified first, then the most authoritative."""
        kind = (one for one in self.impressions if one.plain == plain)
        return sorted(kind, key=lambda one: (not one.pattern, list(Basis).index(one.basis)))

    def best(self, *, plain: bool) -> Impression | None:
        """The classified impression of one kind, unless one as authoritative contradicts it."""
        claims = [one for one in self.claims(plain=plain) if one.pattern]
        equals = {one.pattern for one in claims if one.basis is claims[0].basis}
        return claims[0] if len(equals) == 1 else None

    @property
    def used(self) -> Impression | None:
        """What it is classified by: the rolled impression, or the plain if that has no class."""
        if self.condition is not Condition.PRESENT:
            return None
        rolled = self.claims(plain=False)
        return self.best(plain=not any(one.pattern or one.unsettled for one in rolled))

    def side(self, impression: Impression) -> Side | None:
        return None if impression.maybe_mirrored else side_of(impression.pattern, self.number)

    @property
    def opposite(self) -> int:
        """The number of the same finger on the other hand."""
        return (self.number + 4) % 10 + 1
