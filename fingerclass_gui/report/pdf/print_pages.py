"""The pages of one print: first what it is and what was concluded, then how."""

from collections.abc import Sequence
from itertools import starmap

from fingerclass_gui.domain.labels import Role
from fingerclass_gui.domain.positions import PLAIN_THUMBS, impression_words, position_words
from fingerclass_gui.domain.verdict import Verdict
from fingerclass_gui.report.pdf import words
from fingerclass_gui.report.pdf.exhibit import Event, Exhibit
from fingerclass_gui.report.pdf.lettering import BODY, CAPTION, LARGE, SMALL, STRONG
from fingerclass_gui.report.pdf.plate import BAR_ROOM, Plate, legend
from fingerclass_gui.report.pdf.sheet import INSIDE, LEFT, PAD, Sheet
from fingerclass_gui.report.pdf.steps import processing, scale_words

SIDE, MAIN, PLATE_HEIGHT = 60.0, 108.0, 96.0  # mm: the plain print, and the marked one beside it
ABREAST = 3  # plates of labels’ marks in a row


def print_pages(sheet: Sheet, exhibit: Exhibit) -> None:
    _original(sheet, exhibit)
    _plates(sheet, exhibit)
    _conclusions(sheet, exhibit)
    steps = [(str(n), *step) for n, step in enumerate(processing(exhibit), 1)]
    sheet.heading("Processing", (len(steps) + 2) * (SMALL.leading + 2 * PAD))
    sheet.table(("No.", "Step", "Settings and result"), steps, (9, 26))
    if exhibit.corrected:
        sheet.heading("Trace of verdict A, the machine’s own", SIDE + BAR_ROOM + 4)
        _untouched_plate(sheet, exhibit)
    else:
        sheet.heading("Trace of the machine’s verdict", 30)
    _trace(sheet, exhibit.machine)
    if exhibit.corrected:
        sheet.heading("Trace of verdict B, on the corrections", 30)
        _trace(sheet, exhibit.corrected)
    history(sheet, "History of this print", exhibit.people.history)


def history(sheet: Sheet, title: str, events: Sequence[Event]) -> None:
    if events:
        sheet.heading(title)
        rows = [(str(one.seq), words.moment(one.at), one.who, one.words) for one in events]
        sheet.table(("Entry", "When (UTC)", "Who", "What"), rows, (13, 30, 32))


def _original(sheet: Sheet, exhibit: Exhibit) -> None:
    entry, print_, original = exhibit.entry, exhibit.filed, exhibit.original
    across, down = (side * print_.mm_per_pixel for side in (print_.width, print_.height))
    size = f"{print_.width} × {print_.height} px, {across:.1f} × {down:.1f} mm"
    sheet.heading("Original")
    sheet.facts(
        [
            ("File", "\n".join(entry.files)),
            ("Format", f"{original.format}, {original.bytes:,} bytes"),
            ("SHA-256", f"{entry.sha256}, rechecked"),
            ("Finger", _finger(exhibit)),
            ("Scale", f"{scale_words(print_)}; {size}"),
        ]
    )


def _finger(exhibit: Exhibit) -> str:
    print_, plain = exhibit.filed, exhibit.entry.filing.plain
    finger = position_words(print_.position).removesuffix(", plain") or "Not known"
    taken = impression_words(print_.impression)
    if plain is None:
        how = "plain" * (print_.position in PLAIN_THUMBS)
    else:
        how = f"{'plain' if plain else 'rolled'} as set by a person"
    return ", ".join(filter(None, (finger, taken * (not how.startswith(taken)), how)))


def _plates(sheet: Sheet, exhibit: Exhibit) -> None:
    sheet.y += 3
    sheet.need(PLATE_HEIGHT + BAR_ROOM + 5)
    pdf, print_, turn = sheet.pdf, exhibit.analysis.print, exhibit.people.edit.turn
    top, region = sheet.y + 4.6, print_.region
    marked = Plate(print_, turn, complex(LEFT + INSIDE - MAIN / 2, top), MAIN, PLATE_HEIGHT)
    plain = Plate(print_, turn, complex(LEFT + SIDE / 2, top), SIDE, SIDE)
    changes = (
        ["MIRRORED"] * region.mirrored + ["inverted"] * region.inverted + ["turned"] * bool(turn)
    )
    whose = "the corrections (verdict B)" if exhibit.corrected else "the machine’s findings"
    pdf.put(", ".join(["The print", *changes]), LEFT + SIDE / 2, sheet.y, STRONG, align=0.5)
    pdf.put(f"Faded, with {whose}", LEFT + INSIDE - MAIN / 2, sheet.y, STRONG, align=0.5)
    plain.draw(pdf)
    plain.scale_bar(pdf, brief=True)
    marked.draw(pdf, faded=True)
    marked.mark(pdf, exhibit.analysis, exhibit.verdict)
    marked.scale_bar(pdf)
    below = top + plain.height + BAR_ROOM
    below += legend(pdf, exhibit.verdict, complex(LEFT, below))
    sheet.y = max(below, top + marked.height + BAR_ROOM) - 2


def _untouched_plate(sheet: Sheet, exhibit: Exhibit) -> None:
    pdf, top = sheet.pdf, sheet.y + 2
    plate = Plate(exhibit.analysis.print, 0, complex(LEFT + SIDE / 2, top), SIDE, SIDE)
    plate.draw(pdf, faded=True)
    plate.mark(pdf, exhibit.analysis, exhibit.machine)
    plate.scale_bar(pdf)
    pdf.put("The machine’s findings before any correction", LEFT + SIDE + 8, top, STRONG)
    height = legend(pdf, exhibit.machine, complex(LEFT + SIDE + 8, top + 7))
    sheet.y = top + max(plate.height + BAR_ROOM, height + 7)


def _conclusions(sheet: Sheet, exhibit: Exhibit) -> None:
    people, source = exhibit.people, exhibit.analysis.print.source
    verdicts = (
        ("Machine’s verdict" + " A, untouched" * bool(exhibit.corrected), exhibit.machine),
        ("Machine’s verdict B, on a person’s corrections", exhibit.corrected),
    )
    for title, verdict in verdicts:
        if verdict:
            sheet.heading(title, 20)
            sheet.write(verdict.words, LARGE, 0.4)
            sheet.facts(words.verdict_facts(verdict, source))
    rows = [*map(words.label_row, people.labels), *starmap(words.label_row, people.set_aside)]
    sheet.heading("Examiners’ conclusion", 24 if rows else 6)
    if people.concluded:
        sheet.write(people.concluded[0], LARGE, 0.4)
        sheet.write(people.concluded[1])
    else:
        sheet.write(
            "None. " + ("No label stands as one." if rows else "Nobody has labelled this print."),
            BODY,
        )
    if rows:
        sheet.table(("Who", "How", "When (UTC)", "Label"), rows, (40, 34, 30))
    _label_plates(sheet, exhibit)


def _label_plates(sheet: Sheet, exhibit: Exhibit) -> None:
    """The points that each person marked with a label, apart from the machine's."""
    pdf, room = sheet.pdf, INSIDE / ABREAST
    labels = (one for one in exhibit.people.labels if one.rater.role is not Role.IMPORT)
    marked = list(dict.fromkeys((one.rater.name, one.marks) for one in labels if one.marks))
    for first in range(0, len(marked), ABREAST):
        sheet.y += 2
        sheet.need(room + BAR_ROOM + 5)
        for column, (name, marks) in enumerate(marked[first : first + ABREAST]):
            top = complex(LEFT + (column + 0.5) * room, sheet.y + 4.6)
            title = sheet.clipped(f"Marked by {name}", room - 4, STRONG)
            pdf.put(title, top.real, sheet.y, STRONG, align=0.5)
            plate = Plate(exhibit.analysis.print, 0, top, room - 4, room - 4)
            plate.draw(pdf, faded=True)
            plate.points(pdf, marks)
            plate.scale_bar(pdf, brief=True)
        sheet.y += plate.height + BAR_ROOM + 3
    if marked:
        sheet.write("A ring is a core, and a triangle a delta.", CAPTION, 0)


def _trace(sheet: Sheet, verdict: Verdict) -> None:
    steps = (*verdict.trace, *verdict.details.trace)
    rows = [words.trace_row(number, step) for number, step in enumerate(steps, 1)]
    sheet.table(("No.", "Question", "Measured", "Outcome", "Margin"), rows, (9, 68, 21, 58))
    places = [
        f"{mark.kind} ({mark.x:.1f}, {mark.y:.1f})" + " by hand" * (mark.strength is None)
        for mark in (*verdict.cores, *verdict.deltas)
    ]
    places += [
        f"{name} ({at.x:.1f}, {at.y:.1f})"
        for name, at in (("TFCP", verdict.tfcp), ("pedestrian point", verdict.pedestrian))
        if at
    ]
    sheet.y += 1.2
    if places:
        sheet.write(f"Points, in pixels from the top left as shown: {'; '.join(places)}.", SMALL, 0)
    if verdict.model_sha256:
        sheet.write(f"Model’s SHA-256: {verdict.model_sha256}", CAPTION, 0)
