"""A print of a case, made again from its stored cut. All of this is safe on any thread."""

from dataclasses import replace
from weakref import WeakKeyDictionary

from fingerclass_gui.batch.job import decode_image
from fingerclass_gui.domain.cases import CasePrint
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.engine.cutting import Size, cut
from fingerclass_gui.store.case import Case

# The prints of a card follow each other, so each case keeps the image that it decoded last.
_latest: WeakKeyDictionary[Case, tuple[object, Print]] = WeakKeyDictionary()


def load_print(case: Case, print_: CasePrint, ppi: float | None = None) -> Print:
    """A print from the case's own copy of its original. `ppi` is the case's override."""
    image = load_image(case, print_, ppi)
    return replace(
        cut(image, print_.cut.region),
        index=print_.index,
        position=print_.cut.position,
        impression=print_.impression,
    )


def load_image(case: Case, print_: CasePrint, ppi: float | None = None) -> Print:
    """The whole image that a print is cut from, at that print's scale."""
    scaled = print_.cut.under(ppi)
    key, latest = (print_.sha256, scaled.region.record, scaled.ppi), _latest.get(case)
    if latest and latest[0] == key:
        image = latest[1]
    else:
        data = case.blob(print_.sha256)
        image = decode_image(data, print_.files[0], scaled.region.record, scaled.ppi)
        _latest[case] = key, image
    return replace(
        image,
        ppi_source=scaled.ppi_source if scaled.ppi else image.ppi_source,
        stored=replace(image.stored, amputated=print_.amputated),
    )


def image_size(case: Case, print_: CasePrint) -> Size:
    """The width and height of the image that a print is cut from."""
    image = load_image(case, print_, case.state.settings.ppi)
    return image.width, image.height
