"""The ways in which an image's patches can be read as fingers: one for each way up."""

import cmath
import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.positions import is_latent
from fingerclass_gui.domain.prints import Box, Print
from fingerclass_gui.engine.ridges.segmentation import TWO_FINGERS_MM
from fingerclass_gui.engine.splitting import slaps_and_cards
from fingerclass_gui.engine.splitting.cutting import snapped_turn
from fingerclass_gui.engine.splitting.patches import Patch, joined, parted
from fingerclass_gui.engine.splitting.slaps_and_cards import SLAP_FINGERS, UP, Fingertip

QUARTER_TURNS = (0, 90, 180, -90)
SLAP_MM = 110.0  # a slap scanner's platen is 81 x 76 mm, and a card's rows are longer than this
MIN_SHARE = 0.2  # of the usual patch's area: a little finger has more, and a stray touch less
MARGIN_MM = 1.2  # round a patch: faint ridges at the edge are not in it
ROW_STEP_MM = 2.0  # places are counted in strips so high, to find the direction of a card's rows
ROW_SAMPLES = 3000  # places


@dataclass(frozen=True)
class Layout:
    """An image's patches and fingertips, once it is turned `turn` degrees anticlockwise.

    Their places are on the turned image. `is_slap`: it holds one hand's fingers side by side.
    """

    turn: float
    patches: list[Patch]
    fingers: list[Fingertip]
    is_slap: bool = False

    @property
    def names_fingers(self) -> bool:
        return any(finger.position for finger in self.fingers)

    @property
    def heading(self) -> float:
        """The turn of the image that sets its fingers upright, on the whole. A hand may lean."""
        return self.turn + _lean(sum(finger.up for finger in self.fingers))

    def without_positions(self) -> "Layout":
        return replace(self, fingers=[replace(one, position=None) for one in self.fingers])

    def box(self, finger: Fingertip, image: Print, margin_mm: float) -> Box:
        """A fingertip's box on the image, with the turn that sets it upright."""
        turn = snapped_turn(round(self.turn + _lean(finger.up)))
        spin = cmath.rect(1, math.radians(turn))
        upright = finger.tip.turned(turn - self.turn).places / image.mm_per_pixel
        margin = margin_mm / image.mm_per_pixel
        sides = np.array([upright.real, upright.imag]).round(6)
        low, high = np.floor(sides.min(axis=1) - margin), np.ceil(sides.max(axis=1) + margin)
        if turn % 90 == 0:
            far = complex(image.width, image.height) / spin
            frame = np.sort([(0, 0), (round(far.real), round(far.imag))], axis=0)
            low, high = np.maximum(low, frame[0]), np.minimum(high, frame[1])
        centre = complex(*(low + high) / 2) * spin - (0.5 + 0.5j)
        width, height = map(int, high - low)
        x, y = round(centre.real, 1), round(centre.imag, 1)
        return Box(x, y, width, height, float(180 - (180 - turn) % 360))


def layouts_of(image: Print, patches: list[Patch]) -> list[Layout]:
    """One for each quarter turn, from 0, and any by which the image is a card that lies askew."""
    layouts = [_layout(image, patches, turn) for turn in QUARTER_TURNS]
    places = joined(patches).places
    if image.position not in SLAP_FINGERS and _span_mm(places) > SLAP_MM:
        turn = _turn_of_rows(places)
        askew = (_layout(image, patches, one) for one in (turn, turn - 180))
        layouts += [layout for layout in askew if layout.names_fingers]
    return layouts


def _layout(image: Print, patches: list[Patch], turn: float) -> Layout:
    patches = _without_specks([part for patch in patches for part in parted(patch.turned(turn))])
    coded = image.position in SLAP_FINGERS
    if not coded and _span_mm((whole := joined(patches)).places) < TWO_FINGERS_MM:
        patches = [whole]  # too small for two prints, so the parts of a smudged one
    is_slap = coded or (len(patches) > 1 and _looks_like_a_slap(image, patches, turn))
    missing, amputated = image.stored.missing, image.stored.amputated
    fingers = _fingers(image, patches, missing, is_slap=is_slap)
    # Their count decides whether an amputated finger has left a print.
    if amputated and not all(finger.position for finger in fingers):
        fingers = _fingers(image, patches, missing + amputated, is_slap=is_slap)
    return Layout(turn, patches, fingers, is_slap)


def _fingers(
    image: Print, patches: list[Patch], missing: tuple[int, ...], *, is_slap: bool
) -> list[Fingertip]:
    if is_slap:
        present = [one for one in SLAP_FINGERS.get(image.position or 0, ()) if one not in missing]
        fingers = slaps_and_cards.slap_fingertips(patches, one_row=True)
        return slaps_and_cards.with_positions(fingers, present)
    if len(patches) == 1:
        return [Fingertip(patches[0])]
    return slaps_and_cards.page_fingertips(patches, missing)


def _looks_like_a_slap(image: Print, patches: list[Patch], turn: float) -> bool:
    """Whether it is a small, wide frame in which plain fingers lie side by side."""
    width, height = (image.height, image.width) if turn % 180 else (image.width, image.height)
    framed = height < width < SLAP_MM / image.mm_per_pixel
    return framed and slaps_and_cards.are_plain(patches) and not is_latent(image.impression)


def _without_specks(patches: list[Patch]) -> list[Patch]:
    areas = sorted(patch.area_mm2 for patch in patches)
    return [patch for patch in patches if patch.area_mm2 > MIN_SHARE * areas[len(areas) // 2]]


def _turn_of_rows(places: NDArray[np.complex128]) -> int:
    """The turn, from 0 to 179 degrees, that gathers the places into the fewest rows."""
    sample = places[:: max(1, len(places) // ROW_SAMPLES)]

    def gathering(turn: int) -> int:
        down = (sample / cmath.rect(ROW_STEP_MM, math.radians(turn))).imag
        return int((np.bincount((down - down.min()).astype(int)) ** 2).sum())

    return max(range(180), key=gathering)


def _span_mm(places: NDArray[np.complex128]) -> float:
    return float(max(np.ptp(places.real), np.ptp(places.imag)))


def _lean(up: complex) -> float:
    """The degrees anticlockwise that bring a heading straight up."""
    return math.degrees(cmath.phase(up / UP))
