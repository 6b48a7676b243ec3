"""The fields of a tagged record, with their subfields and items."""

import itertools
import math
import re
from dataclasses import dataclass

_FIELD = re.compile(rb"(?:^|\x1d)\d{1,2}\.(\d{1,9}):")
_IMAGE = 999
_MOST_FIELDS = 2000
_MOST_TEXT = 1 << 16  # bytes of one field; none that is read here comes near it


@dataclass(frozen=True)
class Fields:
    """A record's text by field number, and its image."""

    values: dict[int, bytes]
    image: bytes = b""

    def rows(self, number: int) -> list[list[str]]:
        """A field's subfields, each a list of items. A field that is absent or empty has none."""
        text = self.values.get(number, b"").decode("ascii", "replace")
        rows = (row.split("\x1f") for row in text.split("\x1e") if row)
        return [[item.strip() for item in row] for row in rows]

    def text(self, number: int) -> str:
        """A field's first item, in capitals."""
        rows = self.rows(number)
        return rows[0][0].upper() if rows else ""

    def whole(self, number: int) -> int | None:
        return whole(self.text(number))

    def real(self, number: int) -> float | None:
        try:
            value = float(self.text(number))
        except ValueError:
            return None
        return value if math.isfinite(value) else None


def signed(item: str) -> int | None:
    """As `whole`, for a number that may have a sign."""
    return int(item) if re.fullmatch(r"[-+]?\d{1,9}", item) else None


def whole(item: str) -> int | None:
    """The number in an item, or None if it holds anything else."""
    return int(item) if re.fullmatch(r"\d{1,9}", item) else None


def parse(record: bytes) -> Fields:
    """The fields of a record without its closing separator. One that is malformed is left out."""
    values: dict[int, bytes] = {}
    for tag in itertools.islice(_FIELD.finditer(record), _MOST_FIELDS):
        number, start = int(tag[1]), tag.end()
        if number == _IMAGE:
            return Fields(values, record[start:])
        values.setdefault(number, record[start : start + _MOST_TEXT].partition(b"\x1d")[0])
    return Fields(values)
