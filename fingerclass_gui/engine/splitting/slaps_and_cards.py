"""Which patch of ridges is which finger: on a slap, a tenprint card or another page.

The image is taken to be upright. Places are x + iy in millimetres, headings are of length 1, and
positions are ANSI/NIST's.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fingerclass_gui.domain.positions import TEN_FINGERS
from fingerclass_gui.engine.splitting.patches import Patch

UP = -1j
# ANSI/NIST's code for a plain impression, and its fingers from left to right.
SLAP_FINGERS = {11: (1,), 12: (6,), 13: (2, 3, 4, 5), 14: (10, 9, 8, 7), 15: (6, 1)}
PLAIN_ELONGATION = 1.25  # length over width: a plain finger has more, and a rolled one about 1
MAX_WIDTH_MM = 24.0  # a plain thumb is narrower
MAX_LEAN = 60.0  # degrees: a hand is laid at up to 45 to fit a card, and its fingers splay
TIP_LENGTH = 1.75  # widths: a longer patch runs on into the joint
JOINT_REACH_MM = 50.0  # from the middle of a fingertip to that of its second joint
JOINT_ASIDE = 0.55  # of the fingertip's width, off its axis: the next finger is further aside
JOINT_SPLAY = 0.15  # mm aside for each mm down, since that axis is known to ten degrees
JOINT_STRAIGHTNESS = 0.72  # a joint's ridges are straighter than those of most plain arches
JOINT_SHARE = 0.85  # of its fingertip's area: a print in the next row is about as large
ROW_OF_FIVE = 5
ROLLED_SHARE = 0.22  # of the fifth largest patch: the strip of joint under a rolled print has less
BOX_PITCH_MM = (24.0, 56.0)  # a card's boxes are 40 mm wide, and an estimated scale is rough
CARD_PLAIN_ROW = SLAP_FINGERS[14] + SLAP_FINGERS[15] + SLAP_FINGERS[13]  # from left to right


@dataclass(frozen=True)
class Fingertip:
    """A fingertip, the heading in which it points, and its ANSI/NIST position if that is known."""

    tip: Patch
    up: complex = UP
    position: int | None = None


def slap_fingertips(patches: Sequence[Patch], *, one_row: bool) -> list[Fingertip]:
    """The fingertips from left to right. With `one_row`, whatever lies under one is its joint."""
    usual = _usual_heading(patches)
    fingers: list[Fingertip] = []
    for patch in sorted(patches, key=lambda patch: -(patch.centre / usual).real):
        above = (finger for finger in fingers if one_row or _like_a_joint(patch, finger))
        if not any(_is_under(patch, finger) for finger in above):
            up = usual if one_row else UP
            lean = patch.axis / usual
            if _is_plain(patch) and lean.real > abs(lean.imag):  # within 45° of the others
                up = patch.axis
            fingers.append(Fingertip(_end_segment(patch, up), up))
    return sorted(fingers, key=lambda finger: (finger.tip.centre / usual).imag)


def page_fingertips(patches: Sequence[Patch], missing: Sequence[int]) -> list[Fingertip]:
    """A page's prints in reading order, with positions only on a card, which lacks `missing`."""
    if card := _card_fingertips(patches, missing):
        return card
    rows = _rows([Fingertip(patch) for patch in patches])
    if are_plain(patches):
        # Slaps need not share a row or a lean, but their joints are no prints.
        found = slap_fingertips(patches, one_row=False)
        rows = _rows(found) if len(found) > 1 else [[Fingertip(found[0].tip)]]
    return [finger for row in rows for finger in row]


def with_positions(fingers: list[Fingertip], positions: Sequence[int]) -> list[Fingertip]:
    """The fingertips with these positions in order, or unchanged if their numbers differ."""
    if len(fingers) != len(positions):
        return fingers
    return [replace(one, position=code) for one, code in zip(fingers, positions, strict=True)]


def are_plain(patches: Sequence[Patch]) -> bool:
    """Whether most of the patches that cannot be joints are plain fingers."""
    curved = [patch for patch in patches if patch.straightness <= JOINT_STRAIGHTNESS]
    return sum(map(_is_plain, curved)) > len(curved) / 2


def _card_fingertips(patches: Sequence[Patch], missing: Sequence[int]) -> list[Fingertip]:
    """Two rows of five rolled prints and the plain ones under them, or none if it is no card."""
    usual_mm2 = sorted(patch.area_mm2 for patch in patches)[-ROW_OF_FIVE:][0]
    rows = _rows([Fingertip(one) for one in patches if one.area_mm2 > ROLLED_SHARE * usual_mm2])
    if len(rows) < 2 or not all(map(_is_rolled_row, rows[:2])):
        return []
    first, second = (np.mean([finger.tip.centre.imag for finger in row]) for row in rows[:2])
    plain = [patch for patch in patches if patch.centre.imag > second + (second - first) / 2]
    below = sorted(slap_fingertips(plain, one_row=True), key=lambda finger: finger.tip.centre.real)
    present = [position for position in CARD_PLAIN_ROW if position not in missing]
    return with_positions(rows[0] + rows[1], TEN_FINGERS) + with_positions(below, present)


def _is_plain(patch: Patch) -> bool:
    """Whether it has the shape of a finger that was pressed down and not rolled."""
    standing = (patch.axis / UP).real > math.cos(math.radians(MAX_LEAN))
    return standing and patch.elongation > PLAIN_ELONGATION and patch.width_mm < MAX_WIDTH_MM


def _usual_heading(patches: Sequence[Patch]) -> complex:
    """The mean of the plain fingers' axes, which have no head or tail until they are averaged."""
    doubled = sum((p.axis / UP) ** 2 * p.area_mm2 for p in patches if _is_plain(p))
    return complex(UP * np.exp(0.5j * np.angle(doubled)))


def _like_a_joint(patch: Patch, finger: Fingertip) -> bool:
    smaller = patch.area_mm2 < JOINT_SHARE * finger.tip.area_mm2
    return smaller and patch.straightness > JOINT_STRAIGHTNESS


def _is_under(patch: Patch, finger: Fingertip) -> bool:
    offset = (finger.tip.centre - patch.centre) / finger.up
    aside = JOINT_ASIDE * finger.tip.width_mm + JOINT_SPLAY * offset.real
    return 0 < offset.real < JOINT_REACH_MM and abs(offset.imag) < aside


def _end_segment(patch: Patch, up: complex) -> Patch:
    turned = patch.places / up
    return patch.part(turned.real > turned.real.max() - TIP_LENGTH * np.ptp(turned.imag))


def _rows(fingers: Sequence[Fingertip]) -> list[list[Fingertip]]:
    """A print joins a row if its middle is above the foot of the row's first."""
    rows: list[list[Fingertip]] = []
    for finger in sorted(fingers, key=lambda finger: finger.tip.centre.imag):
        if rows and finger.tip.centre.imag < rows[-1][0].tip.places.imag.max():
            rows[-1].append(finger)
        else:
            rows.append([finger])
    return [sorted(row, key=lambda finger: finger.tip.centre.real) for row in rows]


def _is_rolled_row(row: Sequence[Fingertip]) -> bool:
    pitches = np.diff([finger.tip.centre.real for finger in row])
    in_boxes = bool(np.all((BOX_PITCH_MM[0] < pitches) & (pitches < BOX_PITCH_MM[1])))
    return len(row) == ROW_OF_FIVE and in_boxes
