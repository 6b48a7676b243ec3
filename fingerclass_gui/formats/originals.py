"""Saving an export without ever replacing an original image, a case or a gallery."""

from pathlib import Path

from PIL import Image

from fingerclass_gui.formats.folders import StrPath, is_image
from fingerclass_gui.saving import save_bytes

SOFTWARE = "FingerClass"  # how an exported PNG's Software text starts
_STORES = (".fpcase", ".fpgallery")


def save_export(path: Path, data: bytes) -> None:
    """Write a file whole or not at all. Raises OSError, whose `strerror` says why."""
    if is_protected(path):
        raise PermissionError(
            0, "it is a case, a gallery, a transaction, or an image that FingerClass did not make"
        )
    save_bytes(path, data)


def is_protected(path: Path) -> bool:
    """Whether there is a database at `path`, or an image that is not an earlier export."""
    try:
        if not path.is_file():
            return False
        if path.suffix.lower() in _STORES:  # unread: closing it would drop SQLite's locks on it
            return True
        if is_image(path):
            with Image.open(path, formats=["PNG"]) as image:
                return not str(image.info.get("Software", "")).startswith(SOFTWARE)
        with path.open("rb") as file:
            return file.read(15) == b"SQLite format 3"
    except (OSError, Image.DecompressionBombError):
        return True


def same_file(output: Path, given: StrPath) -> bool:
    """Whether writing `output` would replace an input, by whatever name it was given."""
    try:
        return output.samefile(given)
    except OSError:
        return False
