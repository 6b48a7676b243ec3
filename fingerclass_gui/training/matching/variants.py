"""Four fingers from one: a mirror image, or ink and paper swapped, is as good as another finger."""

import numpy as np
import torch

from fingerclass_gui.search.surroundings import FAR, MEASURES, NEAR, WAVE

VARIANTS = 4

_PLACES = np.arange(len(FAR) * MEASURES).reshape(-1, MEASURES)
_MIRRORED = _PLACES[np.abs(FAR[:, None] - FAR.conj()).argmin(axis=1)]
_MIRRORED[:, WAVE] = _PLACES[np.abs(NEAR[:, None] - NEAR.conj()).argmin(axis=1), WAVE]


def variant(around: torch.Tensor, number: int) -> torch.Tensor:
    """Surroundings, as [..., spot, measure], in one of their variants and flattened."""
    mirrored, inverted = divmod(number, 2)
    signs = torch.ones(_PLACES.shape)
    signs[:, 1::2] *= (-1) ** mirrored  # the imaginary parts
    signs[:, WAVE] *= (-1) ** inverted
    flat = around.flatten(-2)
    return (flat[..., _MIRRORED.ravel()] if mirrored else flat) * signs.flatten()
