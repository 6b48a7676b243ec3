"""Models to and from their files."""

import hashlib
from dataclasses import asdict, fields
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.settings import TRAINABLE, Method
from fingerclass_gui.engine.models import archive
from fingerclass_gui.engine.models.archive import Arrays, Header, number, require, whole
from fingerclass_gui.engine.models.heads import HEADS, PATTERNS
from fingerclass_gui.engine.models.members import Encoder, Member
from fingerclass_gui.engine.models.model import Model, Stage
from fingerclass_gui.engine.models.network import read_network
from fingerclass_gui.engine.models.views import CHANNELS, Window

SHIPPED_NAMES = tuple(method.value for method in (Method.AUTO, *TRAINABLE))
GREATEST_MEMBERS = 64  # these three are far past any shipped model; they bound what a file can
GREATEST_WINDOW = 256  # make the program compute
GREATEST_WEIGHT = 1000


def load_model(name_or_path: str) -> Model:
    """A shipped model by its name, or the model in a file. Raises UnreadableError.

    A file is read again only when it has changed.
    """
    if name_or_path in SHIPPED_NAMES:
        return _shipped(name_or_path)
    path = Path(name_or_path).absolute()
    try:
        status = path.stat()
    except (OSError, ValueError) as error:
        raise UnreadableError(
            f"{name_or_path!r} is neither a model file that can be opened nor one of "
            f"{', '.join(SHIPPED_NAMES)}."
        ) from error
    return _from_file(path, (status.st_mtime_ns, status.st_size, status.st_ino))


def to_bytes(model: Model) -> bytes:
    arrays: dict[str, NDArray[Any]] = {}
    members = []
    for i, member in enumerate(model.members):
        encoder, head = member.encoder, member.head
        arrays[f"{i}.attention"] = encoder.attention
        arrays |= {f"{i}.head.{f.name}": _compact(getattr(head, f.name)) for f in fields(head)}
        layers = encoder.network.stored(str(i), arrays)
        members.append({"window": asdict(encoder.window), "layers": layers, "head": head.kind})
    header = {
        "kind": model.kind,
        "patterns": PATTERNS,
        "members": members,
        "stages": [asdict(stage) for stage in model.stages],
        "reference_from": model.reference_from,
    }
    return archive.pack(header, arrays)


def from_bytes(data: bytes, name: str) -> Model:
    """Raises UnreadableError unless everything in the file fits together."""
    with archive.unpacked(data) as (header, arrays):
        if header["kind"] not in SHIPPED_NAMES:
            raise UnreadableError("This model file does not hold a classifier.")
        require(header["patterns"] == list(PATTERNS), "its patterns are not the five")
        count = whole(len(header["members"]), 1, GREATEST_MEMBERS)
        whole(len(header["stages"]), 1, GREATEST_MEMBERS)
        return Model(
            header["kind"],
            tuple(_member(str(i), entry, arrays) for i, entry in enumerate(header["members"])),
            tuple(_stage(entry, count) for entry in header["stages"]),
            number(header["reference_from"], 0, 1),
            name,
            hashlib.sha256(data).hexdigest(),
        )


@lru_cache(maxsize=len(SHIPPED_NAMES))
def _shipped(name: str) -> Model:
    return from_bytes(archive.read_bytes(archive.SHIPPED / f"{name}{archive.SUFFIX}"), name)


@lru_cache(maxsize=8)
def _from_file(path: Path, _state: tuple[int, ...]) -> Model:
    return from_bytes(archive.read_bytes(path), path.name)


def _member(name: str, entry: Header, arrays: Arrays) -> Member:
    given = entry["window"]
    window = Window(whole(given["size"], 8, GREATEST_WINDOW), number(given["step"], 0.25, 8))
    network = read_network(name, entry["layers"], arrays, CHANNELS)
    attention = archive.reals(arrays, f"{name}.attention", network.channels)
    head = HEADS[entry["head"]].read(arrays, f"{name}.head", network.channels)
    return Member(Encoder(window, network, attention), head)


def _stage(entry: Header, members: int) -> Stage:
    weights = tuple(number(weight, 0, GREATEST_WEIGHT) for weight in entry["weights"])
    require(len(weights) == members, "a stage does not match its members")
    return Stage(str(entry["name"]), weights, number(entry["threshold"], 0, 1))


def _compact(array: NDArray[Any]) -> NDArray[Any]:
    """The smallest type that loses nothing."""
    if array.dtype.kind != "f":
        return array.astype(np.min_scalar_type(array.max()))
    halved = array.astype(np.float16)
    return halved if np.array_equal(halved, array) else array
