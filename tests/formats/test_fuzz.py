"""However a container is damaged, reading it gives images or a sentence, and nothing else."""

import random
import re

import pytest

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.formats.images import pillow, read
from fingerclass_gui.formats.images.read import decode_file
from tests.support.transactions import (
    NAME,
    binary,
    deep_tiff,
    encoded,
    finger,
    iso_2005,
    iso_2011,
    small,
    tagged,
    transaction,
)

ROUNDS = 1500
SPLINTERS = (b"", b"\0", b"\x1c", b"\x1d", b"\x1e", b"\x1f", b"\xff" * 4, b"9" * 30, b"-1", b"nan")
FEATURES = {
    7: "T|RL",
    8: "00100010",
    17: "AU",
    22: "00200020|095",
    139: "3|4|0",
    300: "50|40|1|2",
    307: "AU|TA;WU||",
    315: "U",
    320: "10|12|270",
    321: "20|9|90|200|340|L",
    350: NAME,
}


def tiny():
    return small()[:6, :8]  # so that most of the damage falls on headers


def damaged(data, seed):
    rng, data = random.Random(seed), bytearray(data)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(data) + 1)
        match rng.randrange(8):
            case 0:
                del data[at:]
            case 1:
                data[at : at + rng.randrange(6)] = rng.choice(SPLINTERS)
            case 2 | 3:
                splinter = rng.choice(SPLINTERS)[:4]
                data[at : at + len(splinter)] = splinter
            case 4:
                data[at : at + 1] = b"%d" % rng.randrange(10)
            case _:
                data[at : at + 1] = rng.randbytes(1)
    return bytes(data)


def nist():
    slap = finger(1, tiny(), fields={18: "9|XX", 10: 250})
    others = binary(2, tiny()), binary(3, tiny(), kind=7, native=1), finger(4, tiny(), kind=13)
    return transaction(tagged(9, 1, FEATURES), slap, *others, personal={84: "5|XX"})


CONTAINERS = {
    "nist": nist,
    "iso 2005": lambda: iso_2005([(tiny(), tiny().tobytes())] * 2),
    "incits": lambda: iso_2005([(tiny(), tiny().tobytes())] * 2, incits=True),
    "iso 2011": lambda: iso_2011([(tiny(), tiny().tobytes()[:24])] * 2, 1, 4),
}


def outcome(data):
    """How many images were read, and every sentence."""
    try:
        contents = decode_file(data, "a")
    except UnreadableError as error:
        return 0, [str(error)]
    return len(contents.images), [refused.reason for refused in contents.refused]


@pytest.mark.parametrize("name", CONTAINERS)
def test_damaged_containers(name):
    whole = CONTAINERS[name]()
    outcomes = [outcome(damaged(whole, seed)) for seed in range(ROUNDS)]
    sentences = {sentence for _, said in outcomes for sentence in said}
    assert all(re.fullmatch(r"[A-Z].*\.", one) and NAME not in one for one in sentences)
    assert any(images and said for images, said in outcomes)


@pytest.mark.parametrize("name", CONTAINERS)
def test_a_container_cut_anywhere_says_so(name):
    whole = CONTAINERS[name]()
    assert not outcome(whole)[1]
    assert all(outcome(whole[:length])[1] for length in range(len(whole)))


def test_damaged_page_lists_and_jpeg_markers():
    page, jpeg = (
        deep_tiff(tiny(), ">", 1),
        encoded(tiny(), "JPEG").replace(b"\xff\xc0", b"\xff\xc3"),
    )
    for seed in range(ROUNDS):
        assert len(read.list_tiff_pages(damaged(page, seed))) <= 200
        data = damaged(jpeg, seed)
        assert len(pillow.standard_jpeg(data)) == len(data)
        pillow.unusual_jpeg(data)
