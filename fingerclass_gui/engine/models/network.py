"""A plain stack of convolutions, held as arrays and run by OpenCV."""

import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.engine.grid import Real
from fingerclass_gui.engine.models import onnx
from fingerclass_gui.engine.models.archive import Arrays, Header, reals, require, whole

GREATEST_LAYERS = 32  # these three are far past any shipped network; they bound what a file can
GREATEST_CHANNELS = 512  # make the program compute
GREATEST_KERNEL = 9


class Layer(NamedTuple):
    """`weights` is [out, in, row, column]. A `residual` layer adds its input to its output."""

    weights: Real
    bias: Real
    stride: int = 1
    rectified: bool = True
    residual: bool = False

    @property
    def padding(self) -> int:
        return padding(int(self.weights.shape[-1]), self.stride)


def padding(kernel: int, stride: int) -> int:
    """The border with which a layer divides an even size by exactly its stride."""
    return (kernel - stride + 1) // 2


class Network:
    """Safe to call from several threads, which OpenCV's own networks are not."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        # Rounded as a file holds them, so that a network answers alike before and after saving.
        self.layers = tuple(
            layer._replace(weights=as_stored(layer.weights), bias=as_stored(layer.bias))
            for layer in layers
        )
        self._lock = threading.Lock()
        self._built: dict[tuple[int, ...], cv2.dnn.Net] = {}

    @property
    def channels(self) -> int:
        """How many come out."""
        return len(self.layers[-1].bias)

    def __call__(self, batch: Real) -> Real:
        """From [image, channel, row, column] to the same."""
        with self._lock:
            if batch.shape not in self._built:
                graph = np.frombuffer(self._graph(batch.shape), np.uint8)
                self._built[batch.shape] = cv2.dnn.readNetFromONNX(graph)
            net = self._built[batch.shape]
            net.setInput(np.ascontiguousarray(batch, np.float32))
            return np.array(net.forward(), np.float32)

    def stored(self, name: str, arrays: dict[str, NDArray[Any]]) -> list[Header]:
        """Put the weights among a file's arrays, and return the rest for its header."""
        for i, layer in enumerate(self.layers):
            arrays[f"{name}.{i}.weights"] = layer.weights.astype(np.float16)
            arrays[f"{name}.{i}.bias"] = layer.bias.astype(np.float16)
        return [
            {"stride": layer.stride, "rectified": layer.rectified, "residual": layer.residual}
            for layer in self.layers
        ]

    def _graph(self, shape: tuple[int, ...]) -> bytes:
        graph = onnx.Graph(shape)
        value = graph.input
        for layer in self.layers:
            result = graph.convolution(
                value, layer.weights, layer.bias, layer.stride, layer.padding
            )
            if layer.rectified:
                result = graph.node("Relu", [result])
            value = graph.node("Add", [result, value]) if layer.residual else result
        return graph.to_bytes(value)


def read_network(name: str, entries: list[Header], arrays: Arrays, channels: int) -> Network:
    """The network that `Network.stored` wrote, checked to take `channels` and to fit together."""
    whole(len(entries), 1, GREATEST_LAYERS)
    layers = []
    for i, entry in enumerate(entries):
        weights = reals(arrays, f"{name}.{i}.weights", None, channels, None, None)
        out = whole(len(weights), 1, GREATEST_CHANNELS)
        kernel, stride = whole(weights.shape[2], 1, GREATEST_KERNEL), whole(entry["stride"], 1, 2)
        square = weights.shape[3] == kernel and (kernel % 2 or stride == 2)
        require(square, "a layer has the wrong shape")
        require(not entry["residual"] or (out, stride) == (channels, 1), "its layers do not fit")
        bias = reals(arrays, f"{name}.{i}.bias", out)
        layers.append(
            Layer(weights, bias, stride, bool(entry["rectified"]), bool(entry["residual"]))
        )
        channels = out
    return Network(layers)


def as_stored(values: NDArray[Any]) -> Real:
    return values.astype(np.float16).astype(np.float32)
