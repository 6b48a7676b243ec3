"""All that a search needs to know of a print."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import cv2
import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.classes import Pattern, Secondary
from fingerclass_gui.domain.search import Minutia
from fingerclass_gui.domain.verdict import Verdict
from fingerclass_gui.engine.analysis import Analysis
from fingerclass_gui.engine.grid import CELL, blur
from fingerclass_gui.search.descriptors import LENGTH, describe
from fingerclass_gui.search.minutiae import MOST, find_minutiae
from fingerclass_gui.search.ridge_map import RidgeMap, map_ridges

TEMPLATE_VERSION = "0"
SIDE, PITCH = 32, 16  # a chart's squares along a side, and each one's pixels at 500 ppi
FULL = 127  # 1, in a signed byte
CLASSES = tuple(Secondary)
UNCLASSIFIABLE = -1

# Places are x + iy in pixels at 500 ppi, from the middle of the foreground. A square of the chart
# holds the ridge flow, whose length is its quality, and the ridge period in tenths of a pixel.
HEAD = np.dtype(
    [
        ("origin", "<c8"),
        ("scale", "<f4", 2),
        ("secondary", "i1"),
        ("probabilities", "<f4", len(Pattern)),
        ("chart", "i1", (SIDE, SIDE, 3)),
    ]
)
POINT = np.dtype(
    [
        ("place", "<c8"),
        ("way", "<c8"),
        ("quality", "<f4"),
        ("fork", "?"),
        ("descriptor", "i1", LENGTH),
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
            self.points["fork"],
            self.points["quality"],
        )
        return tuple(map(Minutia, *(column.tolist() for column in columns)))

    @property
    def secondary(self) -> Secondary | None:
        code = int(self.head["secondary"])
        return None if code == UNCLASSIFIABLE else CLASSES[code]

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
    ridges, grid = map_ridges(analysis), analysis.grid
    found = find_minutiae(ridges)
    middle = grid.place(analysis.tfcp) if analysis.tfcp else 0j

    head = np.zeros((), HEAD)
    head["origin"] = (middle + (0.5 + 0.5j)) * CELL - (0.5 + 0.5j)
    head["scale"] = grid.width / grid.columns / CELL, grid.height / grid.rows / CELL
    head["secondary"] = CLASSES.index(verdict.secondary) if verdict.secondary else UNCLASSIFIABLE
    shares = verdict.probabilities or {verdict.pattern: 1.0}
    head["probabilities"] = [shares.get(pattern, 0.0) for pattern in Pattern]
    head["chart"] = _chart(ridges, middle)

    points = np.zeros(len(found.places), POINT)
    points["place"], points["way"] = found.places - head["origin"], found.ways
    points["quality"], points["fork"] = found.quality, found.forks
    points["descriptor"] = np.rint(describe(found, ridges) * FULL)
    return Template(head, points)


def _chart(ridges: RidgeMap, middle: complex) -> NDArray[np.float32]:
    flow = blur(ridges.field * ridges.quality, 1.0) * FULL
    layers = np.dstack([flow.real, flow.imag, (10 * ridges.period).clip(0, FULL)])
    step = PITCH / CELL
    first = middle - step * (SIDE - 1) / 2 * (1 + 1j)
    onto = np.array([[step, 0, first.real], [0, step, first.imag]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return np.rint(cv2.warpAffine(layers, onto, (SIDE, SIDE), flags=flags))
