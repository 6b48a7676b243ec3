"""A print's true and predicted answers, and what makes the prediction right."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

from fingerclass_gui.domain.labels import CLASS_LEVELS, Answer, Class, Level, at_level, level_of

# Why a print is left out. Each reads on from a count.
NO_TRUE_CLASS = "with “cannot classify” as the truth"
COARSE_TRUTH = "with a truth coarser than this level"
COARSE_PREDICTION = "with a prediction coarser than this level"

_gives = cache(Level.gives)


@dataclass(frozen=True, slots=True)
class Pair:
    """`key` names the print for the caller. Impressions of one finger share a `finger`."""

    key: Hashable
    truth: Answer
    predicted: Answer
    finger: str | None = None


def sift(pairs: Iterable[Pair], level: Level) -> tuple[list[Pair], dict[str, int]]:
    """The pairs that count at a level, and how many do not for each reason."""
    counted, left_out = [], Counter[str]()
    for pair in pairs:
        if pair.truth.class_ is None:
            left_out[NO_TRUE_CLASS] += 1
        elif not _gives(pair.truth.level, level):
            left_out[COARSE_TRUTH] += 1
        elif pair.predicted.class_ is not None and not _gives(pair.predicted.level, level):
            left_out[COARSE_PREDICTION] += 1
        else:
            counted.append(pair)
    return counted, dict(left_out)


def finest_level(pairs: Iterable[Pair]) -> Level:
    """The finest level at which every class on both sides can be stated."""
    given = {a.level for p in pairs if p.truth.class_ for a in (p.truth, p.predicted) if a.class_}
    return next(level for level in CLASS_LEVELS if all(each.gives(level) for each in given))


# Both caches are typed, as the pattern "whorl" equals the basic class "whorl".
@lru_cache(maxsize=None, typed=True)
def place(class_: Class | None, level: Level) -> int:
    """A class's row or column in a level's matrix. Having no class comes after all of them."""
    stated = at_level(class_, level)
    return len(level.classes) if stated is None else level.classes.index(stated)


@lru_cache(maxsize=None, typed=True)
def meets(predicted: Class | None, reference: Class | None, level: Level) -> bool:
    """Whether a prediction is the truth's reference class, as finely as that is stated."""
    if predicted is None or reference is None:
        return False
    common = level if level_of(reference).gives(level) else level_of(reference)
    return at_level(predicted, common) == at_level(reference, common)
