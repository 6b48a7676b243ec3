"""A verdict's FBI details in words, for the print that it is about."""

from fingerclass_gui.domain.classes import Basic
from fingerclass_gui.domain.fbi import side_of, side_of_print
from fingerclass_gui.domain.fbi_words import detail_words
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.verdict import Verdict


def details_line(verdict: Verdict, print_: Print) -> str:
    """Such as "Ulnar · 12 ridges"."""
    details, side = verdict.details, side_of_print(verdict.pattern, print_.source)
    parts = detail_words(details.subclass, side, details.ridge_count, details.tracing)
    return " · ".join(part.removesuffix(" whorl") for part in parts).capitalize()


def untold_of(verdict: Verdict, print_: Print) -> list[str]:
    """What applies but can't be told, and what a mirror means for a loop's side."""
    found = list(verdict.details.untold)
    if verdict.basic is not Basic.LOOP:
        return found
    if not side_of(verdict.pattern, print_.position):
        found.append("Ulnar or radial can’t be told until the finger is set.")
    elif not side_of_print(verdict.pattern, print_.source):
        found.append("Ulnar or radial can’t be told: the print may be a mirror image.")
    elif print_.region.mirrored:
        found.append("Ulnar or radial is read from the mirrored view, taken as the true one.")
    return found
