"""The ridge area and field by a U-Net, for prints on text, rules, rulers and grain."""

from functools import cache

import cv2
import numpy as np

from fingerclass_gui.engine.models import archive
from fingerclass_gui.engine.models.network import ConvNetwork, read_network
from fingerclass_gui.engine.ridges.grid import CELL, FlowField, Real, blur, halved

INPUT_CHANNELS = 2
STRIDE = 4  # pixels of the input, which is at 250 ppi, to each output
MULTIPLE = 16  # the input's sides are padded to this
SHADING_SIGMA = 2.0  # px of the input
AMPLITUDE_SIGMA = 3.0
AMPLITUDE_FLOOR = 0.5  # grey levels
TILE, OVERLAP = 768, 96  # px of the input: a page is read in tiles, to bound the memory
CLEAN_LENGTH = 0.75  # of the gradients' flow on a clear print, which a sure output is scaled to


def learned_flow(working: Real) -> tuple[FlowField, Real]:
    """For each cell of a working image, its flow and the probability that it is ridge area.

    The flow is the shorter the less sure the network is of it, and means nothing off the area.
    """
    half = halved(working)
    below, beside = (-side % MULTIPLE for side in half.shape)
    given = network_input(np.pad(half, ((0, below), (0, beside)), "edge"))
    height, width = given.shape[:2]
    rows = [
        np.hstack([_tile(given, top, left) for left in range(0, width, TILE)])
        for top in range(0, height, TILE)
    ]
    cells = cv2.resize(np.vstack(rows), None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    cells = cells[: working.shape[0] // CELL, : working.shape[1] // CELL]
    flow = (cells[..., 0] + 1j * cells[..., 1]).astype(np.complex64)
    flow *= CLEAN_LENGTH / np.maximum(np.abs(flow), 1)
    return flow, np.asarray(0.5 + 0.5 * np.tanh(cells[..., 2] / 2), np.float32)


def network_input(grey: Real) -> Real:
    """The detail of an image at 250 ppi, as [row, column, (levelled, compressed)]."""
    detail = grey - blur(grey, SHADING_SIGMA)
    size = np.abs(detail)
    levelled = detail / (blur(size, AMPLITUDE_SIGMA) + AMPLITUDE_FLOOR)
    return np.asarray(cv2.merge([levelled, detail / np.sqrt(8 * size + 16)]), np.float32)


def _tile(given: Real, top: int, left: int) -> Real:
    """The outputs for the tile at this corner, as [row, column, (field's two parts, log odds)]."""
    above, before = min(top, OVERLAP), min(left, OVERLAP)
    piece = given[top - above : top + TILE + OVERLAP, left - before : left + TILE + OVERLAP]
    down, up = _shipped_networks()
    value = piece.transpose(2, 0, 1)[None]
    levels = [value := network(value) for network in down]
    below = None
    for level, network in zip(reversed(levels), reversed(up), strict=True):
        if below is not None:
            level += cv2.resize(below, None, fx=2, fy=2).transpose(2, 0, 1)
        below = np.ascontiguousarray(network(level)[0].transpose(1, 2, 0))
    assert below is not None
    return below[above // STRIDE :, before // STRIDE :][: TILE // STRIDE, : TILE // STRIDE]


@cache
def _shipped_networks() -> tuple[list[ConvNetwork], list[ConvNetwork]]:
    """The networks of the way down and of the way up, each from fine to coarse."""
    down, up, channels = [], [], INPUT_CHANNELS
    with archive.unpacked(archive.read_shipped("ridges")) as (header, arrays):
        for i, (there, back) in enumerate(zip(header["down"], header["up"], strict=True)):
            down.append(read_network(f"down{i}", there, arrays, channels))
            channels = down[-1].channels
            up.append(read_network(f"up{i}", back, arrays, channels))
    return down, up
