"""The bytes and the text of a label file, within the limits on its size."""

import hashlib
import io
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.label_rows import LabelRow, Problem, Reading
from fingerclass_gui.formats.limits import GREATEST_BYTES, check_limit

GREATEST_ROWS = 500_000

Found = Iterable[LabelRow | Problem | Reading]


def check_rows(count: int) -> None:
    check_limit(count, GREATEST_ROWS, "rows")


def read_bytes(path: Path) -> bytes:
    check_limit(path.stat().st_size, GREATEST_BYTES, "bytes")
    with path.open("rb") as file:
        data = file.read(GREATEST_BYTES + 1)  # a pipe has no size to check beforehand
    check_limit(len(data), GREATEST_BYTES, "bytes")
    return data


def sha256_of(path: Path) -> str | None:
    """The hash of a file, or None if there is no such file that can be read."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def to_text(data: bytes) -> str:
    import chardet

    # Lines of plain ASCII say nothing of the encoding, and would outweigh a few accented names.
    telling = (line for line in io.BytesIO(data) if not line.isascii() or b"\0" in line)
    sample = b"".join(islice(telling, 10_000))
    found = chardet.detect(
        sample, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(sample) + 1
    )
    try:
        return data.decode(found["encoding"] or "")
    except (UnicodeError, LookupError) as error:
        raise UnreadableError(
            "The file is not text in any known encoding. Save it as CSV UTF-8 or XLSX."
        ) from error


def filled_text(data: bytes) -> str:
    if not (text := to_text(data)) or text.isspace():
        raise UnreadableError("The file is empty.")
    return text
