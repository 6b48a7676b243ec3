"""Tagged records and a transaction of them, as bytes.

All text is 7-bit ASCII. Any other character set must be declared in field 1.015, and NIST's own
reader refuses a transaction that does so.
"""

import re
import unicodedata
import uuid
from collections.abc import Mapping, Sequence
from datetime import datetime

Item = str | int | None
Rows = Sequence[Sequence[Item]]  # a field's subfields, each a list of items
Values = Mapping[int, Rows]

IDC = 1  # the one image, and the features that belong to it
_VERSION = "0502"  # ANSI/NIST-ITL 1-2011, Update 2015
_LATIN = re.compile(r"LATIN (SMALL|CAPITAL) (?:LETTER|LIGATURE) (?:DOTLESS )?(\w\w?)(?: WITH .*)?")
_SPELLINGS = str.maketrans(
    {"ß": "ss", "ð": "d", "Ð": "D", "þ": "th", "Þ": "Th", "°": " degrees", "Δ": "d", "×": "x"}
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("“”", '"')
    | dict.fromkeys("–—−", "-")
)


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
    }
    return record(1, head) + b"".join(records.values())


def timestamp(at: datetime) -> str:
    return f"{at:%Y%m%d%H%M%S}Z"


def ascii_text(text: str) -> str:
    """Latin letters without their accents, and "?" for whatever else has no ASCII form."""
    if text.isascii():
        return text
    spelt = "".join(map(_unaccented, unicodedata.normalize("NFKC", text).translate(_SPELLINGS)))
    return spelt.encode("ascii", "replace").decode()


def ascii_name(name: str) -> str:
    """As `ascii_text`, but a name in another script is kept whole, in Punycode (RFC 3492)."""
    plain = ascii_text(name)
    return (
        plain if plain.count("?") == name.count("?") else f"xn--{name.encode('punycode').decode()}"
    )


def _unaccented(character: str) -> str:
    if latin := _LATIN.fullmatch(unicodedata.name(character, "")):
        return latin[2].lower() if latin[1] == "SMALL" else latin[2]
    return character


def _subfield(items: Sequence[Item]) -> str:
    """The separators are control characters, so no text can hold one."""
    texts = ("" if item is None else ascii_text(str(item)) for item in items)
    return "\x1f".join("".join(" " if c < " " else c for c in text) for text in texts)
