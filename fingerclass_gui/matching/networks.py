"""The matcher's small networks, which are multilayer perceptrons, and their file."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from fingerclass_gui.engine.models.archive import SHIPPED_FOLDER, SUFFIX, pack, read_bytes, unpacked
from fingerclass_gui.engine.ridges.grid import Real

MATCHER_MODEL = SHIPPED_FOLDER / f"matcher{SUFFIX}"

# Each layer's weights, as [in, out], and its bias.
Perceptron = Sequence[tuple[Real, Real]]


def run_perceptron(network: Perceptron, values: Real) -> Real:
    """The network's output along the last axis, with a rectifier between each two layers."""
    flat = values.reshape(-1, values.shape[-1])
    for layer_number, (weights, bias) in enumerate(network):
        flat = (np.maximum(flat, 0, out=flat) if layer_number else flat) @ weights
        flat += bias
    return flat.reshape(*values.shape[:-1], flat.shape[-1])


@cache
def shipped_networks() -> dict[str, Perceptron]:
    """The matcher's networks by name. Raises UnreadableError."""
    with unpacked(read_bytes(MATCHER_MODEL)) as (header, arrays):
        reals = {name: array.astype(np.float32) for name, array in arrays.items()}
        return {
            name: [(reals[f"{name}.{i}.weights"], reals[f"{name}.{i}.bias"]) for i in range(depth)]
            for name, depth in header["stacks"].items()
        }


def networks_to_bytes(networks: dict[str, Perceptron]) -> bytes:
    """The content of the matcher's model file."""
    arrays = {
        f"{name}.{i}.{part}": array.astype(np.float16)
        for name, network in networks.items()
        for i, layer in enumerate(network)
        for part, array in zip(("weights", "bias"), layer, strict=True)
    }
    return pack({"stacks": {name: len(network) for name, network in networks.items()}}, arrays)
