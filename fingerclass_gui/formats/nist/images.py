"""A transaction's finger images, each with what the other records say of it."""

import re
from dataclasses import replace

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.positions import LATENT, UNKNOWN_IMPRESSION, is_latent
from fingerclass_gui.domain.prints import Stored
from fingerclass_gui.domain.scale import MM_PER_INCH, STANDARD_PPI
from fingerclass_gui.formats import raw
from fingerclass_gui.formats.nist.fields import Fields, parse, whole
from fingerclass_gui.formats.nist.framing import (
    BINARY_HEADER,
    BINARY_TYPES,
    Record,
    read_transaction,
)
from fingerclass_gui.formats.payloads import Header, Listing, Payload, scale_of
from fingerclass_gui.formats.signatures import picture_format

_READ = (3, 4, 5, 6, 7, 13, 14)
_HALF_SCALE, _BILEVEL = (3, 5), (5, 6)
_REFUSED = {15: "a palm print", 16: "a user-defined test image", 19: "a footprint"}
_PASSED_OVER = {
    8: "a signature",
    9: "marked features",
    10: "a photograph, such as a face",
    17: "an iris",
}
# By record type, the field that lists amputated, unprinted and scarred fingers. 2.084 is the FBI's.
_FINGER_STATES = {2: 84, 14: 18}
_MOST_FEATURE_SETS = 20  # for one image
_UNUSED = 255


def list_images(data: bytes) -> Listing:
    """Each image of friction ridges. Raises UnreadableError if there is none."""
    head, records = read_transaction(data)
    texts = [(one.type, parse(one.body)) for one in records if one.body and one.type in (2, 9)]
    tagged = {
        place: parse(one.body)
        for place, one in enumerate(records)
        if one.body and one.type in (13, 14)
    }
    states = _finger_states(texts + [(records[at].type, one) for at, one in tagged.items()])
    images: Listing = []
    for place, record in enumerate(records):
        fields = tagged.get(place)
        if record.type not in (*_READ, *_REFUSED):
            continue
        if fields and not fields.image and 18 in fields.values:
            continue  # it is there only to say that a finger is missing
        try:
            image = _image(record, fields, head)
        except UnreadableError as error:
            images.append(error)
            continue
        idc = fields.whole(2) if fields else (record.body or b"")[4]
        features = [one for kind, one in texts if kind == 9 and one.whole(2) == idc]
        stored = replace(states, candidates=image.stored.candidates)
        images.append(replace(image, stored=stored, features=tuple(features[:_MOST_FEATURE_SETS])))
    if not images:
        raise UnreadableError(_nothing(records))
    return images


def _image(record: Record, fields: Fields | None, head: Fields) -> Payload:
    name = f"The Type-{record.type} record"
    if record.type in _REFUSED:
        raise UnreadableError(f"{name} holds {_REFUSED[record.type]}, which is not read.")
    if record.body is None or (
        record.type in BINARY_TYPES and len(record.body) < BINARY_HEADER.size
    ):
        raise UnreadableError(f"{name} is damaged or cut short.")
    image = _tagged(fields) if fields else _binary(record.type, record.body, head)
    assert image.header
    if not image.data:
        raise UnreadableError(f"{name} holds no image.")
    if not (picture_format(image.data) or raw.fits(image.data, image.header)):
        if record.type in _BILEVEL and image.header.compressed:
            raise UnreadableError(f"{name} holds a bilevel image in fax coding, which is not read.")
        if record.type == 7:
            raise UnreadableError(
                f"{name} is user-defined, and its layout is not one that is read."
            )
    if record.type == 13 and not is_latent(image.impression):  # real ones have 0 or 29 too
        return replace(image, impression=LATENT)
    return image


def _tagged(fields: Fields) -> Payload:
    header = Header(
        fields.whole(6) or 0,
        fields.whole(7) or 0,
        fields.whole(12) or 8,
        fields.text(11) not in ("NONE", "0", ""),
        scale_of(fields.whole(8), fields.real(9), fields.real(10)),
    )
    position, stored = _position([whole(row[0]) for row in fields.rows(13)])
    impression = fields.whole(3)
    if impression is None:
        impression = UNKNOWN_IMPRESSION
    sha256 = stated if re.fullmatch("[0-9a-f]{64}", stated := fields.text(996).lower()) else None
    return Payload(fields.image, 0, header, position, impression, stored, sha256=sha256)


def _binary(kind: int, body: bytes, head: Fields) -> Payload:
    _, _, impression, positions, native, width, height, method = BINARY_HEADER.unpack_from(body)
    share = 0.5 if kind in _HALF_SCALE else 1.0
    ppi = STANDARD_PPI * share
    if native or kind == 7:
        per_mm = head.real(12) or (head.real(11) or 0) * share
        ppi = per_mm * MM_PER_INCH
    bilevel = kind in _BILEVEL
    scale = scale_of(1, ppi, ppi)
    header = Header(width, height, 1 if bilevel else 8, bool(method), scale, bilevel, bilevel)
    position, stored = _position([code for code in positions if code != _UNUSED])
    return Payload(body[BINARY_HEADER.size :], 0, header, position, impression, stored)


def _position(candidates: list[int | None]) -> tuple[int | None, Stored]:
    """Unknown (0) where a record offers several fingers, so that none is taken as certain."""
    if len(set(candidates)) > 1 and all(code in range(11) for code in candidates):
        return 0, Stored(candidates=tuple(dict.fromkeys(filter(None, candidates))))
    return candidates[0] if candidates else None, Stored()


def _finger_states(records: list[tuple[int, Fields]]) -> Stored:
    listed = {
        (whole(row[0]), row[-1].upper())
        for kind, fields in records
        if kind in _FINGER_STATES
        for row in fields.rows(_FINGER_STATES[kind])
    }

    def having(code: str) -> tuple[int, ...]:
        return tuple(position for position in range(1, 18) if (position, code) in listed)

    return Stored(amputated=having("XX"), missing=having("UP"), scarred=having("SR"))


def _nothing(records: list[Record]) -> str:
    kinds = sorted({record.type for record in records} & _PASSED_OVER.keys())
    others = " and ".join(f"{_PASSED_OVER[kind]} (Type-{kind})" for kind in kinds)
    return f"The transaction holds no finger image{', only ' + others if others else ''}."
