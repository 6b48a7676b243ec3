"""A learned classifier: an ensemble of networks that see a square window on a print's flow.

It is a cascade: each stage asks more members, and only about prints that the last left in doubt.
"""

import cmath
import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.engine.analysis import Analysis
from fingerclass_gui.engine.models.heads import MIRRORED_PATTERNS, PATTERNS, Head, softmax
from fingerclass_gui.engine.models.network import ConvNetwork
from fingerclass_gui.engine.ridges.grid import Complex, FlowField, Real

MAX_FEATURE = 1e4  # a trained network's stay under a hundred

CHANNELS = 3  # the flow's two parts, and its length
LENGTH_FLOOR = 0.25  # of a flow vector: shorter ones are noise, and are not stretched to full
INPUT_REACH = 200  # cells from the centre: 40 mm, past any finger, and within cv2.remap's limit
_NO_MAP = np.empty(0, np.float32)


@dataclass(frozen=True, eq=False)
class ModelInput:
    """All that a model knows of a print. `centre` is the foreground's, as a place on `flow`."""

    flow: FlowField
    centre: complex


@dataclass(frozen=True)
class SampleWindow:
    """A square of samples, `size` a side and `step` cells apart."""

    size: int
    step: float

    @cached_property
    def offsets(self) -> Complex:
        """Each sample's place from the middle, in cells."""
        along = (np.arange(self.size) - (self.size - 1) / 2) * self.step
        return (along + 1j * along[:, None]).astype(np.complex64)


@dataclass(frozen=True, eq=False)
class Encoder:
    """The network's features, averaged over the places to which `attention` gives weight."""

    window: SampleWindow
    network: ConvNetwork
    attention: Real

    def __call__(self, view: Real) -> Real:
        """Two rows: the features of a view, and of its mirror image."""
        maps = self.network(np.stack([view, mirrored_view(view)]).transpose(0, 3, 1, 2))
        # The weights in a damaged file could overflow.
        maps = np.fmax(np.fmin(maps, MAX_FEATURE), -MAX_FEATURE).reshape(2, len(self.attention), -1)
        weights = softmax(self.attention @ maps).astype(np.float32)
        return np.asarray(maps @ weights[..., None])[..., 0]


@dataclass(frozen=True, eq=False)
class EnsembleMember:
    """A network that turns a view of a print into features, and a head that scores them."""

    encoder: Encoder
    head: Head

    def scores(self, given: ModelInput, turn: float = 0.0) -> Real:
        """Each pattern's mean score on a view and its mirror image, so a mirror swaps the loops."""
        features = self.encoder(sampled_view(given, self.encoder.window, turn))
        direct, in_mirror = self.head.scores(features)
        return np.asarray((direct + in_mirror[MIRRORED_PATTERNS]) / 2)


@dataclass(frozen=True)
class CascadeStage:
    """A stage, whose probabilities are the softmax of the members' weighted scores.

    The weights carry the calibration. A member whose weight is 0 is not run.
    """

    name: str
    weights: tuple[float, ...]
    threshold: float


@dataclass(frozen=True)
class StagePrediction:
    """One stage's answer, which is `settled` if its greatest probability reaches `threshold`.

    If not, the next stage is asked; and after the last stage, the print is doubtful.
    """

    name: str
    probabilities: dict[Pattern, float]
    threshold: float

    @property
    def pattern(self) -> Pattern:
        return max(self.probabilities, key=self.probabilities.__getitem__)

    @property
    def confidence(self) -> float:
        return self.probabilities[self.pattern]

    @property
    def settled(self) -> bool:
        return self.confidence >= self.threshold


@dataclass(frozen=True)
class Prediction:
    """A model's answer, which is that of the last of the `stages` that were asked.

    `reference` is the runner-up, where that is likely enough.
    """

    probabilities: dict[Pattern, float]
    pattern: Pattern
    reference: Pattern | None
    doubtful: bool
    stages: tuple[StagePrediction, ...]


@dataclass(frozen=True, eq=False)
class Ensemble:
    """A whole model. `name` and `sha256` are those of the file that it was read from.

    `reference_from` is the least probability at which the runner-up is named.
    """

    kind: str
    members: tuple[EnsembleMember, ...]
    stages: tuple[CascadeStage, ...]
    reference_from: float
    name: str = ""
    sha256: str = ""

    def predict(self, analysis: Analysis, turn: float = 0.0) -> Prediction:
        """The prediction for a print as it stands after turning it `turn` degrees anticlockwise.

        With no foreground, every pattern is as likely as another and the answer is doubtful.
        """
        given = model_input_of(analysis)
        scores = np.zeros((len(self.members), len(PATTERNS)))
        asked, answers = set(), []
        for stage in self.stages:
            for i, member in enumerate(self.members):
                if given and stage.weights[i] and i not in asked:
                    scores[i] = member.scores(given, turn)
                    asked.add(i)
            chances = softmax(stage.weights @ scores)
            probabilities = dict(zip(PATTERNS, chances.tolist(), strict=True))
            answers.append(StagePrediction(stage.name, probabilities, stage.threshold))
            if answers[-1].settled:
                break
        last, second = answers[-1], np.argsort(-chances, kind="stable")[1]
        reference = PATTERNS[second] if given and chances[second] >= self.reference_from else None
        doubtful = not (given and last.settled)
        return Prediction(last.probabilities, last.pattern, reference, doubtful, tuple(answers))


def model_input_of(analysis: Analysis) -> ModelInput | None:
    """What a model is given of an analysed print, or None if there is no foreground."""
    if analysis.tfcp is None:
        return None
    centre = analysis.grid.place(analysis.tfcp)
    left, top = max(0, int(centre.real) - INPUT_REACH), max(0, int(centre.imag) - INPUT_REACH)
    flow = analysis.flow[top : top + 2 * INPUT_REACH, left : left + 2 * INPUT_REACH]
    return ModelInput(np.ascontiguousarray(flow, np.complex64), centre - complex(left, top))


def sampled_view(given: ModelInput, window: SampleWindow, turn: float = 0.0) -> Real:
    """The print turned `turn` degrees anticlockwise, as [row, column, channel]."""
    spin = cmath.rect(1, math.radians(turn))
    flow = flow_at(given, given.centre + window.offsets * spin)
    return flow_channels(flow * spin.conjugate() ** 2)


def flow_at(given: ModelInput, places: Complex) -> FlowField:
    """The flow at some places on it, interpolated, and zero off it."""
    sampled = cv2.remap(_pairs(given.flow), _pairs(places), _NO_MAP, cv2.INTER_LINEAR)
    return np.asarray(sampled).view(np.complex64)[..., 0]


def levelled_flow(flow: FlowField) -> FlowField:
    """The flow with less difference in length between its clear parts and its faint ones."""
    return np.asarray(flow * (1 / (np.abs(flow) + LENGTH_FLOOR)), np.complex64)


def flow_channels(flow: FlowField) -> Real:
    """The levelled flow's real part, imaginary part and length, along a new last axis."""
    flow = levelled_flow(flow)
    return np.stack([flow.real, flow.imag, np.abs(flow)], axis=-1)


def mirrored_view(view: Real) -> Real:
    """A view, or a batch of them, as the print's mirror image would give it."""
    flipped = view[..., ::-1, :].copy()
    flipped[..., 1] *= -1
    return flipped


def _pairs(values: Complex) -> Real:
    return np.ascontiguousarray(values, np.complex64).view(np.float32).reshape(*values.shape, 2)
