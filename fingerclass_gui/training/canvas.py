"""The square that synthetic prints are drawn on, and random textures that fill it."""

import cv2
import numpy as np
from numpy.typing import NDArray

SIZE = 512  # px: 26 mm, room for a rolled finger
PPI = 500

Plane = NDArray[np.float32]


def blur(plane: Plane, sigma: float) -> Plane:
    """Smooth with a Gaussian of `sigma` px."""
    return np.asarray(cv2.GaussianBlur(plane, (0, 0), sigma), np.float32)


def resize(plane: Plane, size: int) -> Plane:
    """Resample to `size` px square."""
    return np.asarray(cv2.resize(plane, (size, size), interpolation=cv2.INTER_CUBIC), np.float32)


def clouds(rng: np.random.Generator, scale: float) -> Plane:
    """Smooth noise of mean 0 and deviation 1, whose blotches are about `scale` px across."""
    # Two blurred cells to a blotch, so that the lattice does not show.
    cells = min(SIZE, round(2 * SIZE / scale))
    coarse = blur(rng.standard_normal((cells, cells), dtype=np.float32), 0.8)
    return resize((coarse - coarse.mean()) / coarse.std(), SIZE)
