"""What Type-9 records say of their image: legacy, FBI IAFIS, INCITS 378 and EFS."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from fingerclass_gui.domain.classes import Basic, Pattern, Primary
from fingerclass_gui.domain.points import Kind, Mark, Point
from fingerclass_gui.domain.prints import Box, Print, Stored, StoredArea
from fingerclass_gui.formats.images.encoded import PpiPair
from fingerclass_gui.formats.nist.fields import TaggedFields, signed_number, whole_number

UNITS_PER_INCH = 2540  # lengths are in hundredths of a millimetre
MAX_CORNERS = 99  # of a polygon
_MAX_MARKS = 20  # of one kind in one field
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
_COARSE: dict[str, Primary | Basic] = {"AU": Primary.A, "UL": Basic.LOOP, "RL": Basic.LOOP}
_REVERSED = {
    "L": "The file says that this print is mirrored, which swaps left and right loops.",
    "U": "The file says that this print may be mirrored, which swaps left and right loops.",
}
_TONAL_REVERSALS = {
    "N": "The file says that this image is a negative, with light ridges.",
    "P": "The file says that part of this image is a negative, with light ridges.",
    "U": "The file says that this image may be a negative, with light ridges.",
}
_SEGMENTS, _OFF_CENTRE = ("DST", "MED", "PRX", "UNK"), ("T", "R", "L")
_MAX_CANDIDATES = 20  # in 9.302


def stored_features(
    records: Sequence[TaggedFields], size: tuple[int, int], scale: PpiPair, position: int | None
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
        if (code := fields.text(315)) in _REVERSED:
            doubts.append(_REVERSED[code])
    areas = tuple(area for fields in records if (area := _area(fields, size, scale)))
    fingers = {finger for area in areas for finger, *_ in area.fingers}
    if position not in _BY_HAND and len(fingers) == 1:
        (position,) = fingers
    slants = _BY_HAND.get(position or 0, {})
    codes = [slants.get(code, code) for code in codes]
    either = (("PA", "TA") if code == "AU" else (code,) for code in codes)
    found = (_PATTERNS.get(code) for each in either for code in each)
    patterns = tuple(dict.fromkeys(pattern for pattern in found if pattern))
    first = next((code for code in codes if code in _PATTERNS or code in _COARSE), "")
    stored = Stored(tuple(marks), patterns, doubts=tuple(doubts[:1]), areas=areas)
    stored = replace(stored, coarse_class=_COARSE.get(first))
    tones = {fields.text(314) for fields in records if 300 in fields.values or fields.text(314)}
    if not (reversals := tones & _TONAL_REVERSALS.keys()):
        return stored
    code = reversals.pop() if len(tones) == 1 else "P"  # its regions differ
    return replace(stored, tonal_reversal=code, notes=(_TONAL_REVERSALS[code],))


def reversal_code(print_: Print) -> str | None:
    """Field 9.315 for a print whose file suggests a mirror image, unless it was mirrored back."""
    if print_.region.mirrored or not print_.stored.maybe_mirrored:
        return None
    return "L" if _REVERSED["L"] in print_.stored.doubts else "U"


def _area(fields: TaggedFields, size: tuple[int, int], scale: PpiPair) -> StoredArea | None:
    """Fields 9.300 to 9.302, if they give an orientation, a finger or a polygon."""
    direction, uncertainty = _items(fields, 301, 2)
    orientation = signed_number(direction)
    fingers = tuple(
        (finger, segment if segment in _SEGMENTS else "", side if side in _OFF_CENTRE else "")
        for row in fields.rows(302)[:_MAX_CANDIDATES]
        for code, segment, side in [[*row, "", ""][:3]]
        if (finger := whole_number(code))
    )
    across, down = (ppi / UNITS_PER_INCH for ppi in scale)
    width, height, left, top = (whole_number(item) or 0 for item in _items(fields, 300, 4))
    corners = _corners(_items(fields, 300, 5)[4])
    outline = tuple(Point((left + x) * across, (top + y) * down) for x, y in corners)
    if not all(at.x <= 2 * size[0] and at.y <= 2 * size[1] for at in outline):
        outline = ()  # it is not of this image
    if orientation is None and not fingers and not outline:
        return None
    width, height = round(width * across) or size[0], round(height * down) or size[1]
    box = Box(left * across + width / 2, top * down + height / 2, width, height)
    return StoredArea(box, orientation, whole_number(uncertainty), fingers, outline)


def _corners(polygon: str) -> list[tuple[int, int]]:
    """The corners of a polygon written as x,y-x,y-x,y, or none if it is anything else."""
    corners = []
    for corner in polygon.split("-", MAX_CORNERS - 1):
        x, y = map(whole_number, corner.partition(",")[::2])
        if x is None or y is None:
            return []
        corners.append((x, y))
    return corners if len(corners) >= 3 else []


def _items(fields: TaggedFields, number: int, count: int) -> list[str]:
    """The first `count` items of a field, with an empty one for each that it lacks."""
    return [*(fields.rows(number) or [[]])[0], *[""] * count][:count]


def _marks(fields: TaggedFields, height: int, scale: PpiPair) -> Iterator[Mark]:
    across, down = (ppi / UNITS_PER_INCH for ppi in scale)
    left, top = (whole_number(item) or 0 for item in _items(fields, 300, 4)[2:])
    for kind, after in ((Kind.CORE, 0), (Kind.DELTA, 1)):  # each delta field follows the cores'
        for mark in _listed(kind, fields.rows(320 + after), 3 if after else 1):  # EFS
            yield replace(mark, x=(left + mark.x) * across, y=(top + mark.y) * down)
        yield from _listed(kind, fields.rows(139 + after), 0)  # INCITS 378, in pixels
        for x, y in _joined(fields.rows(21 + after)):  # IAFIS
            yield Mark(kind, x * across, y * down)
        for x, y in _joined(fields.rows(8 + after)):  # legacy, from the bottom
            yield Mark(kind, x * across, height - y * down)


def _listed(kind: Kind, rows: list[list[str]], angles: int) -> Iterator[Mark]:
    for row in rows[:_MAX_MARKS]:
        x, y, *rest = (whole_number(item) for item in [*row, ""])
        directions = tuple(float(angle % 360) for angle in rest[:angles] if angle is not None)
        if x is not None and y is not None:
            yield Mark(kind, x, y, directions if len(directions) == angles else ())


def _joined(rows: list[list[str]]) -> Iterator[tuple[int, int]]:
    """Places written as XXXXYYYY."""
    for place, *_ in rows[:_MAX_MARKS]:
        if len(place) == 8 and (number := whole_number(place)) is not None:
            yield divmod(number, 10_000)


def _codes(fields: TaggedFields) -> list[str]:
    # In EFS an arch's subclass says which it is; with none, it may be either.
    efs = [_specific(*[*row, ""][:2]) for row in fields.rows(307)]
    iafis = [row[0].upper() for row in fields.rows(17)]
    legacy = [row[-1].upper() for row in fields.rows(7) if row[0].upper() == "T"]
    return efs + iafis + legacy


def _specific(code: str, subclass: str) -> str:
    return (subclass if code.upper() == "AU" and subclass else code).upper()


def _same(one: Mark, other: Mark) -> bool:
    return one.kind is other.kind and abs(one.x - other.x) + abs(one.y - other.y) <= _SAME_PLACE
