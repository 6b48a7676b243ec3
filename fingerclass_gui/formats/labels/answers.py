"""Making one answer of several that are given for the same print."""

from collections.abc import Sequence

from fingerclass_gui.domain.labels import Answer, Level, at_level, in_words
from fingerclass_gui.formats.labels.vocabulary import RowError

_FINEST_FIRST = list(Level)


def fits(fine: Answer, coarse: Answer) -> bool:
    """Whether an answer says what another does, perhaps with more detail."""
    return fine.level.gives(coarse.level) and at_level(fine.class_, coarse.level) == coarse.class_


def finest(answers: Sequence[Answer]) -> Answer:
    """The answer that says most. Raises RowError if another contradicts it."""
    best = min(answers, key=lambda one: (one.class_ is None, _FINEST_FIRST.index(one.level)))
    for other in answers:
        # Someone who cannot tell the secondary class may still tell the pattern.
        if not fits(best, other) and (other.class_ or best.level.gives(other.level)):
            first, second = in_words(best.class_), in_words(other.class_)
            raise RowError(f'"{first}" and "{second}" contradict each other.')
    return best
