"""What a click near a count's line does."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF

from fingerclass_gui.session.inspection import Inspection
from fingerclass_gui.session.ticking import along, length
from fingerclass_gui.ui.canvas.glyphs import Overlay
from fingerclass_gui.ui.canvas.picture import Picture

ASIDE = 12  # screen pixels from the line
ON_TICK = 3  # screen pixels along it: ridges are 9 apart at 100%, so one can be added between two


class Tick(NamedTuple):
    words: str
    make: Callable[[], None]


def tick_at(canvas: Picture, at: QPointF) -> Tick | None:
    """Removing the crossing at a place on the screen, or adding one. None away from the line."""
    inspection, point, zoom = canvas.marking, canvas.image_point(at), canvas.zoom
    if not isinstance(inspection, Inspection) or Overlay.RIDGES not in canvas.overlays:
        return None
    if not (count := inspection.verdict.details.count):
        return None
    far, aside = along(count, point)
    if aside * zoom > ASIDE or not 0 < far < length(count):
        return None
    gaps = [abs(along(count, crossing)[0] - far) * zoom for crossing in count.crossings]
    if gaps and min(gaps) <= ON_TICK:
        remove = partial(inspection.remove_crossing, gaps.index(min(gaps)))
        return Tick("Remove this crossing", remove)
    return Tick("Add a crossing here", partial(inspection.add_crossing, point))
