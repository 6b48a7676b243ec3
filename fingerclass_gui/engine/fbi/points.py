"""How far the points that a detail stands on can be trusted."""

from collections.abc import Iterable

from fingerclass_gui.domain.points import Kind, Mark

FAINT = 0.22  # in strength: counts from fainter points often differ between two impressions


def trust(mark: Mark) -> float:
    """A person's mark comes before any that was detected."""
    return 2.0 if mark.strength is None else mark.strength


def faint_points(marks: Iterable[Mark]) -> tuple[str, ...]:
    faint = {mark.kind for mark in marks if trust(mark) < FAINT}
    return tuple(f"A {kind} is faint, so check where it lies." for kind in Kind if kind in faint)
