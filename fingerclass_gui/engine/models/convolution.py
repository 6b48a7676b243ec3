"""Convolutions as matrix products, on batches laid out as [image, row, column, channel].

They are written here because this was a fifth faster than `cv2.dnn`, and needs no ONNX writer.
"""

from functools import cached_property

import numpy as np

from fingerclass_gui.engine.ridges.grid import Real

BAND = 1 << 20  # numbers copied out at once, so that a large image needs little memory
# Winograd's F(4 x 4, 3 x 3), as in Lavin and Gray (2016): a tile of 4 x 4 results takes 36
# products, not 144. These take a row of 6 inputs and one of 3 weights to it, and 6 products back.
TILE, PATCH = 4, 6
_INPUTS = [
    [4, 0, -5, 0, 1, 0],
    [0, -4, -4, 1, 1, 0],
    [0, 4, -4, -1, 1, 0],
    [0, -2, -1, 2, 1, 0],
    [0, 2, -1, -2, 1, 0],
    [0, 4, 0, -5, 0, 1],
]
_WEIGHTS = np.divide([[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]], 24)
_RESULTS = [[1, 1, 1, 1, 1, 0], [0, 1, -1, 2, -2, 0], [0, 1, 1, 4, 4, 0], [0, 1, -1, 8, -8, 1]]
_FROM_INPUTS, _FROM_WEIGHTS, _TO_RESULTS = (
    np.kron(along, along).astype(np.float32)
    for along in map(np.array, (_INPUTS, _WEIGHTS, _RESULTS))
)


class Convolution:
    """A convolution by `weights` [out, in, row, column], of an input with a `border` of zeros."""

    def __init__(self, weights: Real, stride: int, border: int) -> None:
        self._weights, self._stride, self._border = weights, stride, border
        self._kernel = int(weights.shape[-1])
        self._tiled = (self._kernel, stride) == (3, 1)

    def __call__(self, batch: Real) -> Real:
        rows, columns = (
            (side + 2 * self._border - self._kernel) // self._stride + 1
            for side in batch.shape[1:3]
        )
        if self._tiled:
            return self._by_tiles(batch, -(-rows // TILE), -(-columns // TILE))[:, :rows, :columns]
        patches = self._patches(batch, self._kernel, self._stride, rows, columns)
        results = np.empty((len(batch), rows, columns, len(self._weights)), np.float32)
        height = max(1, BAND // patches[:, 0].size)
        for top in range(0, rows, height):
            band, target = patches[:, top : top + height], results[:, top : top + height]
            target[:] = (band.reshape(-1, len(self._matrix)) @ self._matrix).reshape(target.shape)
        return results

    @cached_property
    def _matrix(self) -> Real:
        weights = self._weights.transpose(2, 3, 1, 0)
        if self._tiled:
            return (_FROM_WEIGHTS @ weights.reshape(9, -1)).reshape(-1, *weights.shape[2:])
        return np.ascontiguousarray(weights.reshape(-1, len(self._weights)))

    def _by_tiles(self, batch: Real, down: int, across: int) -> Real:
        patches = self._patches(batch, PATCH, TILE, down, across).transpose(3, 4, 0, 1, 2, 5)
        inputs = _FROM_INPUTS @ patches.reshape(PATCH**2, -1)
        inputs = inputs.reshape(PATCH**2, -1, batch.shape[3])
        results = _TO_RESULTS @ (inputs @ self._matrix).reshape(PATCH**2, -1)
        tiles = results.reshape(TILE, TILE, len(batch), down, across, -1)
        return tiles.transpose(2, 3, 0, 4, 1, 5).reshape(len(batch), down * TILE, across * TILE, -1)

    def _patches(self, batch: Real, size: int, step: int, down: int, across: int) -> Real:
        """A view, as [image, patch's row, patch's column, row, column, channel]."""
        (count, height, width, channels), at = batch.shape, self._border
        tall, wide = (down - 1) * step + size, (across - 1) * step + size
        shape = count, max(tall, at + height), max(wide, at + width), channels
        framed = np.zeros(shape, np.float32)
        framed[:, at : at + height, at : at + width] = batch
        image, row, column, channel = framed.strides
        strides = image, row * step, column * step, row, column, channel
        layout = count, down, across, size, size, channels
        return np.ndarray(layout, np.float32, framed, 0, strides)
