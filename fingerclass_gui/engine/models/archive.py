"""A model file's container: a zip of one JSON header and plain arrays, so nothing in it can run."""

import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.engine.ridges.grid import Indices, Real
from fingerclass_gui.provenance import MODELS

FORMAT = "fingerclass-model"
VERSION = 1
SUFFIX = ".fcmodel"
MAX_BYTES = 256 << 20  # packed or unpacked: some hundred times the largest shipped model
_HEADER = "header.json"
_NOT_A_MODEL = "This is not a FingerClass model file."

SHIPPED_FOLDER = MODELS

ModelHeader = dict[str, Any]
ModelArrays = Mapping[str, NDArray[Any]]


def pack(header: ModelHeader, arrays: ModelArrays) -> bytes:
    """The bytes of a model file. The same content always gives the same: the zip holds no dates."""
    members = {_HEADER: json.dumps({"format": FORMAT, "version": VERSION, **header}).encode()}
    for name, array in arrays.items():
        content = io.BytesIO()
        np.save(content, np.ascontiguousarray(array), allow_pickle=False)
        members[f"{name}.npy"] = content.getvalue()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def read_bytes(path: Path) -> bytes:
    """A file's bytes. Raises UnreadableError if it cannot be read, or is too large for a model."""
    try:
        size = path.stat().st_size
        if not path.is_file() or size > MAX_BYTES:
            raise UnreadableError(_NOT_A_MODEL)
        return path.read_bytes()
    except OSError as error:
        raise UnreadableError(f"The model file cannot be opened: {error.strerror}.") from error


def read_shipped(name: str) -> bytes:
    """The bytes of the model file that comes with the program under this name."""
    return read_bytes(SHIPPED_FOLDER / f"{name}{SUFFIX}")


@contextmanager
def unpacked(data: bytes) -> Iterator[tuple[ModelHeader, ModelArrays]]:
    """A file's content. Whatever is found wrong with it within the block is an UnreadableError."""
    if not data.startswith(b"PK"):
        raise UnreadableError(_NOT_A_MODEL)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
            require(size <= MAX_BYTES, "it unpacks to too large a size")
            header = json.loads(archive.read(_HEADER)) if _HEADER in archive.namelist() else None
            _check_format(header)
            arrays = {
                name.removesuffix(".npy"): np.lib.format.read_array(
                    io.BytesIO(archive.read(name)), allow_pickle=False
                )
                for name in archive.namelist()
                if name.endswith(".npy")
            }
        yield dict(header or {}), arrays
    except UnreadableError:
        raise
    except KeyError as error:
        raise UnreadableError(f"The model file is damaged (it lacks {error}).") from error
    except Exception as error:  # zipfile, zlib, json and numpy raise many kinds
        raise UnreadableError(f"The model file is damaged ({error}).") from error


def require(condition: object, fault: str) -> None:
    """Raise ValueError unless the condition holds. `fault` says how the file is damaged."""
    if not condition:
        raise ValueError(fault)


def checked_number(value: object, low: float, high: float) -> float:
    """A header's number. Raises ValueError unless it is from `low` to `high`."""
    if not isinstance(value, int | float) or not low <= value <= high:
        raise ValueError(f"{value!r} is not a number from {low:g} to {high:g}")
    return float(value)


def checked_int(value: object, low: int, high: int) -> int:
    require(isinstance(value, int), f"{value!r} is not a whole number")
    return int(checked_number(value, low, high))


def checked_floats(arrays: ModelArrays, name: str, *shape: int | None) -> Real:
    """An array of finite numbers with this shape, in which None stands for any length."""
    array = _shaped(arrays, name, shape, "f")
    require(np.abs(array).max() <= np.finfo(np.float16).max, f"{name} holds impossible numbers")
    return array.astype(np.float32)


def checked_indices(arrays: ModelArrays, name: str, limit: int, *shape: int | None) -> Indices:
    """An array of whole numbers from 0 to below `limit`."""
    array = _shaped(arrays, name, shape, "iu")
    require(array.min() >= 0 and array.max() < limit, f"{name} points outside its table")
    return array.astype(np.intp)


def _shaped(
    arrays: ModelArrays, name: str, shape: tuple[int | None, ...], kinds: str
) -> NDArray[Any]:
    array = arrays[name]
    lengths = zip(shape, array.shape, strict=True)
    fits = array.ndim == len(shape) and all(wanted in (None, found) for wanted, found in lengths)
    require(fits and array.size, f"{name} has the wrong shape")
    require(array.dtype.kind in kinds, f"{name} has the wrong type")
    return array


def _check_format(header: object) -> None:
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise UnreadableError(_NOT_A_MODEL)
    if header["version"] != VERSION:
        raise UnreadableError(
            f"The model file has format version {header['version']}, and this FingerClass reads "
            f"version {VERSION}. Update the program, or train the model again."
        )
