"""What the deciding code records as it runs."""

from dataclasses import dataclass
from enum import StrEnum

from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.points import Point

# The `rule` of the steps that follow those of a rule tree, where a model is asked.
MODEL, DECISION = "model", "decision"


class Figure(StrEnum):
    """How a shape's points are to be read."""

    SPOTS = "spots"  # separate places
    LINE = "line"  # a measured line between two points
    GUIDE = "guide"  # a construction line between two points
    ANGLE = "angle"  # anticlockwise about the first point, from the second to the third
    OUTLINE = "outline"  # a closed polygon
    PATH = "path"  # a flow line, traced from the first point to the last


@dataclass(frozen=True)
class Shape:
    """A piece of the geometry that a step used."""

    figure: Figure
    points: tuple[Point, ...]
    label: str = ""


@dataclass(frozen=True)
class Step:
    """One rule, as it was applied.

    `value`, `threshold` and `margin` share `unit`. `margin` is how far the value could move before
    the outcome changed; a count has none. `outcome` is the condition that held, and `branch` its
    place among the rule's branches. A model's step has its `probabilities`.
    """

    rule: str
    algorithm: int | None
    question: str
    value: float
    unit: str
    threshold: float
    margin: float | None
    outcome: str
    branch: int
    geometry: tuple[Shape, ...]
    probabilities: dict[Pattern, float] | None = None
