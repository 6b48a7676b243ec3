"""All that a search needs to know of a print."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.classes import Pattern, Secondary
from fingerclass_gui.domain.search import Minutia
from fingerclass_gui.domain.verdict import Verdict
from fingerclass_gui.engine.analysis import Analysis
from fingerclass_gui.engine.grid import CELL, Flow, Real
from fingerclass_gui.search import chart, network
from fingerclass_gui.search.chart import FULL
from fingerclass_gui.search.minutiae import MOST, Places, find_minutiae
from fingerclass_gui.search.ridge_map import map_ridges
from fingerclass_gui.search.surroundings import surroundings

DESCRIPTOR, SIGNATURE = 96, 384  # numbers
SIGNATURE_GAIN = 8.0  # brings a descriptor's numbers to about 1
CLASSES = tuple(Secondary)
UNCLASSIFIABLE = -1

# Places are x + iy in pixels at 500 ppi, from `origin`, the middle of the foreground. `scale`
# takes those pixels to the print's own.
HEAD = np.dtype(
    [
        ("origin", "<c8"),
        ("scale", "<f4", 2),
        ("secondary", "<i4"),
        ("probabilities", "<f4", len(Pattern)),
        ("signature", "<f4", SIGNATURE),
        ("chart", "i1", chart.SHAPE),
    ]
)
POINT = np.dtype(
    [
        ("place", "<c8"),
        ("way", "<c8"),
        ("quality", "<f4"),
        ("fork", "<i4"),
        ("descriptor", "i1", DESCRIPTOR),
    ]
)


@dataclass(frozen=True, eq=False)
class Template:
    """One record of `HEAD`, and one of `POINT` for each minutia. Their bytes are what is stored."""

    head: NDArray[Any]
    points: NDArray[Any]

    @cached_property
    def minutiae(self) -> tuple[Minutia, ...]:
        places = self.points["place"] + self.head["origin"] + (0.5 + 0.5j)
        across, down = self.head["scale"]
        columns = (
            places.real * across - 0.5,
            places.imag * down - 0.5,
            -np.angle(self.points["way"], deg=True) % 360,
            self.points["fork"] > 0,
            self.points["quality"],
        )
        return tuple(map(Minutia, *(column.tolist() for column in columns)))

    @property
    def secondary(self) -> Secondary | None:
        code = int(self.head["secondary"])
        return None if code == UNCLASSIFIABLE else CLASSES[code]

    @cached_property
    def survey(self) -> tuple[Places, Flow, Real]:
        """Every second square of the chart that has ridges: its place, flow and period."""
        places = chart.CENTRES[1::2, 1::2].ravel()
        flow, period = chart.read(self.head["chart"], places)
        ridged = np.abs(flow) > 0.1
        return places[ridged], flow[ridged], period[ridged]

    def to_bytes(self) -> bytes:
        return self.head.tobytes() + self.points.tobytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Raises ValueError."""
        count, rest = divmod(len(data) - HEAD.itemsize, POINT.itemsize)
        if rest or not 0 <= count <= MOST:
            raise ValueError("The template has the wrong length.")
        head = np.frombuffer(data, HEAD, 1).reshape(())
        return cls(head, np.frombuffer(data, POINT, count, HEAD.itemsize))


def make_template(analysis: Analysis, verdict: Verdict) -> Template:
    """The template of an analysed print. Of the verdict, only the class is used."""
    template, around = undescribed(analysis)
    describe(template, around, network.shipped()["descriptor"])
    template.head["signature"] = signature_of(template, network.shipped()["signature"])
    if verdict.secondary:
        shares = verdict.probabilities or {verdict.secondary.pattern: 1.0}
        template.head["secondary"] = CLASSES.index(verdict.secondary)
        template.head["probabilities"] = [shares.get(pattern, 0.0) for pattern in Pattern]
    return template


def undescribed(analysis: Analysis) -> tuple[Template, Real]:
    """A template with neither class nor descriptors, and the surroundings of its minutiae."""
    ridges, grid = map_ridges(analysis), analysis.grid
    found = find_minutiae(ridges)
    middle = grid.place(analysis.tfcp) if analysis.tfcp else 0j

    head, points = np.zeros((), HEAD), np.zeros(len(found.places), POINT)
    head["origin"] = (middle + (0.5 + 0.5j)) * CELL - (0.5 + 0.5j)
    head["scale"] = grid.width / grid.columns / CELL, grid.height / grid.rows / CELL
    head["secondary"], head["chart"] = UNCLASSIFIABLE, chart.draw_chart(ridges, middle)
    points["place"], points["way"] = found.places - head["origin"], found.ways
    points["quality"], points["fork"] = found.quality, found.forks
    return Template(head, points), surroundings(found, ridges)


def describe(template: Template, around: Real, stack: network.Stack) -> None:
    """Fill in each minutia's descriptor, a vector of length 1."""
    vectors = network.run(stack, around.reshape(len(around), len(stack[0][0])))
    vectors *= FULL / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6)
    template.points["descriptor"] = np.rint(vectors)


def signature_of(template: Template, stack: network.Stack) -> Real:
    """One vector of length 1 for the whole print: the sum of a vector for each descriptor."""
    descriptors = template.points["descriptor"] * np.float32(SIGNATURE_GAIN / FULL)
    total = template.points["quality"] @ network.run(stack, descriptors)
    return np.asarray(total / (np.linalg.norm(total) + 1e-6))
