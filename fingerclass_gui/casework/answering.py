"""The answer that an examiner's choices make in a session."""

from dataclasses import replace

from fingerclass_gui.casework.sources import answer_of
from fingerclass_gui.domain.bands import GREATEST_COUNT
from fingerclass_gui.domain.cases import Brief
from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.fbi import Subclass, Tracing
from fingerclass_gui.domain.labels import DETAILS, Answer, Class, Detail, Level, at_level, level_of

_COUNTS = range(1, GREATEST_COUNT + 1)  # with no ridge to count, it is a tented arch


def answer_at(
    level: Level,
    class_: Class | None,
    reference: Class | None = None,
    ridge_count: int | None = None,
    tracing: Tracing | str | None = None,
) -> Answer:
    """A detail that the level asks for and that is not given cannot be told. Raises ValueError."""
    subclass = Subclass(class_) if level.details and class_ and class_ in tuple(Subclass) else None
    class_ = subclass.pattern if subclass else class_ and level.of_class.parse(class_)
    if ridge_count is not None and ridge_count not in _COUNTS:
        raise ValueError(f"A loop’s ridge count is a whole number from 1 to {GREATEST_COUNT}.")
    given: dict[Level, Detail] = {
        Level.SUBCLASS: subclass,
        Level.RIDGE_COUNT: ridge_count and int(ridge_count),
        Level.TRACING: Tracing(tracing) if tracing else None,
    }
    if any(value and detail not in level.details for detail, value in given.items()):
        raise ValueError("Only a session at the FBI level takes a ridge count or a tracing.")
    answer = Answer(level.of_class, class_).detailed({one: given[one] for one in level.details})
    return with_reference(answer, reference)


def accepted(brief: Brief, level: Level) -> tuple[Class | None, int | None, Tracing | None]:
    """The class, the count and the tracing that an examiner gives by taking a verdict as it is."""
    class_, answer = at_level(brief.secondary, level.of_class), answer_of(brief)
    count, tracing = (answer.at(one) if one in level.details else None for one in DETAILS[1:])
    if level.details and isinstance(subclass := answer.at(Level.SUBCLASS), Subclass):
        class_ = subclass
    counted = isinstance(count, int) and count in _COUNTS
    return class_, brief.ridge_count if counted else None, brief.tracing if tracing else None


def with_reference(answer: Answer, reference: Class | None) -> Answer:
    """A reference that only repeats the class, or goes with none, is dropped."""
    if reference and type(reference) is str:
        reference = Pattern(reference)
    class_ = answer.class_
    if class_ is None or (reference and at_level(class_, level_of(reference)) == reference):
        reference = None
    return replace(answer, reference=reference)
