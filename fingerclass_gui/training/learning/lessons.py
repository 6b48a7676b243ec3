"""Labelled prints: as a caller gives them, and as a model learns from them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.engine.models.heads import PATTERNS
from fingerclass_gui.engine.models.views import Subject
from fingerclass_gui.training.learning.focus import find_focus

# Called with the share done, from 0 to 1, and what is being done. It may raise, to cancel.
Progress = Callable[[float, str], None]


@dataclass(frozen=True)
class Example:
    """A labelled print. One with no `finger` is taken to be the only impression of its finger."""

    load: Callable[[], Print]
    pattern: Pattern
    reference: Pattern | None = None
    finger: str | None = None


@dataclass(frozen=True)
class Collection:
    """Prints of one origin. `share` is its part in training; `binary` prints have no grey."""

    name: str
    share: float = 1.0
    binary: bool = False


@dataclass(frozen=True, eq=False)
class Lesson:
    """`references` holds the print's second class, or the candidates for it if it is not known."""

    subject: Subject
    pattern: Pattern
    references: tuple[Pattern, ...]
    finger: str
    collection: Collection = Collection("examples")

    @cached_property
    def focus(self) -> complex:
        return find_focus(self.subject.flow)


def labels_of(lessons: Sequence[Lesson]) -> NDArray[np.intp]:
    return np.array([PATTERNS.index(lesson.pattern) for lesson in lessons], np.intp)


def references_of(lessons: Sequence[Lesson]) -> NDArray[np.bool_]:
    """A row for each lesson and a column for each pattern."""
    return np.array([[p in lesson.references for p in PATTERNS] for lesson in lessons])


def silent(share: float, doing: str) -> None:
    """The progress that shows nothing."""


def part_of(progress: Progress, start: float, end: float, doing: str) -> Progress:
    """The progress of one part of a job."""
    return lambda share, _: progress(start + share * (end - start), doing)
