"""ANSI/NIST transactions and ISO 19794-4 records."""

import json
import struct
import zlib

import numpy as np
import pytest

from fingerclass_gui import api
from fingerclass_gui.__main__ import main
from fingerclass_gui.domain.positions import impression_words
from fingerclass_gui.formats.images.read import decode_file, decode_record
from tests.support.prints import synthetic
from tests.support.transactions import (
    NAME,
    binary,
    encoded,
    finger,
    iso_2005,
    iso_2011,
    small,
    tagged,
    transaction,
)


def read(*records, **options):
    return decode_file(transaction(*records, **options), "t.an2")


def error(found, wanted):
    return np.abs(found.pixels.astype(int) - wanted).mean()


def places(contents):
    return [i.region.record for i in contents.images], [r.record for r in contents.refused]


@pytest.mark.parametrize("codec", ["NONE", "WSQ", "JPEG", "JPEG2000", "PNG"])
@pytest.mark.parametrize("kind", [4, 7, 13, 14])
def test_each_type_is_read_with_each_payload(kind, codec):
    (image,) = read((binary if kind < 9 else finger)(8, small(), codec, kind)).images
    assert error(image, small()) <= (8 if codec in ("WSQ", "JPEG") else 0)
    assert (image.ppi, image.ppi_source, image.position) == (500, "file", 8)
    assert image.impression == {13: 4, 14: 1}.get(kind, 3)


def test_the_payload_is_trusted_over_its_header():
    (image,) = read(finger(1, small(), "PNG", fields={6: 999, 11: "WSQ20"})).images
    assert error(image, small()) == 0
    assert "999 × 96" in image.stored.notes[0]


def test_raw_pixels_may_look_like_a_signature_or_a_separator():
    pixels = small()
    pixels[0, :14] = list(b"\xff\xd8\xff\x1c\x1d14.006:1\x1d")
    assert [error(i, pixels) for i in read(finger(1, pixels), binary(2, pixels)).images] == [0, 0]


def test_scales_come_from_the_record_or_the_transaction():
    records = finger(1, small(), fields={8: 2, 9: 394, 10: 394}), finger(2, small(), fields={8: 0})
    images = read(*records, binary(3, small(), native=1), binary(4, small()), per_mm="39.37").images
    scales = [(image.ppi, image.ppi_source) for image in images]
    assert scales == [(1001, "file"), (500, "assumed"), (1000, "file"), (500, "file")]


def test_obsolete_and_deep_records_are_read():
    ink = small()[:, :125] < 128
    images = read(
        binary(1, small(), kind=3),
        binary(2, ink, kind=6, image=np.packbits(ink, axis=1).tobytes()),
        finger(
            3, small(), fields={12: 12}, image=(small().astype(int) * 16).astype(">u2").tobytes()
        ),
        finger(4, small(), fields={12: 24}, image=np.repeat(small(), 3).tobytes()),
    ).images
    assert images[0].ppi == 250
    assert [error(images[1], ~ink * 255), *(error(i, small()) for i in images[2:])] == [0, 0, 0]


def test_amputations_are_kept_and_need_no_image():
    absent = tagged(14, 2, {13: 2, 18: "2|XX"})
    slap = finger(14, small(), fields={18: "9|XX;10|UP"})
    contents = read(absent, slap, personal={84: "05|XX"})
    assert places(contents) == ([0], [])
    assert contents.images[0].stored.amputated == (2, 5, 9)


def test_one_of_several_candidate_fingers_is_not_taken_as_known():
    assert read(finger(1, small(), kind=13, fields={13: "2;7"})).images[0].position == 0


@pytest.mark.parametrize(
    "fields",
    [
        {4: "S", 7: "T|LS", 8: "02030386", 9: "05080081"},
        {17: "LS|15|0", 21: "02030102|242|0000", 22: "05080406|095|335|221|0000"},
        {307: "LS||", 139: "40|20|0", 140: "100|80|0"},
        {300: "500|400|100|50", 307: "LS||", 320: "103|52|270", 321: "408|356|90|200|340|L"},
    ],
)
def test_each_block_of_features_gives_the_same_points(fields):
    other, marked = read(tagged(9, 2, fields), finger(1, small()), finger(2, small())).images
    assert not other.stored.marks
    assert [mark.kind for mark in marked.stored.marks] == ["core", "delta"]
    found = [n for mark in marked.stored.marks for n in (mark.x, mark.y)]
    assert found == pytest.approx([40, 20, 100, 80], abs=0.2)
    assert marked.stored.patterns == ("left_loop",)


@pytest.mark.parametrize(
    ("fields", "position", "patterns"),
    [
        ({7: "T|RL"}, 2, ("left_loop",)),
        ({7: "T|RL"}, 7, ("right_loop",)),
        ({7: "T|UL"}, 0, ()),
        ({307: "WU|DL|M;LS||"}, 0, ("whorl", "left_loop")),
        ({307: "AU|TA;UC"}, 0, ("tented_arch",)),
        ({307: "AU"}, 0, ("plain_arch", "tented_arch")),
    ],
)
def test_stored_classes(fields, position, patterns):
    (image,) = read(tagged(9, 1, fields), finger(1, small(), fields={13: position})).images
    assert image.stored.patterns == patterns


def test_stored_points_follow_an_image_that_is_made_square():
    oblong = finger(1, small(), fields={10: 250})
    (image,) = read(tagged(9, 1, {320: "203|203;9000|1", 315: "L"}), oblong).images
    ((x, y),) = ((mark.x, mark.y) for mark in image.stored.marks)
    assert (image.width, image.height, round(x), round(y)) == (128, 192, 40, 40)
    assert "mirrored" in image.stored.doubts[0]


def test_faces_are_passed_over_and_palms_refused_by_name():
    face, iris, palm = (finger(1, small(), "PNG", kind) for kind in (10, 17, 15))
    contents = read(face, palm, iris, finger(2, small()))
    assert places(contents) == ([1], [0])
    assert "Type-15 record holds a palm print" in contents.refused[0].reason
    with pytest.raises(api.UnreadableError, match=r"no finger image.*face.*iris"):
        read(face, iris)


def with_length(record, change):
    kind, idc, data = record
    if kind == 4:
        return kind, idc, change(len(data)).to_bytes(4) + data[4:]
    return kind, idc, data[:7] + b"%09d" % change(len(data)) + data[16:]


DAMAGE = {
    "too short": lambda record: with_length(record, lambda n: n - 500),
    "too long": lambda record: with_length(record, lambda n: n + 500),
    "far too long": lambda record: with_length(record, lambda n: 900_000_000),
    "zero": lambda record: with_length(record, lambda n: 0),
    "wiped head": lambda record: (*record[:2], bytes(40) + record[2][40:]),
    "bytes lost": lambda record: (*record[:2], record[2][:300] + record[2][400:]),
    "wiped image": lambda record: (
        *record[:2],
        record[2][:200].ljust(len(record[2]) - 1) + b"\x1c",
    ),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("bad", [0, 1, 2])
@pytest.mark.parametrize("make", [binary, finger])
def test_a_damaged_record_neither_hides_nor_moves_the_others(make, bad, damage):
    records = [make(n + 1, small(), "PNG") for n in range(3)]
    records[bad] = DAMAGE[damage](records[bad])
    data, good = transaction(*records), [n for n in range(3) if n != bad]
    assert places(decode_file(data, "t")) == (good, [bad])
    assert [decode_record(data, "t", n).position for n in good] == [n + 1 for n in good]
    with pytest.raises(api.UnreadableError, match="damaged"):
        decode_record(data, "t", bad)


def test_records_that_were_cut_off_are_each_reported():
    data = transaction(*(binary(n, small()) for n in (1, 2, 3)))
    assert places(decode_file(data[: len(data) // 2], "t")) == ([0], [1, 2])


def claiming(side):
    data = bytearray(encoded(small(), "PNG"))
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return bytes(data)


def test_limits_hold_inside_payloads():
    wsq = bytearray(encoded(small(), "WSQ"))
    at = wsq.index(b"\xff\xa2\0\x11") + 6
    wsq[at : at + 4] = b"\xff" * 4
    huge = [finger(1, small(), "PNG", image=data) for data in (claiming(20_000), bytes(wsq))]
    contents = read(*huge, finger(2, small(), fields={6: 99_999, 7: 99_999}), finger(3, small()))
    assert places(contents) == ([3], [0, 1, 2])
    assert all("100,000,000 pixels" in refused.reason for refused in contents.refused)
    with pytest.raises(api.UnreadableError, match="400,000,000 pixels in all"):
        read(*[finger(1, small(), "PNG", image=claiming(9_500))] * 5)
    with pytest.raises(api.UnreadableError, match="200 pages or images"):
        read(*[binary(1, small()[:2, :2])] * 201)
    with pytest.raises(api.UnreadableError, match="1,000 records"):
        read(*[tagged(9, 1, {})] * 1000)


@pytest.mark.parametrize("listing", ["jsonl", "csv", "table"])
def test_the_command_does_the_rest_and_tells_no_name(tmp_path, capsys, listing):
    pixels = synthetic("LL-1").pixels
    features = tagged(9, 8, {307: f"LS;{NAME}", 139: "40|20", 350: f"ALL|MAN|||{NAME}"})
    odd = finger(2, pixels, "PNG", fields=dict.fromkeys(range(3, 14), NAME), image=NAME.encode())
    (tmp_path / "no ending").write_bytes(transaction(odd, features, finger(8, pixels)))
    assert main(["classify", str(tmp_path), "--format", listing]) == 1
    out, err = capsys.readouterr()
    assert NAME.lower() not in (out + err).lower()
    assert "LL-1" in out
    assert "no ending, image 1: The image is damaged" in err
    if listing == "jsonl":
        loop, bad = map(json.loads, out.splitlines())
        assert [loop[key] for key in ("index", "record", "position", "impression")] == [0, 1, 8, 1]
        assert (loop["stored"]["patterns"], loop["stored"]["cores"][0]["x"]) == (["left_loop"], 40)
        assert (bad["index"], bad["record"], bad["status"]) == (1, 0, "error")


EDITIONS = [iso_2005, iso_2011, lambda *args: iso_2005(*args, incits=True)]


@pytest.mark.parametrize(
    ("codec", "method"), [("NONE", 0), ("WSQ", 2), ("JPEG2000", 4), ("PNG", 5)]
)
@pytest.mark.parametrize("edition", EDITIONS)
def test_iso_records_are_read(edition, codec, method):
    both = small(), small("CT-1")[:80]
    images = decode_file(edition([(one, encoded(one, codec)) for one in both], method), "f").images
    assert [(i.position, i.impression, i.ppi) for i in images] == [(1, 1, 500), (2, 1, 500)]
    assert max(map(error, images, both)) <= (8 if codec == "WSQ" else 0)


@pytest.mark.parametrize("edition", EDITIONS)
def test_iso_bit_packing_and_damage(edition):
    nibbles = small().reshape(-1, 2) >> 4
    packed = (nibbles[:, 0] << 4 | nibbles[:, 1]).tobytes()
    views = [(small(), packed[:-9]), (small(), packed), (small(), packed)]
    contents = decode_file(edition(views, 1, 4)[:-50], "f")
    assert places(contents) == ([1], [0, 2])
    assert error(contents.images[0], (small() >> 4) * 17) == 0


def test_iso_impression_9_is_contactless_in_2005_and_a_vertical_roll_in_2011():
    images = [(small(), small().tobytes())]
    size = small().shape[1].to_bytes(2) + small().shape[0].to_bytes(2)
    for data, words in (
        (iso_2005(images), "contactless"),
        (iso_2005(images, incits=True), "contactless"),
        (iso_2011(images), ""),
    ):
        (image,) = decode_file(data.replace(b"\1" + size, b"\x09" + size, 1), "").images
        assert impression_words(image.impression) == words
