"""From a file to its prints. The content picks the decoder, never the name."""

import io
import os
from pathlib import Path

from PIL import Image, UnidentifiedImageError

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.prints import Pixels, PpiSource, Print
from fingerclass_gui.domain.regions import Region
from fingerclass_gui.domain.scale import GREATEST_PPI, STANDARD_PPI
from fingerclass_gui.formats import limits, wsq
from fingerclass_gui.formats.pictures import read_pictures

FORMAT_NAMES = "PNG, TIFF, JPEG, BMP, PGM or WSQ"
LEAST_CREDIBLE_PPI = 151  # programs write 72, 96 or 150 when they do not know


def read_file(path: str | os.PathLike[str], ppi: float | None = None) -> list[Print]:
    return decode(file_content(path), os.fspath(path), ppi)


def file_content(path: str | os.PathLike[str]) -> bytes:
    """A file's content. Raises UnreadableError."""
    path = Path(path)
    try:
        size = path.stat().st_size
        if path.is_dir():
            next(path.iterdir(), None)  # raises the cause if the folder is locked
        if not path.is_file():
            raise UnreadableError("This is not a file.")
        if not size:
            raise UnreadableError("The file is empty.")
        limits.check_limit(size, limits.GREATEST_BYTES, "bytes")
        return path.read_bytes()
    except OSError as error:
        raise UnreadableError(f"The file cannot be opened: {error.strerror}.") from error


def decode(data: bytes, file: str, ppi: float | None = None) -> list[Print]:
    """Each print in a file's content, at `ppi`, or its tagged resolution, or an assumed 500."""
    prints = []
    for index, (pixels, tag) in enumerate(_pages(data)):
        if ppi is not None:
            scale = ppi, PpiSource.USER
        elif tag and LEAST_CREDIBLE_PPI <= tag <= GREATEST_PPI:
            scale = tag, PpiSource.FILE
        else:
            scale = STANDARD_PPI, PpiSource.ASSUMED
        prints.append(Print(pixels, *scale, file, index, region=Region(index)))
    return prints


def _pages(data: bytes) -> list[tuple[Pixels, float | None]]:
    if data.startswith(wsq.MAGIC):
        return [wsq.read_wsq(data)]
    try:
        return list(read_pictures(io.BytesIO(data)))
    except UnreadableError:
        raise
    except UnidentifiedImageError as error:
        raise UnreadableError(f"This is not a readable {FORMAT_NAMES} image.") from error
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise limits.past(limits.GREATEST_PIXELS, "pixels in one image") from error
    except Exception as error:  # Pillow's decoders raise many kinds
        raise UnreadableError(f"The image is damaged or cut short ({error}).") from error
