"""Splitting an image into its prints. Those of a slap or a card are cut out upright."""

from collections import Counter
from dataclasses import replace

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.positions import TEN_FINGERS
from fingerclass_gui.domain.prints import Print, Region
from fingerclass_gui.engine.rules.quality import NO_FINGERTIP
from fingerclass_gui.engine.scale import with_own_scale
from fingerclass_gui.engine.splitting.cutting import cut
from fingerclass_gui.engine.splitting.layouts import MARGIN_MM, Layout, layouts_of
from fingerclass_gui.engine.splitting.patches import Patch, find_patches
from fingerclass_gui.engine.splitting.slaps_and_cards import SLAP_FINGERS
from fingerclass_gui.engine.splitting.way_up import likeliest_layout

ONE_PRINT_MM = 46.0  # the frame of a rolled finger is 41 x 38 mm
ROLLED_RECORD_MM = 60.0  # a record that names one finger is trusted up to this size
SIDE_BY_SIDE = 1.45  # width over height, from which even a small frame may hold two prints
ONE_ABOVE_ANOTHER = 1.75  # height over width: a flat sensor's is up to 1.6
MIN_FRAME_SHARE = 0.15  # of the frame: a print that fills less is cut out
TEXT_STRAIGHTNESS = 0.82  # straightness: all but the flattest arches have less
LONE_MARGIN_MM = 6.0  # takes in whole smudged parts, and a lone print has no neighbour there
MAX_PRINTS = 60  # three cards' worth: more patches are a texture and no prints
NO_POSITION = None, 0, 18  # none given, an unknown finger, and unknown friction ridges
WAY_UP_UNSURE = "The prints do not show which way up the image lies, so the fingers are not named."


def split(image: Print) -> list[Print]:
    """One print for each finger in a whole image, or the image itself if it is one print.

    Each has the finger and the dark ridges that its file's Type-9 record calls for.
    """
    prints = _prints_in(image)
    sharing = Counter(print_.stored_area for print_ in prints)
    return [_as_stored(image, one, alone=sharing[one.stored_area] == 1) for one in prints]


def with_way_up_unsure(print_: Print) -> Print:
    """The print with a note on why its finger is not named."""
    notes = *print_.stored.notes, WAY_UP_UNSURE
    return replace(print_, stored=replace(print_.stored, notes=notes))


def _prints_in(image: Print) -> list[Print]:
    if _is_one_frame(image):
        return [image]
    try:
        patches = find_patches(image)
    except UnreadableError:  # larger than any page, which its analysis will say
        return [image]
    layouts = layouts_of(image, patches) if patches else []
    if not layouts or _is_texture(image, layouts[0].patches):
        return [image]
    if all(len(layout.patches) == 1 and not layout.is_slap for layout in layouts):
        return _cut_out(image, layouts[0])
    layout, sure = likeliest_layout(image, layouts)
    if not layout.names_fingers:
        return _cut_out(image, layout if sure else layouts[0].without_positions())
    if sure or len(layout.fingers) == 1:
        return _cut_out(image, layout)
    return _cut_out(with_way_up_unsure(image), layout.without_positions())


def _cut_out(image: Print, layout: Layout) -> list[Print]:
    alone = len(layout.patches) == 1
    if alone and not layout.is_slap and _fills_its_frame(image, layout.patches[0]):
        return [image]
    prints = []
    for finger in layout.fingers:
        box = layout.box(finger, image, LONE_MARGIN_MM if alone else MARGIN_MM)
        position = image.position if alone and not layout.is_slap else finger.position
        prints.append(replace(cut(image, replace(image.region, box=box)), position=position))
    if len(prints) > 1 and not layout.names_fingers and not layout.is_slap:
        return [with_own_scale(print_) for print_ in prints]
    return prints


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


def _fills_its_frame(image: Print, patch: Patch) -> bool:
    return patch.area_mm2 > MIN_FRAME_SHARE * image.pixels.size * image.mm_per_pixel**2


def _as_stored(image: Print, print_: Print, *, alone: bool) -> Print:
    """The print as its Type-9 record describes it. `alone`: no other lies on its stored area."""
    area = print_.stored_area
    fingers = {finger for finger, *_ in area.fingers} if area and alone else set()
    if print_.position in NO_POSITION and len(fingers) == 1 and fingers <= set(TEN_FINGERS):
        print_ = replace(print_, position=fingers.pop())
    if image.stored.tonal_reversal == "N":
        positive = cut(print_, Region(inverted=True))
        return replace(positive, region=replace(print_.region, inverted=True))
    return print_
