"""A subject's ten fingers, laid out as on a card, with the codes that they give."""

from collections.abc import Callable

from fingerclass_gui.domain.fingers import Finger
from fingerclass_gui.domain.positions import finger_words
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.tenprint import Tenprint, basis_words, class_words
from fingerclass_gui.report.pdf.lettering import CAPTION, HEAD, LABEL, LARGE, MUTED, STRONG
from fingerclass_gui.report.pdf.plate import Plate
from fingerclass_gui.report.pdf.sheet import INSIDE, LEFT, Sheet

CELL, PICTURE, LINE = INSIDE / 5, 33.0, 5.0  # mm: a finger's width, and the heights within it
HEIGHT = PICTURE + 2 * LINE + 5
PIXELS = 420  # along a side of a finger’s picture, which gives over 300 to the inch
Loader = Callable[[int], tuple[Print, float] | None]  # a print and its turn, if it can be read


def card_page(sheet: Sheet, card: Tenprint, load: Loader) -> None:
    sheet.heading("Codes")
    sheet.y += 0.6
    for name, code in (
        ("NCIC classification", " ".join(card.codes)),
        ("Henry primary", card.henry),
    ):
        sheet.pdf.put(name, LEFT, sheet.y + 1.2, LABEL)
        sheet.pdf.put(code, LEFT + 32, sheet.y, LARGE)
        sheet.y += LARGE.leading + 0.5
    sheet.facts(
        [
            ("As one string", card.ncic),
            ("NCIC references", "\n".join(f"{code}, {why}" for code, why in card.ncic_references)),
            ("Henry references", ", ".join(card.henry_references)),
            ("Can’t be told (?)", "\n".join(remark.text for remark in card.untold)),
            ("Unsure", "\n".join(remark.text for remark in card.unsure)),
            ("Warnings", "\n".join(remark.text for remark in card.warnings) or "None."),
        ]
    )
    sheet.y += 3
    for hand in (card.fingers[:5], card.fingers[5:]):
        sheet.need(HEIGHT)
        for column, finger in enumerate(hand):
            _cell(sheet, finger, card.codes[finger.number - 1], LEFT + column * CELL, load)
        sheet.y += HEIGHT
    sheet.heading("Each finger", 30)
    head = "No.", "Finger", "Code", "Class used", "Rests on", "Prints"
    sheet.table(head, [_row(card, finger) for finger in card.fingers], (8, 21, 10, 49, 34))
    sheet.y += 1.2
    sheet.write(
        "The codes follow the examiners’ conclusion where there is one, and otherwise the machine."
        " Each print’s own pages keep the two apart.",
        CAPTION,
    )


def _cell(sheet: Sheet, finger: Finger, code: str, left: float, load: Loader) -> None:
    pdf, top = sheet.pdf, sheet.y
    pdf.set_draw_color(MUTED)
    pdf.set_line_width(0.2)
    pdf.rect(left, top, CELL, HEIGHT)
    pdf.put(
        f"{finger.number}  {finger_words(finger.number).capitalize()}", left + 1.5, top + 0.8, HEAD
    )
    pdf.put(code, left + CELL - 1.5, top + 0.5, STRONG, align=1)
    shown = finger.used or next(iter(finger.impressions), None)
    if shown and (loaded := load(shown.print_id)):
        plate = Plate(*loaded, complex(left + CELL / 2, top + LINE), CELL - 3, PICTURE)
        plate.draw(pdf, most=PIXELS)
        plate.scale_bar(pdf, brief=True)
        words = f"Print {shown.print_id}, {'plain' if shown.plain else 'rolled'}"
        words += ", mirrored" * shown.mirrored
        pdf.put(sheet.clipped(words, CELL - 2, CAPTION), left + 1.5, top + HEIGHT - 4.4, CAPTION)
    else:
        words = "Unreadable" if shown else class_words(finger)
        pdf.put(words, left + CELL / 2, top + HEIGHT / 2 - 2, CAPTION, align=0.5)


def _row(card: Tenprint, finger: Finger) -> list[str]:
    prints = (
        f"{one.print_id}, {'plain' if one.plain else 'rolled'}: "
        + (one.pattern.words.lower() if one.pattern else "no class")
        for one in finger.impressions
    )
    name, basis = finger_words(finger.number).capitalize(), basis_words(finger)
    return [
        *(str(finger.number), name, card.codes[finger.number - 1], class_words(finger)),
        *(basis[:1].upper() + basis[1:], "; ".join(prints)),
    ]
