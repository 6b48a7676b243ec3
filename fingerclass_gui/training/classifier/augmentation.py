"""Random changes to a print's ridge flow, as if it were tilted, stretched, smudged or cut."""

import cmath
import math
from collections.abc import Sequence

import cv2
import numpy as np

from fingerclass_gui.engine.models.views import SampleWindow, flow_at, flow_channels
from fingerclass_gui.engine.ridges.grid import FlowField, Real, blur
from fingerclass_gui.training.classifier.dataset import TrainingPrint
from fingerclass_gui.training.classifier.partial import PartialPrint, random_part

TILT_SPREAD = 22.0  # degrees, one standard deviation: a tilt of 30° must be ordinary
ZOOM_SPREAD = 0.13  # of the size: fingers differ by this much, and so do stated resolutions
SQUEEZE_SPREAD = 0.035  # of the size: skin stretches, but more would turn one arch into the other
BEND_SLOPE = 0.07  # the mean local stretch
BEND_SIGMA = 18.0  # cells: skin bends over several millimetres
GAIN = (0.6, 1.3)  # sensors differ in how coherent their ridges are
SHIFT = 7.0  # cells, one standard deviation of the window's middle
CUT_SHIFT = 4.0  # cells: the same for a partial print, whose middle is that of what is left
SMOOTH_SHARE = 0.2  # of views: blurred, as the learned field of a latent is
SMOOTH_SIGMA = (1.0, 2.8)  # cells

SMUDGE_SHARE = 0.4  # of views
SMUDGE_SIGMA = 7.0  # cells
GRAIN_SIGMA = 1.6  # cells: as in the flow itself
WEAR_SHARE = 0.75  # of views of a binary print: given the faults of a real one
WEAR_SIGMA = 3.5  # cells: what the flow does on a smaller scale counts as a fault
WEAR_PRINTS = 600  # real prints whose faults are kept
FIELDS = 64  # random fields, made once: drawing new ones would cost more than the network does


class Augmenter:
    """Gives a random view of a print through `window`, as a network's input channels.

    The grey ones among `prints` lend their faults to the views of binary prints.
    """

    def __init__(
        self, window: SampleWindow, prints: Sequence[TrainingPrint], rng: np.random.Generator
    ) -> None:
        self._window, self._rng = window, rng
        self._grain = [self._noise(GRAIN_SIGMA) for _ in range(FIELDS)]
        self._clouds = [self._noise(SMUDGE_SIGMA) for _ in range(FIELDS)]
        self._bends = [self._bend() for _ in range(FIELDS)]
        grey = [print_ for print_ in prints if not print_.collection.binary]
        lenders = rng.permutation(len(grey))[: WEAR_PRINTS if len(grey) < len(prints) else 0]
        self._wear = [_wear(grey[i].model_input.flow, window.size) for i in lenders]

    def __call__(self, print_: TrainingPrint) -> Real:
        """A view at a usual tilt, of the whole print or of a part."""
        return self.view(print_, self._rng.normal(0, TILT_SPREAD), random_part(print_, self._rng))

    def view(self, print_: TrainingPrint, degrees: float, part: PartialPrint | None) -> Real:
        """A view of the print, or of that part of it, turned anticlockwise by `degrees`."""
        rng, model_input, offsets = self._rng, print_.model_input, self._window.offsets
        turn = cmath.rect(1, math.radians(degrees))
        scale = turn * math.exp(rng.normal(0, ZOOM_SPREAD))
        squeeze = self._normal(SQUEEZE_SPREAD)
        bend, bend_by_z, bend_by_conjugate = self._bends[rng.integers(FIELDS)]
        middle = model_input.centre + self._normal(SHIFT)
        if part:
            middle = complex(part.cells.mean()) + self._normal(CUT_SHIFT)
            scale /= part.zoom
        places = middle + scale * (offsets + squeeze * offsets.conj() + bend)

        # A direction goes back through the warp's derivative; this is that, at twice the angle.
        flow = flow_at(model_input, places) * turn.conjugate() ** 2
        a, b = (1 + bend_by_z).conj(), squeeze + bend_by_conjugate
        flow = a * a * flow - 2 * a * b * np.abs(flow) + b * b * flow.conj()

        if print_.collection.binary and self._wear and rng.random() < WEAR_SHARE:
            flow *= np.rot90(self._wear[rng.integers(len(self._wear))], int(rng.integers(4)))
        if rng.random() < SMUDGE_SHARE:
            flow = self._smudged(flow)
        if rng.random() < SMOOTH_SHARE:
            flow = blur(flow, rng.uniform(*SMOOTH_SIGMA) / self._window.step) * (flow != 0)
        if part:
            inside = part.depth(places) + part.raggedness * self._crop(self._clouds).real
            flow *= np.clip(0.5 + inside / (1 + part.raggedness), 0, 1)
        return flow_channels(flow * rng.uniform(*GAIN))

    def _smudged(self, flow: FlowField) -> FlowField:
        """Fade the flow in patches, and let noise of up to a quarter of its length take over."""
        kept = np.clip(self._rng.uniform(0.7, 1.4) + 0.4 * self._crop(self._clouds).real, 0.05, 1)
        noise = self._crop(self._grain) * (np.abs(flow) * self._rng.uniform(0.03, 0.25))
        return np.asarray(flow * kept + noise, np.complex64)

    def _normal(self, spread: float) -> complex:
        return complex(self._rng.normal(0, spread), self._rng.normal(0, spread))

    def _noise(self, sigma_cells: float) -> FlowField:
        side = 2 * self._window.size
        white = self._rng.standard_normal((side, side, 2), np.float32).view(np.complex64)[..., 0]
        smooth = blur(white, sigma_cells / self._window.step)
        return np.asarray(smooth / smooth.real.std(), np.complex64)

    def _crop(self, fields: list[FlowField]) -> FlowField:
        size = self._window.size
        row, column = self._rng.integers(size, size=2)
        return fields[self._rng.integers(len(fields))][row : row + size, column : column + size]

    def _bend(self) -> tuple[FlowField, FlowField, FlowField]:
        """A smooth displacement, and its derivatives by z and by z's conjugate."""
        bend = self._crop([self._noise(BEND_SIGMA)])
        by_y, by_x = map(np.asarray, np.gradient(bend, self._window.step))
        gain = BEND_SLOPE / float(np.abs([by_x, by_y]).mean())
        by_x, by_y = by_x * gain / 2, by_y * gain / 2
        return (bend - bend.mean()) * gain, by_x - 1j * by_y, by_x + 1j * by_y


def _wear(flow: FlowField, size: int) -> FlowField:
    """A real print's faults without its pattern: its flow, turned so that the ridges run level."""
    smooth = blur(flow, WEAR_SIGMA)
    faults = flow * smooth.conj() / (np.abs(smooth) + 1e-4)
    faults[flow == 0] = np.abs(flow).sum() / max(1, np.count_nonzero(flow))
    real, imaginary = (cv2.resize(part, (size, size)) for part in (faults.real, faults.imag))
    return np.asarray(real + 1j * imaginary, np.complex64)
