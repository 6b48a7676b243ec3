"""REWRITE THIS DOCSTRING.

All that a search needs to know of a print.

A coarse chart of a print: the flow, quality and spacing of its ridges, on a fixed square.

What lies round each minutia, seen from the minutia itself, so that turning changes nothing.
"""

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
from fingerclass_gui.engine.ridges.grid import CELL, Complex, FlowField, Real, blur
from fingerclass_gui.matching import networks
from fingerclass_gui.matching.minutiae import (
    MAX_MINUTIAE,
    MinutiaArrays,
    RidgeMap,
    find_minutiae,
    map_ridges,
    waves_at,
)

DESCRIPTOR_LENGTH, SIGNATURE_LENGTH = 96, 384  # numbers
SIGNATURE_GAIN = 8.0  # brings a descriptor's numbers to about 1
CLASSES = tuple(Secondary)
UNCLASSIFIABLE = -1
MINUTIA_DTYPE = np.dtype(
    [
        ("place", "<c8"),
        ("way", "<c8"),
        ("quality", "<f4"),
        ("fork", "<i4"),
        ("descriptor", "i1", DESCRIPTOR_LENGTH),
    ]
)

# A square holds the flow, whose length is its quality, the period in tenths of a pixel, and a
# spare byte, which lets it be read as one word. The outermost squares are empty.
OrientationMap = NDArray[np.int8]

MAP_SIDE, MAP_PITCH = 32, 16  # squares along a side, and pixels to a square: 26 mm in all
INT8_ONE = 127  # 1, in a signed byte
MAP_SHAPE = MAP_SIDE, MAP_SIDE, 4
_STEPS = (np.arange(MAP_SIDE) - (MAP_SIDE - 1) / 2) * MAP_PITCH
MAP_CENTRES = (_STEPS + 1j * _STEPS[:, None]).astype(np.complex64)
USUAL_PERIOD = 9.0  # px
INPUT_CHANNELS, WAVE_CHANNELS = 7, slice(4, 6)  # the wave alone is taken at the near spots

# Places are x + iy in pixels at 500 ppi, from `origin`, the middle of the foreground. `scale`
# takes those pixels to the print's own.
HEAD_DTYPE = np.dtype(
    [
        ("origin", "<c8"),
        ("scale", "<f4", 2),
        ("secondary", "<i4"),
        ("probabilities", "<f4", len(Pattern)),
        ("signature", "<f4", SIGNATURE_LENGTH),
        ("chart", "i1", MAP_SHAPE),
    ]
)


@dataclass(frozen=True, eq=False)
class Template:
    """One record of `HEAD_DTYPE`, and one of `MINUTIA_DTYPE` for each minutia. Their bytes are what is stored."""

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
    def survey(self) -> tuple[Complex, FlowField, Real]:
        """Every second square of the chart that has ridges: its place, flow and period."""
        places = MAP_CENTRES[1::2, 1::2].ravel()
        flow, period = read_map(self.head["chart"], places)
        ridged = np.abs(flow) > 0.1
        return places[ridged], flow[ridged], period[ridged]

    def to_bytes(self) -> bytes:
        return self.head.tobytes() + self.points.tobytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Raises ValueError."""
        count, rest = divmod(len(data) - HEAD_DTYPE.itemsize, MINUTIA_DTYPE.itemsize)
        if rest or not 0 <= count <= MAX_MINUTIAE:
            raise ValueError("The template has the wrong length.")
        head = np.frombuffer(data, HEAD_DTYPE, 1).reshape(())
        return cls(head, np.frombuffer(data, MINUTIA_DTYPE, count, HEAD_DTYPE.itemsize))


def make_template(analysis: Analysis, verdict: Verdict) -> Template:
    """The template of an analysed print. Of the verdict, only the class is used."""
    template, around = bare_template(analysis)
    fill_descriptors(template, around, networks.shipped_networks()["descriptor"])
    template.head["signature"] = signature_of(template, networks.shipped_networks()["signature"])
    if verdict.secondary:
        shares = verdict.probabilities or {verdict.secondary.pattern: 1.0}
        template.head["secondary"] = CLASSES.index(verdict.secondary)
        template.head["probabilities"] = [shares.get(pattern, 0.0) for pattern in Pattern]
    return template


def bare_template(analysis: Analysis) -> tuple[Template, Real]:
    """A template with neither class nor descriptors, and the surroundings of its minutiae."""
    ridges, grid = map_ridges(analysis), analysis.grid
    found = find_minutiae(ridges)
    middle = grid.place(analysis.tfcp) if analysis.tfcp else 0j

    head, points = np.zeros((), HEAD_DTYPE), np.zeros(len(found.places), MINUTIA_DTYPE)
    head["origin"] = (middle + (0.5 + 0.5j)) * CELL - (0.5 + 0.5j)
    head["scale"] = grid.width / grid.columns / CELL, grid.height / grid.rows / CELL
    head["secondary"], head["chart"] = UNCLASSIFIABLE, _orientation_map(ridges, middle)
    points["place"], points["way"] = found.places - head["origin"], found.ways
    points["quality"], points["fork"] = found.quality, found.forks
    return Template(head, points), descriptor_inputs(found, ridges)


def fill_descriptors(template: Template, around: Real, stack: networks.Perceptron) -> None:
    """Fill in each minutia's descriptor, a vector of length 1."""
    vectors = networks.run_perceptron(stack, around.reshape(len(around), len(stack[0][0])))
    vectors *= INT8_ONE / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6)
    template.points["descriptor"] = np.rint(vectors)


def signature_of(template: Template, stack: networks.Perceptron) -> Real:
    """One vector of length 1 for the whole print: the sum of a vector for each descriptor."""
    descriptors = template.points["descriptor"] * np.float32(SIGNATURE_GAIN / INT8_ONE)
    total = template.points["quality"] @ networks.run_perceptron(stack, descriptors)
    return np.asarray(total / (np.linalg.norm(total) + 1e-6))


def _orientation_map(ridges: RidgeMap, middle: complex) -> OrientationMap:
    """`middle` is a place on the cells."""
    flow = blur(ridges.field * ridges.quality, 1.0) * INT8_ONE
    layers = np.dstack([flow.real, flow.imag, (10 * ridges.period).clip(0, INT8_ONE)])
    cells = (MAP_CENTRES[1:-1, 1:-1] / CELL + middle).astype(np.complex64)
    chart = np.zeros(MAP_SHAPE, np.int8)
    chart[1:-1, 1:-1, :3] = np.rint(cv2.remap(layers, cells.real, cells.imag, cv2.INTER_LINEAR))
    return chart


def read_map(
    charts: OrientationMap, places: Complex, rows: NDArray[np.intp] | None = None
) -> tuple[FlowField, Real]:
    """The flow and period at some places: on one chart, or each row of them on one of `rows`."""
    squares = np.ascontiguousarray(places, np.complex64)[..., None].view(np.float32) * np.float32(
        1 / MAP_PITCH
    )
    squares = (squares + MAP_SIDE / 2).clip(0, MAP_SIDE - 1).astype(np.intp)
    index = squares[..., 1] * MAP_SIDE + squares[..., 0]
    if rows is not None:
        index += rows[:, None] * MAP_SIDE**2
    values = charts.view(np.int32).take(index)[..., None].view(np.int8).astype(np.float32)
    return values.view(np.complex64)[..., 0] * np.float32(1 / INT8_ONE), values[
        ..., 2
    ] * np.float32(0.1)


def _rings(*rings: tuple[float, int]) -> Complex:
    spots = [radius * np.exp(2j * np.pi * np.arange(count) / count) for radius, count in rings]
    return np.concatenate(spots).astype(np.complex64)


# Each ring is a radius in pixels and a number of spots.
NEAR_SAMPLES = _rings((5, 6), (10, 10), (16, 14), (23, 16), (31, 18))
FAR_SAMPLES = _rings((12, 6), (27, 10), (44, 14), (64, 16), (88, 18))
SPREAD = (6 + 0.09 * np.abs(FAR_SAMPLES)).astype(
    np.float32
)  # px by which a neighbour may have moved


def descriptor_inputs(minutiae: MinutiaArrays, ridges: RidgeMap) -> Real:
    """As [minutia, spot, measure]: a spot's flow, neighbours and wave, each complex; its period."""
    places, ways = minutiae.places[:, None], minutiae.ways[:, None]
    spots = places + ways * FAR_SAMPLES
    rows, columns = ridges.mask.shape
    y = (spots.imag / CELL + 1).astype(np.intp).clip(0, rows + 1)
    x = (spots.real / CELL + 1).astype(np.intp).clip(0, columns + 1)
    flow = np.pad(blur(ridges.field * ridges.quality, 1.0), 1)[y, x] * ways.conj() ** 2
    period = np.pad(np.log(ridges.period / USUAL_PERIOD), 1)[y, x] * np.abs(flow) * 5

    apart = np.abs(spots[..., None] - minutiae.places) / SPREAD[:, None]
    near = np.maximum(1 - apart * apart / 6, 0) ** 3
    near[np.arange(len(near)), :, np.arange(len(near))] = 0
    pointers = (minutiae.ways * minutiae.quality)[:, None].view(np.float32)
    neighbours = 3 * (near @ pointers).view(np.complex64)[..., 0] * ways.conj()

    waves = waves_at(ridges, places + ways * NEAR_SAMPLES, ways)
    parts = [part for values in (flow, neighbours, waves) for part in (values.real, values.imag)]
    return np.stack([*parts, period], axis=2)
