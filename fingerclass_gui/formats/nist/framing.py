"""Cutting a transaction into records, and finding the next one after a damaged one."""

import itertools
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.formats.limits import GREATEST_RECORDS, check_limit
from fingerclass_gui.formats.nist.fields import Fields, parse, whole
from fingerclass_gui.formats.signatures import picture_format

BINARY_TYPES = range(3, 9)
# Length, IDC, impression, six positions, whether scanned at another scale, size and compression.
BINARY_HEADER = struct.Struct(">IBB6sBHHB")

_CLOSE = b"\x1c"
_LENGTH = re.compile(rb"(\d{1,2})\.0{0,8}1:(\d{1,20})[\x1d\x1c]")
# A tagged record's length and IDC, or the unused positions that end a binary record's list.
_LANDMARK = re.compile(
    rb"\.0{0,8}1:\d{1,20}\x1d(\d{1,2})\.0{0,8}2:(\d{1,3})|\xff\xff\xff[\0\1]....[\0-\6]", re.S
)
_MOST_LANDMARKS = 100_000

Listed = tuple[int, int | None]  # a record's type and IDC, as the Type-1 record gives them


@dataclass(frozen=True)
class Record:
    """`body` has no closing separator, and is None where the record is damaged or missing."""

    type: int
    idc: int | None
    body: bytes | None


def read_transaction(data: bytes) -> tuple[Fields, list[Record]]:
    """The Type-1 record's fields, and the other records. Raises UnreadableError."""
    end = _end(data, 0, 1)
    head = parse(data[: end - 1] if end else b"")
    rows = head.rows(3)
    if not end or not rows:
        raise UnreadableError("The transaction's Type-1 record is damaged or cut short.")
    check_limit(len(rows), GREATEST_RECORDS, "records")
    listed = [(whole(row[0]) or 0, whole(row[-1])) for row in rows[1:]]
    records = list(itertools.islice(_walk(data, end, listed), GREATEST_RECORDS))
    check_limit(1 + len(records), GREATEST_RECORDS, "records")
    return head, records


def _walk(data: bytes, at: int, listed: list[Listed]) -> Iterator[Record]:
    landmarks = itertools.islice(_LANDMARK.finditer(data), _MOST_LANDMARKS)
    while listed or _LENGTH.match(data, at) or _is_image_header(data, at):
        # Records beyond the list are read too: a binary one is most likely a Type-4.
        (kind, idc), *listed = listed or [(4, None)]
        if tag := _LENGTH.match(data, at):
            kind = int(tag[1])
        end = _end(data, at, kind)
        start, lost = end, 0
        if end is None or (listed and not _starts(data, end, listed[0])):
            start, lost = _resume(data, at, listed, landmarks)
            if start and end and (start < end or (start > end and not lost)):
                end = None  # the next record is intact, so it is this one's length that is wrong
        closing = kind not in BINARY_TYPES
        yield Record(kind, idc, data[at : end - closing] if end else None)
        yield from (Record(*missing, None) for missing in listed[:lost])
        if start is None:
            return
        at, listed = start, listed[lost:]


def _end(data: bytes, at: int, kind: int) -> int | None:
    """Where the record at `at` ends, if its length can be right."""
    if kind in BINARY_TYPES:
        end = at + int.from_bytes(data[at : at + 4])
        return end if at + 5 <= end <= len(data) else None
    tag = _LENGTH.match(data, at)
    end = at + int(tag[2]) if tag else 0
    return end if tag and end >= tag.end() and data[end - 1 : end] == _CLOSE else None


def _starts(data: bytes, at: int, listed: Listed) -> bool:
    kind, idc = listed
    if _LENGTH.match(data, at):
        return True
    if kind not in BINARY_TYPES or _end(data, at, kind) is None:
        return False
    return data[at + 4] == idc or _is_image_header(data, at)


def _is_image_header(data: bytes, at: int) -> bool:
    body = at + BINARY_HEADER.size
    if body > len(data):
        return False
    length, *_, width, height, _ = BINARY_HEADER.unpack_from(data, at)
    raw = length - BINARY_HEADER.size == width * height > 0
    return raw or picture_format(data[body : body + 16]) is not None


def _resume(
    data: bytes, after: int, listed: list[Listed], landmarks: Iterator[re.Match[bytes]]
) -> tuple[int | None, int]:
    """Where one of the listed records next starts, and how many of them lie before it."""
    places = {one: place for place, one in reversed(list(enumerate(listed)))}
    for landmark in landmarks if listed else ():
        if landmark[1]:
            at = landmark.start() - len(landmark[1])
            wanted = [(int(landmark[1]), int(landmark[2]))] if _LENGTH.match(data, at) else []
        else:
            at = landmark.end() - BINARY_HEADER.size
            found = at > after and _is_image_header(data, at)
            wanted = [(kind, data[at + 4]) for kind in BINARY_TYPES if found]
        if at > after and (matches := [places[one] for one in wanted if one in places]):
            return at, min(matches)
    return None, len(listed)
