"""Finding the image files among the paths that a user gives."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from fingerclass_gui.formats.signatures import HEAD, file_format

SUFFIXES = (
    *(".png", ".tif", ".tiff", ".jpg", ".jpeg", ".bmp", ".pgm", ".wsq", ".jp2", ".j2k", ".gif"),
    *(".webp", ".an2", ".an2k", ".eft", ".ebts", ".nist", ".lff", ".lffs", ".lfis", ".fir"),
)
# These hold pictures too. They are taken so that they are refused aloud, not passed over.
_UNSUPPORTED = (".heic", ".heif", ".avif", ".jxl", ".psd", ".dcm")

StrPath = str | os.PathLike[str]


def find_files(paths: Iterable[StrPath] | StrPath) -> Iterator[str]:
    """Each path that is not a folder, and the images in and below each that is, in natural order.

    A folder that cannot be listed is given as it is, so that reading it reports the cause.
    """
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on a locked folder
            yield from _walk(os.fspath(path), frozenset())
        else:
            yield os.fspath(path)


def is_image(path: StrPath) -> bool:
    """Whether a file is named as an image, or starts as one does."""
    if Path(path).suffix.lower() in SUFFIXES + _UNSUPPORTED:
        return True
    try:
        if not Path(path).is_file():
            return False
        with Path(path).open("rb") as file:
            return file_format(file.read(HEAD)) is not None
    except OSError:
        return False


def natural_key(name: str) -> list[str | int]:
    """A sort key that ignores case and puts "2" before "10"."""
    parts = re.split(r"(\d+)", name.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]


def _walk(folder: str, above: frozenset[str]) -> Iterator[str]:
    real = os.path.realpath(folder)
    if real in above:  # a link back to a folder that is being walked
        return
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: (natural_key(entry.name), entry.name))
    except OSError:
        yield folder
        return
    for entry in entries:
        if entry.name.startswith("."):  # hidden, like the "._" twins that macOS leaves
            continue
        if os.path.isdir(entry):  # noqa: PTH112
            yield from _walk(entry.path, above | {real})
        elif is_image(entry):
            yield entry.path
