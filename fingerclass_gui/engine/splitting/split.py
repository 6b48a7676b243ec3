"""Splitting an image into its prints, each cut out and set upright."""

import cmath
import math
from collections import Counter
from dataclasses import replace

import numpy as np

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.points import Kind
from fingerclass_gui.domain.positions import TEN_FINGERS, is_latent
from fingerclass_gui.domain.prints import Box, Print, Region
from fingerclass_gui.engine.pipeline import analyse
from fingerclass_gui.engine.ridges.segmentation import TWO_FINGERS_MM
from fingerclass_gui.engine.rules.doubts import NO_FINGERTIP
from fingerclass_gui.engine.scale import with_own_scale
from fingerclass_gui.engine.splitting import slaps_and_cards
from fingerclass_gui.engine.splitting.cutting import cut, whole_box
from fingerclass_gui.engine.splitting.patches import Patch, find_patches
from fingerclass_gui.engine.splitting.slaps_and_cards import SLAP_FINGERS, UP, Fingertip

ONE_PRINT_MM = 46.0  # the frame of a rolled finger is 41 x 38 mm
ROLLED_RECORD_MM = 60.0  # a record that names one finger is trusted up to this size
SIDE_BY_SIDE = 1.45  # width over height, from which even a small frame may hold two prints
ONE_ABOVE_ANOTHER = 1.75  # height over width: a flat sensor's is up to 1.6
SLAP_MM = 110.0  # a slap scanner's platen is 81 x 76 mm
MIN_FRAME_SHARE = 0.15  # of the frame: a print that fills less is cut out
MIN_SHARE = 0.2  # of the usual patch's area: a little finger has more, and a stray touch less
TEXT_STRAIGHTNESS = 0.82  # straightness: all but the flattest arches have less
MARGIN_MM = 1.2  # faint ridges at the edge are not in the patch
LONE_MARGIN_MM = 6.0  # nor are whole smudged parts, and a lone print has no neighbour to take in
MIN_TURN = 3.0  # degrees: less is not worth resampling for
MAX_PRINTS = 60  # three cards' worth: more patches are a texture and no prints
NO_POSITION = None, 0, 18  # none given, an unknown finger, and unknown friction ridges
MAX_UNCERTAINTY = 45  # degrees of uncertainty: with more, the nearest quarter turn is unknown
NOT_TURNED = (
    "The file says that this print is turned, but it looks upright, so it is left as it is."
)


def split(image: Print) -> list[Print]:
    """One print for each finger in a whole image, or the image itself if it is one print.

    Each has the finger, the way up and the dark ridges that its file's Type-9 record calls for.
    """
    prints = _prints_in(image)
    sharing = Counter(print_.stored_area for print_ in prints)
    return [_as_stored(image, one, alone=sharing[one.stored_area] == 1) for one in prints]


def _prints_in(image: Print) -> list[Print]:
    if _is_one_frame(image):
        return [image]
    try:
        patches = _without_specks(find_patches(image))
    except UnreadableError:  # larger than any page, which its analysis will say
        return [image]
    patches = _as_one_if_small(image, patches)
    if not patches or _is_texture(image, patches) or _fills_its_frame(image, patches):
        return [image]
    margin_mm = LONE_MARGIN_MM if len(patches) == 1 else MARGIN_MM
    prints = []
    for finger in _fingers(image, patches):
        print_ = cut(image, replace(image.region, box=_box(image, finger, margin_mm)))
        prints.append(replace(print_, position=finger.position))
    if len(prints) > 1 and not any(p.position for p in prints) and not _is_slap(image, patches):
        return [with_own_scale(print_) for print_ in prints]
    if image.position is None and any(p.position for p in prints) and _upside_down(prints):
        return [replace(print_, position=None) for print_ in prints]
    return prints


def _as_one_if_small(image: Print, patches: list[Patch]) -> list[Patch]:
    """Patches that together are too small for two prints are the parts of a smudged one."""
    if len(patches) < 2 or image.position in SLAP_FINGERS:
        return patches
    places = np.concatenate([patch.places for patch in patches])
    if max(np.ptp(places.real), np.ptp(places.imag)) >= TWO_FINGERS_MM:
        return patches
    return [Patch(places, min(patch.straightness for patch in patches))]


def _upside_down(prints: list[Print]) -> bool:
    """Whether most deltas lie above their cores. Reading order would then misname every finger."""
    votes = 0
    for done, print_ in enumerate(prints):
        if abs(votes) > len(prints) - done:  # the rest cannot turn it
            break
        marks = analyse(print_).marks
        cores, deltas = ([m.y for m in marks if m.kind is kind] for kind in Kind)
        if cores and deltas:
            votes += 1 if np.mean(deltas) < np.mean(cores) else -1
    return votes > 0


def _is_one_frame(image: Print) -> bool:
    """Whether the size and the file's own words settle it, with no look at the pixels."""
    side_mm = max(image.width, image.height) * image.mm_per_pixel
    if image.position in SLAP_FINGERS and len(SLAP_FINGERS[image.position]) > 1:
        return False
    rolled = image.position in TEN_FINGERS and side_mm < ROLLED_RECORD_MM
    if rolled or image.position in NO_FINGERTIP:
        return True
    shape = image.width / image.height
    return side_mm < ONE_PRINT_MM and 1 / ONE_ABOVE_ANOTHER < shape < SIDE_BY_SIDE


def _is_texture(image: Print, patches: list[Patch]) -> bool:
    """Whether they are the pieces of something else, such as a page of text."""
    if image.position in SLAP_FINGERS or len(patches) == 1:
        return False
    straight = all(patch.straightness > TEXT_STRAIGHTNESS for patch in patches)
    return straight or len(patches) > MAX_PRINTS


def _without_specks(patches: list[Patch]) -> list[Patch]:
    areas = sorted(patch.area_mm2 for patch in patches)
    return [patch for patch in patches if patch.area_mm2 > MIN_SHARE * areas[len(areas) // 2]]


def _fills_its_frame(image: Print, patches: list[Patch]) -> bool:
    frame_mm2 = image.pixels.size * image.mm_per_pixel**2
    alone = len(patches) == 1 and image.position not in SLAP_FINGERS
    return alone and patches[0].area_mm2 > MIN_FRAME_SHARE * frame_mm2


def _fingers(image: Print, patches: list[Patch]) -> list[Fingertip]:
    """The fingertips. Their count decides whether an amputated finger has left a print."""
    missing, amputated = image.stored.missing, image.stored.amputated
    fingers = _fingers_without(image, patches, missing)
    if amputated and not all(finger.position for finger in fingers):
        return _fingers_without(image, patches, missing + amputated)
    return fingers


def _fingers_without(
    image: Print, patches: list[Patch], missing: tuple[int, ...]
) -> list[Fingertip]:
    if image.position in SLAP_FINGERS:
        present = [position for position in SLAP_FINGERS[image.position] if position not in missing]
        fingers = slaps_and_cards.slap_fingertips(patches, one_row=True)
        return slaps_and_cards.with_positions(fingers, present)
    if len(patches) == 1:
        return [Fingertip(patches[0], position=image.position)]
    if _is_slap(image, patches):
        return slaps_and_cards.slap_fingertips(patches, one_row=True)
    return slaps_and_cards.page_fingertips(patches, missing)


def _is_slap(image: Print, patches: list[Patch]) -> bool:
    """Whether it is a small frame in which plain fingers lie side by side."""
    small = max(image.width, image.height) * image.mm_per_pixel < SLAP_MM
    wide = image.width > image.height
    return small and wide and slaps_and_cards.are_plain(patches) and not is_latent(image.impression)


def _box(image: Print, finger: Fingertip, margin_mm: float) -> Box:
    turn = round(math.degrees(cmath.phase(finger.up / UP)))
    turn = turn if abs(turn) >= MIN_TURN else 0
    lean = cmath.rect(1, math.radians(turn))
    upright = finger.tip.places / lean / image.mm_per_pixel
    margin = margin_mm / image.mm_per_pixel
    sides = np.array([upright.real, upright.imag])
    low, high = np.floor(sides.min(axis=1) - margin), np.ceil(sides.max(axis=1) + margin)
    if not turn:
        low, high = np.maximum(low, 0), np.minimum(high, (image.width, image.height))
    centre = complex(*(low + high - 1) / 2) * lean
    width, height = map(int, high - low)
    return Box(round(centre.real, 1), round(centre.imag, 1), width, height, float(turn))


def _as_stored(image: Print, print_: Print, *, alone: bool) -> Print:
    """The print as its Type-9 record describes it. `alone`: no other lies on its stored area."""
    area, region = print_.stored_area, print_.region
    fingers = {finger for finger, *_ in area.fingers} if area and alone else set()
    if print_.position in NO_POSITION and len(fingers) == 1 and fingers <= set(TEN_FINGERS):
        print_ = replace(print_, position=fingers.pop())

    def recut(region: Region) -> Print:
        made = cut(image, region)
        return replace(
            print_, pixels=made.pixels, colours=made.colours, region=region, stored=made.stored
        )

    if image.stored.tonal_reversal == "N":
        print_ = recut(region := replace(region, inverted=True))
    # Quarter turns resample nothing, and the methods allow for the lean that is left.
    quarters = round((print_.stored_orientation or 0) / 90)
    if area and quarters and (area.uncertainty or 0) <= MAX_UNCERTAINTY:
        if _looks_upright(print_):
            notes = *print_.stored.notes, NOT_TURNED
            return replace(print_, stored=replace(print_.stored, notes=notes))
        box = region.box or whole_box((image.width, image.height))
        if quarters % 2:
            box = replace(box, width=box.height, height=box.width)
        return recut(replace(region, box=replace(box, turn=box.turn - 90.0 * quarters)))
    return print_


def _looks_upright(print_: Print) -> bool:
    """Whether its deltas lie below its cores, and a loop opens downwards on their other side."""
    marks = analyse(print_).marks
    cores, deltas = ([mark for mark in marks if mark.kind is kind] for kind in Kind)
    headings = [complex(d.x - c.x, d.y - c.y) for c in cores for d in deltas]
    if len(cores) == 1:
        headings += [cmath.rect(1, -math.radians(angle)) for angle in cores[0].directions]
    down = sum((heading / abs(heading) for heading in headings if heading), 0j)
    return down.imag > abs(down.real)
