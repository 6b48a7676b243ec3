"""ANSI/NIST's codes for finger positions and impression types, and their words."""

_FINGERS = ("thumb", "index finger", "middle finger", "ring finger", "little finger")
_POSITIONS = {
    0: "Unknown finger",
    **{code: f"Right {finger}" for code, finger in enumerate(_FINGERS, 1)},
    **{code: f"Left {finger}" for code, finger in enumerate(_FINGERS, 6)},
    11: "Right thumb, plain",
    12: "Left thumb, plain",
    13: "Right four fingers",
    14: "Left four fingers",
    15: "Both thumbs",
    16: "Right extra digit",
    17: "Left extra digit",
    18: "Unknown friction ridges",
    19: "Tip or joints",
    **dict.fromkeys((*range(20, 39), *range(81, 87)), "Palm"),
    **dict.fromkeys(range(40, 51), "Two or three fingers"),
    **dict.fromkeys(range(60, 80), "Foot"),
}
TEN_FINGERS = range(1, 11)
PLAIN_THUMBS = {11: 1, 12: 6}  # the finger that each plain thumb's position is of
LATENT, PLAIN_CONTACTLESS, OTHER_IMPRESSION, UNKNOWN_IMPRESSION = 4, 24, 28, 29
CONTACTLESS = frozenset([*range(24, 28), 41, 42])  # impressions that may be mirror images
_LATENTS = frozenset([*range(4, 8), *range(12, 16), *range(32, 40)])  # of fingers, palms and feet
_IMPRESSIONS = {
    **dict.fromkeys((0, 2, 20, 22), "plain"),
    **dict.fromkeys((1, 3, 21, 23), "rolled"),
    **dict.fromkeys(_LATENTS, "latent"),
    8: "swiped",
    **dict.fromkeys(CONTACTLESS, "contactless"),
}
_PLAIN_AND_ROLLED = (0, 1), (2, 3), (20, 21), (22, 23), (24, 25), (26, 27), (42, 41)
_CODES_SINCE_2015: dict[int | None, int] = {
    **{code: code for code in (8, 24, 25, OTHER_IMPRESSION, 41, 42)},
    **{code: 0 for code, words in _IMPRESSIONS.items() if words == "plain"},
    **{code: 1 for code, words in _IMPRESSIONS.items() if words == "rolled"},
    **dict.fromkeys(_LATENTS, LATENT),
    26: 24,
    27: 25,
}


def position_words(code: int | None) -> str:
    """A position's name, such as "Left middle finger", or "" where there is no code."""
    return "" if code is None else _POSITIONS.get(code, f"Position {code}")


def impression_words(code: int | None) -> str:
    """How a finger was taken, such as "rolled", or "" where the code does not say."""
    return "" if code is None else _IMPRESSIONS.get(code, "")


def as_plain_or_rolled(
    position: int | None, impression: int | None, *, plain: bool
) -> tuple[int | None, int]:
    """The position and impression of a print that is called plain or rolled. Ink stays ink."""
    pair = next((one for one in _PLAIN_AND_ROLLED if impression in one), _PLAIN_AND_ROLLED[0])
    return (position, pair[0]) if plain else (PLAIN_THUMBS.get(position or 0, position), pair[1])


def current_impression(code: int | None) -> int:
    """The code of ANSI/NIST-ITL's 2015 update, which retired many, for an impression."""
    return _CODES_SINCE_2015.get(code, UNKNOWN_IMPRESSION)


def is_latent(impression: int | None) -> bool:
    return impression in _LATENTS


def finger_of(position: int | None) -> int | None:
    """Which of the ten fingers a position is, if it is one."""
    return position if position in TEN_FINGERS else PLAIN_THUMBS.get(position or 0)


def finger_words(finger: int) -> str:
    """A finger's name for the middle of a sentence, such as "left middle"."""
    return position_words(finger).lower().removesuffix(" finger")
