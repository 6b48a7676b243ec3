"""What a model is shown: a square window on a print's flow, which is zero off the print."""

import cmath
import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from fingerclass_gui.engine.analysis import Analysis
from fingerclass_gui.engine.grid import Flow, Real

CHANNELS = 3  # the flow's two parts, and its length
LENGTH_FLOOR = 0.25  # of a flow vector: shorter ones are noise, and are not stretched to full
REACH = 200  # cells from the centre: 40 mm, past any finger, and within what cv2.remap can take
_NO_MAP = np.empty(0, np.float32)


@dataclass(frozen=True)
class Window:
    """`size` samples a side, `step` cells apart."""

    size: int
    step: float

    @cached_property
    def offsets(self) -> Flow:
        """Each sample's place from the middle, in cells."""
        along = (np.arange(self.size) - (self.size - 1) / 2) * self.step
        return (along + 1j * along[:, None]).astype(np.complex64)


@dataclass(frozen=True, eq=False)
class Subject:
    """All that a model knows of a print. `centre` is the foreground's, as a place on `flow`."""

    flow: Flow
    centre: complex


def subject_of(analysis: Analysis) -> Subject | None:
    """None if there is no foreground."""
    if analysis.tfcp is None:
        return None
    centre = analysis.grid.place(analysis.tfcp)
    left, top = max(0, int(centre.real) - REACH), max(0, int(centre.imag) - REACH)
    flow = analysis.flow[top : top + 2 * REACH, left : left + 2 * REACH]
    return Subject(np.ascontiguousarray(flow, np.complex64), centre - complex(left, top))


def view(subject: Subject, window: Window, turn: float = 0.0) -> Real:
    """The print turned `turn` degrees anticlockwise, as [row, column, channel]."""
    spin = cmath.rect(1, math.radians(turn))
    flow = flow_at(subject, subject.centre + window.offsets * spin)
    return channels(flow * spin.conjugate() ** 2)


def flow_at(subject: Subject, places: Flow) -> Flow:
    sampled = cv2.remap(_pairs(subject.flow), _pairs(places), _NO_MAP, cv2.INTER_LINEAR)
    return np.asarray(sampled).view(np.complex64)[..., 0]


def levelled(flow: Flow) -> Flow:
    """The flow with less difference in length between its clear parts and its faint ones."""
    return np.asarray(flow * (1 / (np.abs(flow) + LENGTH_FLOOR)), np.complex64)


def channels(flow: Flow) -> Real:
    flow = levelled(flow)
    return np.stack([flow.real, flow.imag, np.abs(flow)], axis=-1)


def mirrored(seen: Real) -> Real:
    """A view, or a batch of them, as the print's mirror image would give it."""
    flipped = seen[..., ::-1, :].copy()
    flipped[..., 1] *= -1
    return flipped


def _pairs(values: Flow) -> Real:
    return np.ascontiguousarray(values, np.complex64).view(np.float32).reshape(*values.shape, 2)
