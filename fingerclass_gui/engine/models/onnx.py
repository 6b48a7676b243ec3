"""Just enough of ONNX's wire format to hand a network to OpenCV.

Building the graph here, from checked arrays, keeps a model file's bytes away from OpenCV's parser.
The field numbers are those of onnx.proto.
"""

from collections.abc import Iterable

from fingerclass_gui.engine.grid import Real

_IR_VERSION, _OPSET = 7, 13
_FLOAT, _INTEGERS = 1, 7  # the codes of a tensor's type and of an attribute's


class Graph:
    """Each method adds to the graph and returns the name of the value that it makes."""

    input = "input"

    def __init__(self, shape: Iterable[int]) -> None:
        self._parts = [_field(2, "network"), _field(11, _value(self.input, shape))]

    def node(self, operator: str, inputs: Iterable[str], **attributes: list[int]) -> str:
        name = f"value{len(self._parts)}"
        node = _fields(1, inputs) + _field(2, name) + _field(3, name) + _field(4, operator)
        for key, values in attributes.items():
            node += _field(5, _field(1, key) + _fields(8, values) + _field(20, _INTEGERS))
        self._parts.append(_field(1, node))
        return name

    def convolution(self, value: str, weights: Real, bias: Real, stride: int, padding: int) -> str:
        return self.node(
            "Conv",
            [value, self._constant(weights), self._constant(bias)],
            kernel_shape=list(weights.shape[2:]),
            strides=[stride] * 2,
            pads=[padding] * 4,
        )

    def to_bytes(self, output: str) -> bytes:
        graph = b"".join(self._parts) + _field(12, _value(output, ["n", "c", "rows", "columns"]))
        return _field(1, _IR_VERSION) + _field(8, _field(2, _OPSET)) + _field(7, graph)

    def _constant(self, array: Real) -> str:
        name = f"constant{len(self._parts)}"
        tensor = _fields(1, array.shape) + _field(2, _FLOAT) + _field(8, name)
        self._parts.append(_field(5, tensor + _field(9, array.astype("<f4").tobytes())))
        return name


def _value(name: str, shape: Iterable[int | str]) -> bytes:
    sides = _fields(1, (_field(1 if isinstance(side, int) else 2, side) for side in shape))
    return _field(1, name) + _field(2, _field(1, _field(1, _FLOAT) + _field(2, sides)))


def _fields(tag: int, values: Iterable[int | str | bytes]) -> bytes:
    return b"".join(_field(tag, value) for value in values)


def _field(tag: int, value: int | str | bytes) -> bytes:
    if isinstance(value, int):
        return _varint(tag << 3) + _varint(value)
    data = value.encode() if isinstance(value, str) else value
    return _varint(tag << 3 | 2) + _varint(len(data)) + data


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + _varint(value >> 7)
