"""From a file to its prints. The content picks the decoder, never the name."""

import os
from pathlib import Path

from PIL import Image, UnidentifiedImageError

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.prints import Pixels, PpiSource, Print
from fingerclass_gui.domain.scale import GREATEST_PPI, STANDARD_PPI
from fingerclass_gui.formats import limits, wsq
from fingerclass_gui.formats.pictures import read_pictures

FORMAT_NAMES = "PNG, TIFF, JPEG, BMP, PGM or WSQ"
LEAST_CREDIBLE_PPI = 151  # programs write 72, 96 or 150 when they do not know


def read_file(path: str | os.PathLike[str], ppi: float | None = None) -> list[Print]:
    """Each print in a file, at `ppi`, or its tagged resolution, or else an assumed 500 ppi."""
    prints = []
    for index, (pixels, tag) in enumerate(_decode(Path(path))):
        if ppi is not None:
            scale = ppi, PpiSource.USER
        elif tag and LEAST_CREDIBLE_PPI <= tag <= GREATEST_PPI:
            scale = tag, PpiSource.FILE
        else:
            scale = STANDARD_PPI, PpiSource.ASSUMED
        prints.append(Print(pixels, *scale, os.fspath(path), index))
    return prints


def _decode(path: Path) -> list[tuple[Pixels, float | None]]:
    try:
        size = path.stat().st_size
        if path.is_dir():
            next(path.iterdir(), None)  # raises the cause if the folder is locked
        if not path.is_file():
            raise UnreadableError("This is not a file.")
        if not size:
            raise UnreadableError("The file is empty.")
        limits.check_limit(size, limits.GREATEST_BYTES, "bytes")
        with path.open("rb") as file:
            if file.peek().startswith(wsq.MAGIC):
                return [wsq.read_wsq(file.read())]
            return list(read_pictures(file))
    except UnreadableError:
        raise
    except UnidentifiedImageError as error:
        raise UnreadableError(f"This is not a readable {FORMAT_NAMES} image.") from error
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise limits.past(limits.GREATEST_PIXELS, "pixels in one image") from error
    except Exception as error:  # Pillow's decoders raise many kinds
        if isinstance(error, OSError) and error.strerror:
            raise UnreadableError(f"The file cannot be opened: {error.strerror}.") from error
        raise UnreadableError(f"The image is damaged or cut short ({error}).") from error
