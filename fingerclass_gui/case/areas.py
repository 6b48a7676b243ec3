"""The ridge area that an examiner draws on a print of a case, or takes from its file."""

from dataclasses import replace

from fingerclass_gui.domain.area import DrawnArea
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.engine.splitting.cutting import to_print
from fingerclass_gui.store.case import Case


def set_ridge_area(case: Case, print_id: int, area: DrawnArea | None) -> None:
    """Keep a print's drawn area among its corrections. None goes back to the machine's."""
    if case.package:
        raise CaseError("The prints of a blind package cannot be changed.")
    if print_id not in case.prints:
        raise CaseError(f"The case has no print {print_id}.")
    if (edit := case.prints.edit(print_id)).area != area:
        case.prints.set_edit(print_id, replace(edit, area=area, made_on=None), "set ridge area")


def stored_ridge_area(print_: Print) -> DrawnArea | None:
    """The polygon of the region of interest that the print's file gives it, if there is one."""
    if not (stored := print_.stored_area) or not stored.outline:
        return None
    size = print_.width, print_.height  # that of its image, unless it has a box
    return DrawnArea().adding(to_print(at, size, print_.region) for at in stored.outline)
