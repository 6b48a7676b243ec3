"""Images that have been sorted into folders named for their classes."""

from collections import defaultdict
from pathlib import Path

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.label_rows import Problem
from fingerclass_gui.domain.notations import Notation
from fingerclass_gui.formats.folders import find_files
from fingerclass_gui.formats.labels.contents import Found, sha256_of
from fingerclass_gui.formats.labels.details import hand_in
from fingerclass_gui.formats.labels.names import is_class, key, name_in
from fingerclass_gui.formats.labels.rows import RowReader


def read(folder: Path, notation: Notation | None) -> Found:
    """A row for each image, with its path from `folder`. Other folders may lie in between."""
    next(folder.iterdir(), None)  # raises if the folder cannot be listed
    images = [Path(file).relative_to(folder) for file in find_files(folder)]
    paths = {image.parent.parts for image in images}
    hands = _hand_folders(paths)
    classes = {
        path: [name for at, name in enumerate(path) if is_class(name) and (at, name) not in hands]
        for path in paths
    }
    names = {name for named in classes.values() for name in named}
    if not names:
        raise UnreadableError(
            'The folder has no images in folders named for classes, such as "whorl" or "LL-1", '
            "and no NIST SD4 text files."
        )
    if not notation and all(map(_may_be_hand, names)):
        raise UnreadableError(
            "Folders named only left and right may be hands. If they are classes, name them "
            '"left loop" and "right loop".'
        )
    # Each depth is like a column: in A/A-2 or arch/tented, the outer folder holds any arch.
    columns = [f"folder {depth}" for depth in range(max(map(len, classes.values())))]
    records = {
        path: dict(zip(columns, classes[path], strict=False))
        | {"hand": next((name for at, name in enumerate(path) if (at, name) in hands), "")}
        for path in paths
    }
    reader = RowReader(list(records.values()), notation, dict.fromkeys(columns, "the folder names"))
    yield from reader.readings
    for image in images:
        file, path = image.as_posix(), image.parent.parts
        if (folder / image).is_dir():
            yield Problem(file, "The folder cannot be listed.")
        elif not classes[path]:
            yield Problem(file, "It is not in a folder that is named for a known class.")
        else:
            sha256 = sha256_of(folder / image) or ""
            yield reader.read(file, records[path] | {"file": file, "sha256": sha256})


def _may_be_hand(name: str) -> bool:
    return name_in(name) in ("left", "right", "l", "r")


def _hand_folders(paths: set[tuple[str, ...]]) -> set[tuple[int, str]]:
    """The depth and name of each folder that is named for a hand, and not for a loop's slant.

    "Left" and "right" are hands where no class lies beside them, and their paths name a class
    other than "loop": in left/whorl and ulnar/left, but not in loop/left.
    """
    beside: defaultdict[int, set[str]] = defaultdict(set)
    for path in paths:
        for at, name in enumerate(path):
            if is_class(name) or (hand_in(name) and key(name).startswith(("left", "right"))):
                beside[at].add(name)
    depths = {at for at, names in beside.items() if all(map(_may_be_hand, filter(is_class, names)))}
    told = {
        at
        for path in paths
        if any(is_class(n) and not _may_be_hand(n) and name_in(n) != "loop" for n in path)
        for at, name in enumerate(path)
        if at in depths and _may_be_hand(name)
    }
    return {(at, n) for at, names in beside.items() for n in names if at in told or not is_class(n)}
