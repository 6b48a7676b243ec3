"""Tagged records and a transaction of them, as bytes."""

import uuid
from collections.abc import Mapping, Sequence
from datetime import datetime

Item = str | int | None
Rows = Sequence[Sequence[Item]]  # a field's subfields, each a list of items
Values = Mapping[int, Rows]

IDC = 1  # the one image, and the features that belong to it
_VERSION = "0502"  # ANSI/NIST-ITL 1-2011, Update 2015
_UTF_8 = 3, "UTF-8"


def one(*items: Item) -> Rows:
    """A field of a single subfield."""
    return [items]


def record(kind: int, values: Values, image: bytes = b"") -> bytes:
    """Fields from number 2 on. One without subfields is left out."""
    fields = [
        f"{kind}.{number:03}:".encode() + "\x1e".join(map(_subfield, rows)).encode()
        for number, rows in sorted(values.items())
        if rows
    ]
    rest = b"\x1d".join([b"", *fields, *[f"{kind}.999:".encode() + image] * bool(image)]) + b"\x1c"
    tag = f"{kind}.001:"
    length = bare = len(tag) + len(rest)
    while length != bare + len(str(length)):  # the length counts its own digits
        length = bare + len(str(length))
    return f"{tag}{length}".encode() + rest


def transaction(records: Mapping[int, bytes], agency: str, at: datetime) -> bytes:
    """Records by type, behind their Type-1. `at` is in UTC."""
    head: Values = {
        2: one(_VERSION),
        3: [(1, len(records)), *((kind, IDC) for kind in records)],
        4: one("EFS"),
        5: one(f"{at:%Y%m%d}"),
        7: one("UNSPECIFIED"),
        8: one(agency),
        9: one(uuid.uuid4().hex),
        11: one("00.00"),  # these two are for Type-4 images
        12: one("00.00"),
        14: one(timestamp(at)),
        15: one(*_UTF_8),
    }
    return record(1, head) + b"".join(records.values())


def timestamp(at: datetime) -> str:
    return f"{at:%Y%m%d%H%M%S}Z"


def _subfield(items: Sequence[Item]) -> str:
    """The separators are control characters, so no text can hold one."""
    texts = ("" if item is None else str(item) for item in items)
    return "\x1f".join("".join(" " if c < " " else c for c in text) for text in texts)
