"""The bytes and the text of a label file, within the limits on its size."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.label_rows import LabelRow, Problem
from fingerclass_gui.formats.limits import GREATEST_BYTES, check_limit

GREATEST_ROWS = 500_000
# With a free choice, one "ü" in a short file is often taken for a letter of another alphabet.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]

Found = Iterable[LabelRow | Problem]


def check_rows(count: int) -> None:
    check_limit(count, GREATEST_ROWS, "rows")


def read_bytes(path: Path) -> bytes:
    check_limit(path.stat().st_size, GREATEST_BYTES, "bytes")
    with path.open("rb") as file:
        data = file.read(GREATEST_BYTES + 1)  # a pipe has no size to check beforehand
    check_limit(len(data), GREATEST_BYTES, "bytes")
    return data


def to_text(data: bytes) -> str:
    import chardet

    # All of it is looked at, since the only accent may be in the last row.
    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    with suppress(UnicodeError):
        if found["encoding"]:
            return data.decode(found["encoding"])
    raise UnreadableError(
        "The file is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8 or XLSX."
    )


def filled_text(data: bytes) -> str:
    if not (text := to_text(data)) or text.isspace():
        raise UnreadableError("The file is empty.")
    return text
