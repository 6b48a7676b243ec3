"""A print with its markup as a transaction: a lossless image and a Type-9 Extended Feature Set."""

import hashlib
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from fingerclass_gui import __version__
from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.fbi import Subclass, Tracing
from fingerclass_gui.domain.points import Kind, Mark, Point
from fingerclass_gui.domain.positions import PLAIN_THUMBS, current_impression, finger_of, is_latent
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.formats.nist.features import UNITS_PER_INCH, reversal_code
from fingerclass_gui.formats.nist.writing import (
    IDC,
    Item,
    Rows,
    ascii_name,
    ascii_text,
    one,
    record,
    timestamp,
    transaction,
)
from fingerclass_gui.formats.originals import SOFTWARE
from fingerclass_gui.formats.pictures import encode

FLOW_SPACING = 41  # hundredths of a mm: the standard's default, and its coarsest
ORIENTATION_DOUBT = 15  # degrees: the standard's default
LONGEST_NAME, LONGEST_NOTE, LONGEST_COMMENT = 40, 99, 126  # characters
MOST_PEOPLE = 15  # for one field: 9.350 holds 99 subfields in all
_CLASSES = {
    Pattern.PLAIN_ARCH: ("AU", "PA"),
    Pattern.TENTED_ARCH: ("AU", "TA"),
    Pattern.LEFT_LOOP: ("LS", None),
    Pattern.RIGHT_LOOP: ("RS", None),
    Pattern.WHORL: ("WU", None),
}
_SEVERAL_FINGERS = (13, 14, 15, *range(40, 51))


class Origin(NamedTuple):
    """How a Type-9 field came about: AUTO, EDIT or MAN, by which algorithm and which people."""

    field: int
    method: str
    algorithm: str = ""
    people: tuple[str, ...] = ()
    note: str = ""


@dataclass(frozen=True)
class Markup:
    """Places are in the print's own pixels. `turn`, anticlockwise, would set it upright, give
    or take `turn_uncertainty` degrees. `fingers` are any subfields of 9.302 from its file.

    `patterns` has its class, then any references; with none it cannot be classified. `count` is the
    places of its core and its delta among their kind, from 1, and the ridges between. `flow` gives
    the ridges' angle at a point, or None off the `area`. `scarred` stands in place of any class.
    """

    marks: Sequence[Mark]
    area: Sequence[Point]
    flow: Callable[[Point], float | None]
    turn: float = 0.0
    patterns: Sequence[Pattern] = ()
    subclass: Subclass | None = None
    tracing: Tracing | None = None
    count: tuple[int, int, int] | None = None
    origins: Sequence[Origin] = ()
    comment: str = ""
    scarred: bool = False
    turn_uncertainty: int = ORIENTATION_DOUBT
    fingers: Rows = ()


def to_transaction(print_: Print, markup: Markup, original_sha256: str) -> bytes:
    ppi, now = round(print_.ppi), datetime.now(UTC)  # the record holds a whole number
    impression = current_impression(print_.impression)
    position = 0 if print_.position in _SEVERAL_FINGERS else print_.position or 0
    finger, latent = PLAIN_THUMBS.get(position, position), is_latent(impression)
    shared = {2: one(IDC), 3: one(impression)}
    features = {**shared, 4: one("U"), **_places(print_, markup, ppi)}
    features |= {
        301: one(180 - (180 + round(markup.turn)) % 360, markup.turn_uncertainty),
        302: markup.fingers or one(finger),
        307: _classes(markup),
        314: _tonal_reversal(print_),
        315: one(code) if (code := reversal_code(print_)) else [],
        322: one(*markup.count, markup.count[2]) if markup.count else [],
        351: one(ascii_text(markup.comment)[:LONGEST_COMMENT]) if markup.comment else [],
    }
    features[350] = [
        _origin(origin, name, now)
        for origin in markup.origins
        for name in origin.people[-MOST_PEOPLE:] or ("",)
        if features.get(origin.field)
    ]
    picture = encode(print_.pixels, "PNG", dpi=(ppi, ppi))
    size: tuple[Item, ...] = (
        print_.width,
        print_.height,
        1,
        ppi,
        ppi,
        "PNG",
        8,
        finger if latent else position,
    )
    image = {
        **shared,
        4: one(SOFTWARE),
        5: one(f"{now:%Y%m%d}"),
        **{number: one(value) for number, value in enumerate(size, 6)},
        20: one(f"Capture date unknown; .005 is the export's. Original SHA-256: {original_sha256}"),
        996: one(hashlib.sha256(picture).hexdigest()),
    }
    if latent and not finger and markup.fingers:
        image[13] = [row[:1] for row in markup.fingers]
    if not latent and (own := finger_of(position)):
        if markup.scarred:
            image[18] = one(own, "SR")
        elif own in print_.stored.amputated:
            image[18] = one(own, "XX")
    kind = 13 if latent else 14
    return transaction({9: record(9, features), kind: record(kind, image, picture)}, SOFTWARE, now)


def _places(print_: Print, markup: Markup, ppi: int) -> dict[int, Rows]:
    """The region, which holds the ridge area and every mark, and what is measured from it."""
    units = UNITS_PER_INCH / ppi  # for each pixel

    def spot(point: Point | Mark) -> tuple[int, int]:
        x, y = min(max(point.x, 0), print_.width - 1), min(max(point.y, 0), print_.height - 1)
        return round(x * units), round(y * units)

    area = markup.area or (Point(0, 0), Point(print_.width, print_.height))
    xs, ys = zip(
        *(spot(each) for each in (*area, *(mark.point for mark in markup.marks))), strict=True
    )
    left, top = min(xs), min(ys)
    width, height = max(xs) - left + 1, max(ys) - top + 1
    rows: dict[Kind, list[list[Item]]] = {Kind.CORE: [], Kind.DELTA: []}
    for mark in markup.marks:
        x, y = spot(mark)
        rows[mark.kind].append([x - left, y - top, *_directions(mark, markup.turn)])
    flow = [
        "".join(
            "XX" if angle is None else f"{round(angle) % 180:02X}"
            for x in range(left, left + width, FLOW_SPACING)
            for angle in [markup.flow(Point(x / units, y / units))]
        )
        for y in (range(top, top + height, FLOW_SPACING) if markup.area else ())
    ]
    return {
        300: one(width, height, left, top),
        310: [[row] for row in flow],
        311: one(FLOW_SPACING, "UNC") if flow else [],
        320: rows[Kind.CORE],
        321: rows[Kind.DELTA],
        325: [] if rows[Kind.CORE] else one("Y"),
        326: [] if rows[Kind.DELTA] else one("Y"),
    }


def _tonal_reversal(print_: Print) -> Rows:
    """What its file said, unless that was a negative and has been inverted."""
    code = print_.stored.tonal_reversal
    return one(code) if code and not (code == "N" and print_.region.inverted) else []


def _directions(mark: Mark, turn: float) -> list[int]:
    """A delta's go up, left and right as the finger stands: anticlockwise from the first."""
    if not mark.directions:
        return []
    up = max(mark.directions, key=lambda angle: math.sin(math.radians(angle + turn)))
    return [round(angle) % 360 for angle in sorted(mark.directions, key=lambda a: (a - up) % 360)]


def _classes(markup: Markup) -> Rows:
    rows: list[tuple[Item, ...]] = [(*_CLASSES[pattern], None) for pattern in markup.patterns]
    if rows and markup.patterns[0] is Pattern.WHORL:
        rows[0] = "WU", markup.subclass, markup.tracing
    return one("SR", None, None) if markup.scarred else rows or one("UC", None, None)


def _origin(origin: Origin, name: str, at: datetime) -> list[Item]:
    """A name is not split into surname and given name, since only its owner knows where."""
    vendor = SOFTWARE if origin.algorithm else None
    algorithm = origin.algorithm and ascii_text(f"{__version__} {origin.algorithm}")[:LONGEST_NAME]
    people = ascii_name(name)[:LONGEST_NAME], None, None
    return [
        f"9.{origin.field}",
        origin.method,
        vendor,
        algorithm,
        *people,
        timestamp(at),
        ascii_text(origin.note)[:LONGEST_NOTE],
    ]
