"""Recognising the header of a table of labels."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.labels import CLASS_LEVELS, DETAILS, Level
from fingerclass_gui.formats.labels.names import key, keys

# The headings of each column. A later group is used only where no earlier one is there.
_HEADINGS = {
    "file": (
        "file",
        "path, file path, image path",
        "file name, image file, image file name",
        "image, image name, img",
        "print, fingerprint, image id, print id",
        "name, id",
    ),
    "secondary": ("secondary, secondary class, secondary classification",),
    "pattern": ("pattern", "pattern class, pattern type"),
    "primary": ("primary, primary class, primary classification",),
    "basic": ("basic, basic class",),
    "class": (
        "class, label, classification, class name, class label, true class, true label, truth, "
        "ground truth",
        "type, category, fingerprint type, fingerprint class, fingerprint pattern",
        "NCIC, NCIC code, FPC, code",
    ),
    "subclass": ("subclass, fbi subclass", "whorl type, whorl subclass, subtype"),
    "ridge_count": ("ridge count, ridge counts", "loop ridge count, core delta count, rc"),
    "tracing": ("tracing, whorl tracing, ridge tracing",),
    "reference": ("reference", "reference class, second class", "ref"),
    "reference_level": ("reference level",),
    "index": ("index",),
    "finger": ("finger", "finger id"),
    "hand": ("hand", "hand side, which hand"),
    "side": ("side",),
    "position": ("position, finger position, FGP",),
    "impression": ("impression",),
    "mirrored": ("mirrored",),
    "sha256": ("sha256",),
    "status": ("status",),
    "assisted": ("assisted",),
    "rater": ("rater",),
    "made_by": ("made by",),
    "recut": ("recut",),
    "set_aside": ("set aside",),
}
COLUMN_NAMES = {column: [keys(group) for group in groups] for column, groups in _HEADINGS.items()}

CLASS_COLUMNS: dict[str, Level | None] = {
    **{str(level): level for level in CLASS_LEVELS},
    "class": None,
}


class Layout(NamedTuple):
    """A kind of table. Its header names a file column and one of `needs`, or `advice` is given."""

    names: Mapping[str, Sequence[tuple[str, ...]]]
    needs: tuple[str, ...]
    advice: str


LABELS = Layout(
    COLUMN_NAMES,
    (*CLASS_COLUMNS, *DETAILS),
    'No header was found. One row must name a "file" column, and a "pattern", "primary" or '
    '"secondary" column, or one for the "subclass", "ridge_count" or "tracing".',
)


def find_columns(cells: Sequence[str], layout: Layout = LABELS) -> dict[str, int] | None:
    """The place of each known column, or None if the row is not a header."""
    headings = [key(cell) for cell in cells]
    places: dict[str, list[int]] = {}
    for column, groups in layout.names.items():
        for group in groups:
            if found := [place for place, heading in enumerate(headings) if heading in group]:
                places.setdefault(column, found)
    if "file" not in places or places.keys().isdisjoint(layout.needs):
        return None
    for column, (first, *others) in places.items():
        if others:
            raise UnreadableError(
                f'Both "{cells[first].strip()}" and "{cells[others[0]].strip()}" could be the '
                f"{column} column. Rename or remove one of them."
            )
    return {column: found[0] for column, found in places.items()}
