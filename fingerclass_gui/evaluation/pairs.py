"""A print's true and predicted answers, and what makes the prediction right."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass
from functools import lru_cache

from fingerclass_gui.domain.bands import band_of
from fingerclass_gui.domain.labels import (
    CLASS_LEVELS,
    DETAILS,
    Answer,
    Class,
    Level,
    at_level,
    level_of,
)
from fingerclass_gui.evaluation.counts import NONE

# Why a print is left out. Each reads on from a count.
NO_TRUE_CLASS = "with “cannot classify” as the truth"
COARSE_TRUTH = "with a truth coarser than this level"
COARSE_PREDICTION = "with a prediction coarser than this level"
# The same at the level of a detail, whose name fills the gap.
HAS_NONE = "of a pattern that has no {}"
TRUTH_UNTOLD = "whose true {} can’t be told"
TRUTH_LACKS = "with no {} in the truth"
PREDICTION_LACKS = "with no {} among the predictions"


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
        if reason := _reason(pair, level):
            left_out[reason] += 1
        else:
            counted.append(pair)
    return counted, {reason.format(level.words): count for reason, count in left_out.items()}


def _reason(pair: Pair, level: Level) -> str | None:
    truth, detail = pair.truth, level in DETAILS
    if truth.class_ is None:
        return NO_TRUE_CLASS
    if detail and not level.applies_to(truth.class_):
        return HAS_NONE
    if not truth.gives(level):
        return TRUTH_LACKS if detail else COARSE_TRUTH
    if detail and truth.at(level) is None:
        return TRUTH_UNTOLD
    if pair.predicted.class_ is not None and not pair.predicted.gives(level):
        return PREDICTION_LACKS if detail else COARSE_PREDICTION
    return None


def finest_level(pairs: Iterable[Pair]) -> Level:
    """The finest level at which every class on both sides can be stated."""
    given = {a.level for p in pairs if p.truth.class_ for a in (p.truth, p.predicted) if a.class_}
    return next(level for level in CLASS_LEVELS if all(each.gives(level) for each in given))


def place_of(answer: Answer, level: Level) -> int:
    """An answer's row or column in a level's matrix. A ridge count has that of its band."""
    if level not in DETAILS:
        return place(answer.class_, level)
    detail = answer.at(level)
    return place(band_of(detail) if isinstance(detail, int) else detail, level)


def count_of(answer: Answer) -> int:
    return count if isinstance(count := answer.at(Level.RIDGE_COUNT), int) else NONE


def as_predictions(answers: Collection[Answer], level: Level) -> list[Answer]:
    """A file's answers. If it gives a detail for some prints, it gives "none" for the others."""
    if level in DETAILS and any(answer.gives(level) for answer in answers):
        return [one if one.gives(level) else one.detailed({level: None}) for one in answers]
    return list(answers)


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
