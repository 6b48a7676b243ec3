"""The words of a search: minutiae, matches and strategies."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True)
class Minutia:
    """Where a ridge ends or forks, in the print's pixels.

    `direction` points to the side that has one more ridge: back along an ending, or between the
    arms of a fork. Pressure turns one kind into the other, so the matcher ignores `fork`.
    """

    x: float
    y: float
    direction: float
    fork: bool
    quality: float


@dataclass(frozen=True)
class Match:
    """How alike two prints are, from 0 up. It is no probability, and never an identification.

    Each of `pairs` holds the places of two paired minutiae in their templates, the probe's first.
    Turning the probe anticlockwise by `turn` degrees lines it up with the other print.
    """

    score: float
    pairs: tuple[tuple[int, int], ...]
    turn: float


class Strategy(StrEnum):
    """Which part of a gallery a probe is compared with."""

    NONE = "none"
    PRIMARY = "primary"
    SECONDARY = "secondary"
    LIKELY = "likely"

    @property
    def words(self) -> str:
        return {
            "none": "No classes",
            "primary": "Primary partition",
            "secondary": "Secondary partition",
            "likely": "Likeliest first",
        }[self]


DEFAULT_STRATEGY = Strategy.LIKELY
