"""The prints on a page: a plate, a tenprint card, or a sheet with one print on it."""

from collections.abc import Sequence

import numpy as np

from fingerclass_gui.engine.hands import FINGERS, Finger, are_plain, fingertips, named
from fingerclass_gui.engine.patches import Patch

ROLLED = range(1, 11)
ROW_OF_FIVE = 5
BOX_PITCH_MM = (24.0, 56.0)  # a card's boxes are 40 mm wide, and an estimated scale is rough
PLAIN_ROW = FINGERS[14] + FINGERS[15] + FINGERS[13]  # the foot of a card, from left to right


def on_page(patches: Sequence[Patch], missing: Sequence[int]) -> list[Finger]:
    """In reading order, with positions only on a card. `missing` are amputated fingers."""
    rows = _rows([Finger(patch) for patch in patches])
    if len(rows) >= 2 and all(map(_is_rolled_row, rows[:2])):
        below = fingertips([finger.tip for row in rows[2:] for finger in row], one_row=True)
        below.sort(key=lambda finger: finger.tip.centre.real)
        present = [position for position in PLAIN_ROW if position not in missing]
        return named(rows[0] + rows[1], ROLLED) + named(below, present)
    if are_plain(patches):
        # Slaps need not share a row or a lean, but their joints are no prints.
        found = fingertips(patches, one_row=False)
        rows = _rows(found) if len(found) > 1 else [[Finger(found[0].tip)]]
    return [finger for row in rows for finger in row]


def _rows(fingers: Sequence[Finger]) -> list[list[Finger]]:
    """A print joins a row if its middle is above the foot of the row's first."""
    rows: list[list[Finger]] = []
    for finger in sorted(fingers, key=lambda finger: finger.tip.centre.imag):
        if rows and finger.tip.centre.imag < rows[-1][0].tip.places.imag.max():
            rows[-1].append(finger)
        else:
            rows.append([finger])
    return [sorted(row, key=lambda finger: finger.tip.centre.real) for row in rows]


def _is_rolled_row(row: Sequence[Finger]) -> bool:
    pitches = np.diff([finger.tip.centre.real for finger in row])
    in_boxes = bool(np.all((BOX_PITCH_MM[0] < pitches) & (pitches < BOX_PITCH_MM[1])))
    return len(row) == ROW_OF_FIVE and in_boxes
