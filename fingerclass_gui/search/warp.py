"""How the skin lies in the probe, compared with another print."""

from typing import NamedTuple

import numpy as np

from fingerclass_gui.engine.grid import Real
from fingerclass_gui.search.minutiae import Places
from fingerclass_gui.search.seeds import Seeds

STIFFNESS = 45.0  # px: pairs closer together than this say little of scale and shear
REACH = 45.0  # px over which a pair's own error drags the skin round it
INERTIA = 0.05  # the weight of a pair that drags the skin halfway


class Warp(NamedTuple):
    """Each row's affine map: ours = to + turn z + shear z*, where z = theirs - from_."""

    from_: Places
    to: Places
    turn: Places
    shear: Places

    def forward(self, theirs: Places) -> Places:
        z = theirs - self.from_
        return np.asarray(self.to + self.turn * z + self.shear * z.conj())

    def back(self, ours: Places) -> Places:
        z, scale = ours - self.to, 1 / np.maximum(_square(self.turn) - _square(self.shear), 0.1)
        return np.asarray(self.from_ + self.turn.conj() * scale * z - self.shear * scale * z.conj())

    def ways(self, theirs: Places) -> Places:
        turned = self.turn * theirs + self.shear * theirs.conj()
        return np.asarray(turned * (1 / (np.abs(turned) + 1e-6)))


def fit_warp(theirs: Places, ours: Places, turns: Places, weights: Real) -> Warp:
    """Weighted least squares, drawn towards the plain turn that the pairs' directions show."""
    weights = weights / (weights.sum(axis=1, keepdims=True) + 1e-12)

    def mean(values: Places) -> Places:
        return np.asarray((values * weights).sum(axis=1, keepdims=True))

    from_, to = mean(theirs), mean(ours)
    theirs, ours = theirs - from_, ours - to
    spread = mean(theirs * theirs.conj()).real + STIFFNESS**2
    turn = (mean(ours * theirs.conj()) + STIFFNESS**2 * mean(turns)) / spread
    return Warp(from_, to, turn, mean((ours - turn * theirs) * theirs) / spread)


def bend(theirs: Places, seeds: Seeds, warp: Warp) -> tuple[Places, Real]:
    """Where places fall in the probe, the skin bending to meet the seeds; and how firmly, 0 to 1.

    A seed does not drag its own minutia, or every seed would seem to fit.
    """
    apart = np.abs(theirs[..., None] - seeds.theirs[:, None])
    pull = 1 / (1 + apart * apart * np.float32(REACH**-2))
    pull *= pull * (apart > 0)
    errors = (seeds.ours - warp.forward(seeds.theirs)) * seeds.weights
    sums = pull @ np.stack([errors.real, errors.imag, seeds.weights], axis=2)
    share = 1 / (sums[..., 2] + INERTIA)
    return warp.forward(theirs) + (sums[..., 0] + 1j * sums[..., 1]) * share, sums[..., 2] * share


def _square(values: Places) -> Real:
    return np.asarray(values.real**2 + values.imag**2)
