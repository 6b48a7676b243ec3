"""Which way up a slap or a card lies, from its layout, its file and the pose of its prints.

Each gives every layout a likelihood, and these are multiplied. Turns are in degrees anticlockwise.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.points import degrees_apart
from fingerclass_gui.domain.prints import Print, Region
from fingerclass_gui.engine.models.pose import TURNS
from fingerclass_gui.engine.pipeline import analyse
from fingerclass_gui.engine.splitting.cutting import cut
from fingerclass_gui.engine.splitting.layouts import MARGIN_MM, Layout
from fingerclass_gui.engine.splitting.slaps_and_cards import JOINT_STRAIGHTNESS, Fingertip

Chances = NDArray[np.float64]

SAME_WAY = 50.0  # degrees between two headings that put the fingers in the same order
UPRIGHT_ODDS = 10.0  # how much likelier an image is to be upright than to lie some other way
NAMED_ODDS = 20.0  # for a layout that has the fingers that the file or a card calls for
JOINT_ODDS = 0.3  # for each of its fingertips that has the straight ridges of a joint
STORED_ODDS = 4.0  # for the orientation in the file: far less than any clear print counts
LEAN = 20.0  # degrees: the spread of the prints' own turns about the image's
STRAY = 0.02  # the chance that a print's pose says nothing of the image's
SURE = 0.95
SETTLED = 0.9995  # no more prints are analysed
MIN_PRINTS, MAX_PRINTS = 2, 10  # that are analysed


def likeliest_layout(image: Print, layouts: list[Layout]) -> tuple[Layout, bool]:
    """The layout that is upright, and whether that is sure."""
    headings = np.array([layout.heading for layout in layouts])
    # The prints may point in a way that no layout has, and then none is sure.
    others = TURNS[degrees_apart(TURNS, headings[:, None]).min(axis=0) > SAME_WAY]
    headings = np.concatenate([headings, others])
    alike = degrees_apart(headings, headings[:, None]) < SAME_WAY
    chances = np.ones(len(headings))
    chances[: len(layouts)] = [_odds_before_prints(image, layout) for layout in layouts]
    # A way up is no likelier for having two layouts.
    for kind in (np.s_[: len(layouts)], np.s_[len(layouts) :]):
        chances[kind] /= alike[kind, kind].sum(axis=1)
    chances /= chances.sum()
    for count, evidence in enumerate(_poses(image, layouts), start=1):
        chances *= _likelihoods(evidence, headings)
        chances /= chances.sum()
        if count >= MAX_PRINTS or (count >= MIN_PRINTS and (alike @ chances).max() > SETTLED):
            break
    best = int(chances[: len(layouts)].argmax())
    return layouts[best], bool(alike[best] @ chances > SURE)


def _odds_before_prints(image: Print, layout: Layout) -> float:
    odds = UPRIGHT_ODDS if degrees_apart(layout.heading, 0) < SAME_WAY else 1.0
    if layout.names_fingers:
        odds *= NAMED_ODDS
    stored = (area.orientation for area in image.stored.areas if area.orientation is not None)
    if any(degrees_apart(layout.heading, -orientation) < SAME_WAY for orientation in stored):
        odds *= STORED_ODDS
    tips = [finger.tip.straightness for finger in layout.fingers]
    return odds * JOINT_ODDS ** sum(tip > JOINT_STRAIGHTNESS for tip in tips)


def _poses(image: Print, layouts: list[Layout]) -> Iterator[Chances]:
    """Each print's log-likelihoods of `TURNS`, the most curved first, analysed when asked for."""
    square = (layout for layout in layouts if layout.turn % 90 == 0)
    layout = max(square, key=lambda layout: len(layout.patches))
    for patch in sorted(layout.patches, key=lambda patch: patch.straightness):
        box = layout.box(Fingertip(patch), image, MARGIN_MM)
        if box.turn % 180:
            box = replace(box, width=box.height, height=box.width)
        if pose := analyse(cut(image, Region(box=replace(box, turn=0.0)))).pose:
            yield pose.evidence


def _likelihoods(evidence: Chances, headings: Chances) -> Chances:
    """How likely a print's pose is under each heading of the image. Telling nothing gives 1."""
    turns = np.exp(evidence - evidence.max())
    leans = np.exp(-0.5 * (degrees_apart(TURNS, headings[:, None]) / LEAN) ** 2)
    return np.asarray(STRAY + (1 - STRAY) * leans @ turns / leans.sum(axis=1) / turns.mean())
