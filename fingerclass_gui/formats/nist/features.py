"""The cores, deltas and classes of Type-9 records: legacy, FBI IAFIS, INCITS 378 and EFS."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.points import Kind, Mark
from fingerclass_gui.domain.prints import Print, Stored
from fingerclass_gui.formats.nist.fields import Fields, whole
from fingerclass_gui.formats.payloads import Scale

UNITS_PER_INCH = 2540  # lengths are in hundredths of a millimetre
_MOST_MARKS = 20  # of one kind in one field
_SAME_PLACE = 3  # px: a record may give one point in several blocks
_PATTERNS = {
    "PA": Pattern.PLAIN_ARCH,
    "TA": Pattern.TENTED_ARCH,
    "LS": Pattern.LEFT_LOOP,
    "RS": Pattern.RIGHT_LOOP,
    **dict.fromkeys(("WU", "WN", "PW", "CP", "DL", "AW"), Pattern.WHORL),
}
# RL is a radial loop here, and UL an ulnar one. Which way they slant depends on the hand.
_BY_HAND = {
    **dict.fromkeys((1, 2, 3, 4, 5, 11, 16), {"UL": "RS", "RL": "LS"}),  # noqa: RUF024
    **dict.fromkeys((6, 7, 8, 9, 10, 12, 17), {"UL": "LS", "RL": "RS"}),  # noqa: RUF024
}
_REVERSED = {
    "L": "The file says that this print is mirrored, which swaps left and right loops.",
    "U": "The file says that this print may be mirrored, which swaps left and right loops.",
}


def stored_features(
    records: Iterable[Fields], size: tuple[int, int], scale: Scale, position: int | None
) -> Stored:
    """What the records say of an image of (width, height), in its pixels. Strays are dropped."""
    marks: list[Mark] = []
    codes, doubts = [], []
    for fields in records:
        for mark in _marks(fields, size[1], scale):
            inside = 0 <= mark.x <= size[0] and 0 <= mark.y <= size[1]
            if inside and not any(_same(mark, earlier) for earlier in marks):
                marks.append(mark)
        codes += _codes(fields)
        doubts += [_REVERSED[code]] if (code := fields.text(315)) in _REVERSED else []
    slants = _BY_HAND.get(position or 0, {})
    found = (_PATTERNS.get(slants.get(code, code)) for code in codes)
    patterns = tuple(dict.fromkeys(pattern for pattern in found if pattern))
    return Stored(tuple(marks), patterns, doubts=tuple(doubts[:1]))


def reversal_code(print_: Print) -> str | None:
    """Field 9.315 for a print whose file suggests a mirror image, unless it was mirrored back."""
    if print_.region.mirrored or not print_.stored.doubts:
        return None
    return "L" if _REVERSED["L"] in print_.stored.doubts else "U"


def _marks(fields: Fields, height: int, scale: Scale) -> Iterator[Mark]:
    across, down = (ppi / UNITS_PER_INCH for ppi in scale)
    region = (fields.rows(300) or [[]])[0]
    left, top = (whole(item) or 0 for item in [*region[2:4], "", ""][:2])
    for kind, after in ((Kind.CORE, 0), (Kind.DELTA, 1)):  # each delta field follows the cores'
        for mark in _listed(kind, fields.rows(320 + after), 3 if after else 1):  # EFS
            yield replace(mark, x=(left + mark.x) * across, y=(top + mark.y) * down)
        yield from _listed(kind, fields.rows(139 + after), 0)  # INCITS 378, in pixels
        for x, y in _joined(fields.rows(21 + after)):  # IAFIS
            yield Mark(kind, x * across, y * down)
        for x, y in _joined(fields.rows(8 + after)):  # legacy, from the bottom
            yield Mark(kind, x * across, height - y * down)


def _listed(kind: Kind, rows: list[list[str]], angles: int) -> Iterator[Mark]:
    for row in rows[:_MOST_MARKS]:
        x, y, *rest = (whole(item) for item in [*row, ""])
        directions = tuple(float(angle % 360) for angle in rest[:angles] if angle is not None)
        if x is not None and y is not None:
            yield Mark(kind, x, y, directions if len(directions) == angles else ())


def _joined(rows: list[list[str]]) -> Iterator[tuple[int, int]]:
    """Places written as XXXXYYYY."""
    for place, *_ in rows[:_MOST_MARKS]:
        if len(place) == 8 and (number := whole(place)) is not None:
            yield divmod(number, 10_000)


def _codes(fields: Fields) -> list[str]:
    # In EFS an arch's subclass says which it is; with none, it may be either.
    efs = [code for row in fields.rows(307) for code in _general(*[*row, ""][:2])]
    iafis = [code for row in fields.rows(17) for code in _general(row[0], "")]
    legacy = [row[-1].upper() for row in fields.rows(7) if row[0].upper() == "T"]
    return efs + iafis + legacy


def _general(code: str, subclass: str) -> tuple[str, ...]:
    if code.upper() != "AU":
        return (code.upper(),)
    return (subclass.upper(),) if subclass else ("PA", "TA")


def _same(one: Mark, other: Mark) -> bool:
    return one.kind is other.kind and abs(one.x - other.x) + abs(one.y - other.y) <= _SAME_PLACE
