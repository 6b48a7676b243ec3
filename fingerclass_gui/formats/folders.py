"""Finding the image files among the paths that a user gives."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from fingerclass_gui.formats.scratch import in_key_order, to_bytes
from fingerclass_gui.formats.signatures import HEAD, file_format

SUFFIXES = (
    *(".png", ".tif", ".tiff", ".jpg", ".jpeg", ".bmp", ".pgm", ".wsq", ".jp2", ".j2k", ".gif"),
    *(".webp", ".an2", ".an2k", ".eft", ".ebts", ".nist", ".lff", ".lffs", ".lfis", ".fir"),
)
# These hold pictures too. They are taken so that they are refused aloud, not passed over.
_UNSUPPORTED = (".heic", ".heif", ".avif", ".jxl", ".psd", ".dcm")
_PICTURE_SUFFIXES = frozenset(SUFFIXES + _UNSUPPORTED)
_DIGITS = re.compile(r"(\d+)")

StrPath = str | os.PathLike[str]


def find_files(paths: Iterable[StrPath] | StrPath, *, ordered: bool = True) -> Iterator[str]:
    """Each path that is not a folder, and the images in and below each that is, in natural order.

    A folder that cannot be listed is given as it is, so that reading it reports the cause. Memory
    does not grow with the size of a folder. Unless `ordered`, none has to be listed whole first.
    """
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on a locked folder
            yield from _walk(os.fspath(path), frozenset(), ordered)
        else:
            yield os.fspath(path)


def is_image(path: StrPath) -> bool:
    """Whether a file is named as an image, or starts as one does."""
    if os.path.splitext(path)[1].lower() in _PICTURE_SUFFIXES:  # noqa: PTH122 - ten times as fast
        return True
    try:
        if not Path(path).is_file():
            return False
        with Path(path).open("rb") as file:
            return file_format(file.read(HEAD)) is not None
    except OSError:
        return False


def natural_key(name: str) -> bytes:
    """A sort key that ignores case and puts "2" before "10"."""
    parts = _DIGITS.split(name.casefold())
    # A number follows a NUL, which sorts before any letter, and then its count of digits.
    parts[1::2] = [f"\0{chr(len(number))}{number}" for number in map(str, map(int, parts[1::2]))]
    return to_bytes("".join(parts))


def _walk(folder: str, above: frozenset[str], ordered: bool) -> Iterator[str]:
    real = os.path.realpath(folder)
    if real in above:  # a link back to a folder that is being walked
        return
    start = os.path.join(folder, "")  # noqa: PTH118 - a path is given back as it was spelt
    try:
        with os.scandir(folder) as listing:
            # Hidden files are passed over, like the "._" twins that macOS leaves.
            names = (entry.name for entry in listing if not entry.name.startswith("."))
            for name in in_key_order((natural_key(n), n) for n in names) if ordered else names:
                if os.path.isdir(path := start + name):  # noqa: PTH112
                    yield from _walk(path, above | {real}, ordered)
                elif is_image(path):
                    yield path
    except OSError:
        yield folder
