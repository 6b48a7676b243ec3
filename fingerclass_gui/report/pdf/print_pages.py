"""REWRITE THIS DOCSTRING.

The pages of one print: first what it is and what was concluded, then how.

Verdicts, labels and traces in the words of a report.

What was done to a print, from its file to its verdict, in order and with the settings.
"""

from collections.abc import Iterator, Sequence
from itertools import starmap

from fingerclass_gui.domain.fbi import side_of_print
from fingerclass_gui.domain.labels import Label, Role
from fingerclass_gui.domain.positions import PLAIN_THUMBS, impression_words, position_words
from fingerclass_gui.domain.prints import Print, PrintMetadata
from fingerclass_gui.domain.rules import DECISION_STEP, MODEL_STEP, Step, with_unit
from fingerclass_gui.domain.scale import STANDARD_PPI, PpiSource
from fingerclass_gui.domain.verdict import Verdict, confidence_words, sufficiency_words
from fingerclass_gui.engine.ridges import enhancement, orientation, segmentation
from fingerclass_gui.engine.ridges.grid import CELL
from fingerclass_gui.engine.scale import ADULT_PERIOD_MM
from fingerclass_gui.report.casework import HistoryEvent, ReportedPrint, answer_words, mark_words
from fingerclass_gui.report.pdf.figure import BAR_ROOM, PrintFigure, legend
from fingerclass_gui.report.pdf.layout import (
    BODY,
    CAPTION,
    INSIDE,
    LARGE,
    LEFT,
    PAD,
    SMALL,
    STRONG,
    PageLayout,
)

SIDE, MAIN, PLATE_HEIGHT = 60.0, 108.0, 96.0  # mm: the plain print, and the marked one beside it
ABREAST = 3  # plates of labels’ marks in a row

_ROLES = {Role.EXAMINER: "examiner", Role.ADJUDICATOR: "adjudicator", Role.IMPORT: "imported"}

_Steps = Iterator[tuple[str, str]]
_SOURCES = {
    PpiSource.FILE: "as the file states",
    PpiSource.USER: "set by a person",
    PpiSource.ESTIMATED: f"estimated from the ridge spacing, taken as {ADULT_PERIOD_MM} mm",
    PpiSource.ASSUMED: "assumed, as the file gives no credible resolution",
}


def print_pages(sheet: PageLayout, exhibit: ReportedPrint) -> None:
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


def history(sheet: PageLayout, title: str, events: Sequence[HistoryEvent]) -> None:
    if events:
        sheet.heading(title)
        rows = [(str(one.seq), moment(one.at), one.who, one.words) for one in events]
        sheet.table(("Entry", "When (UTC)", "Who", "What"), rows, (13, 30, 32))


def _original(sheet: PageLayout, exhibit: ReportedPrint) -> None:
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


def _finger(exhibit: ReportedPrint) -> str:
    print_, plain = exhibit.filed, exhibit.entry.filing.plain
    finger = position_words(print_.position).removesuffix(", plain") or "Not known"
    taken = impression_words(print_.impression)
    if plain is None:
        how = "plain" * (print_.position in PLAIN_THUMBS)
    else:
        how = f"{'plain' if plain else 'rolled'} as set by a person"
    return ", ".join(filter(None, (finger, taken * (not how.startswith(taken)), how)))


def _plates(sheet: PageLayout, exhibit: ReportedPrint) -> None:
    sheet.y += 3
    sheet.need(PLATE_HEIGHT + BAR_ROOM + 5)
    pdf, print_, turn = sheet.pdf, exhibit.analysis.print, exhibit.people.edit.turn
    top, region = sheet.y + 4.6, print_.region
    marked = PrintFigure(print_, turn, complex(LEFT + INSIDE - MAIN / 2, top), MAIN, PLATE_HEIGHT)
    plain = PrintFigure(print_, turn, complex(LEFT + SIDE / 2, top), SIDE, SIDE)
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


def _untouched_plate(sheet: PageLayout, exhibit: ReportedPrint) -> None:
    pdf, top = sheet.pdf, sheet.y + 2
    plate = PrintFigure(exhibit.analysis.print, 0, complex(LEFT + SIDE / 2, top), SIDE, SIDE)
    plate.draw(pdf, faded=True)
    plate.mark(pdf, exhibit.analysis, exhibit.machine)
    plate.scale_bar(pdf)
    pdf.put("The machine’s findings before any correction", LEFT + SIDE + 8, top, STRONG)
    height = legend(pdf, exhibit.machine, complex(LEFT + SIDE + 8, top + 7))
    sheet.y = top + max(plate.height + BAR_ROOM, height + 7)


def _conclusions(sheet: PageLayout, exhibit: ReportedPrint) -> None:
    people, source = exhibit.people, exhibit.analysis.print.source
    verdicts = (
        ("Machine’s verdict" + " A, untouched" * bool(exhibit.corrected), exhibit.machine),
        ("Machine’s verdict B, on a person’s corrections", exhibit.corrected),
    )
    for title, verdict in verdicts:
        if verdict:
            sheet.heading(title, 20)
            sheet.write(verdict.words, LARGE, 0.4)
            sheet.facts(verdict_facts(verdict, source))
    rows = [*map(label_row, people.labels), *starmap(label_row, people.set_aside)]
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


def _label_plates(sheet: PageLayout, exhibit: ReportedPrint) -> None:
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
            plate = PrintFigure(exhibit.analysis.print, 0, top, room - 4, room - 4)
            plate.draw(pdf, faded=True)
            plate.points(pdf, marks)
            plate.scale_bar(pdf, brief=True)
        sheet.y += plate.height + BAR_ROOM + 3
    if marked:
        sheet.write("A ring is a core, and a triangle a delta.", CAPTION, 0)


def _trace(sheet: PageLayout, verdict: Verdict) -> None:
    steps = (*verdict.trace, *verdict.details.trace)
    rows = [trace_row(number, step) for number, step in enumerate(steps, 1)]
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


def moment(at: str) -> str:
    """An ISO 8601 time, to the second."""
    return at[:19].replace("T", " ")


def verdict_facts(verdict: Verdict, source: PrintMetadata) -> list[tuple[str, str]]:
    details, side = verdict.details, side_of_print(verdict.pattern, source)
    terms = [
        side and f"{side.capitalize()} loop",
        details.subclass and f"{details.subclass.words} ({details.subclass})",
        details.tracing and details.tracing.words,
        details.count and f"Ridge count {details.ridge_count}",
    ]
    doubts = [
        verdict.reason,
        *verdict.doubts,
        *details.doubts,
        details.count and details.count.doubt,
    ]
    review = "needs review" if verdict.needs_review else "not flagged for review"
    sure = "Not estimated" if verdict.confidence is None else confidence_words(verdict.confidence)
    return [
        ("FBI terms", " ".join([*(f"{term}." for term in terms if term), *details.untold])),
        ("Reference class", verdict.reference.words if verdict.reference else ""),
        ("Confidence", f"{sure}; {review}"),
        ("Doubts", " ".join(dict.fromkeys(doubt for doubt in doubts if doubt))),
    ]


def label_row(label: Label, set_aside: str = "") -> list[str]:
    role = label.rater.role
    if role is Role.IMPORT:
        how = ""
    elif role is Role.ADJUDICATOR:
        how = ", saw the opinions and the verdict" if label.assisted else ", saw the opinions"
    else:
        how = ", assisted" if label.assisted else ", blind"
    how += ", saw beyond the ridge area" * label.uncovered
    answer = answer_words(label) + f"\nNote: {label.note}" * bool(label.note)
    if set_aside:
        answer += f"\nSet aside: {set_aside}."
    elif label.marks:
        answer += f"\nMarked on the unturned print: {mark_words(label.marks)}"
    return [label.rater.name, _ROLES[role].capitalize() + how, moment(label.at), answer]


def trace_row(number: int, step: Step) -> list[str]:
    """The question, the value measured, the outcome and the margin."""
    question = step.question + f" (Algorithm {step.algorithm})" * bool(step.algorithm)
    if step.rule == DECISION_STEP:
        return [str(number), question, "", step.outcome, ""]
    if step.rule == MODEL_STEP:
        shares = (
            f"{p.words.lower()} {confidence_words(s)}"
            for p, s in (step.probabilities or {}).items()
        )
        outcome = f"{step.outcome}, {sufficiency_words(step)} ({', '.join(shares)})"
        return [str(number), question, confidence_words(step.value), outcome, ""]
    value, margin = (
        "" if n is None else with_unit(round(n, 3), step.unit, ".4g")
        for n in (step.value, step.margin)
    )
    return [str(number), question, value, step.outcome, margin]


def scale_words(print_: Print) -> str:
    return f"{round(print_.ppi, 1):g} ppi, {_SOURCES[print_.ppi_source]}"


def processing(exhibit: ReportedPrint) -> list[tuple[str, str]]:
    """Each step's name and what it did. A step that this print did not need is not listed."""
    return [*_preparation(exhibit), *_analysis(exhibit), *_decision(exhibit)]


def _preparation(exhibit: ReportedPrint) -> _Steps:
    print_, original = exhibit.analysis.print, exhibit.original
    region, (width, height) = print_.region, original.image_size
    read = f"Image {region.record + 1} of the {original.format} file, as 8-bit grey,"
    done = "; ".join(print_.stored.conversions)
    notes = [f"It was {done}."] * bool(done) + list(print_.stored.notes)
    yield "Decoding", " ".join([read, f"{width} × {height} px.", *notes])
    yield "Scale", f"{scale_words(print_)}."
    if box := region.box:
        words = f"{box.width} × {box.height} px about x {box.x:.1f}, y {box.y:.1f}"
        words += f", turned {box.turn:.4g}° anticlockwise" * bool(box.turn)
        words += ", with bicubic resampling." if box.turn % 90 else ", without resampling."
        found = not exhibit.entry.drawn and box == exhibit.entry.first.region.box
        yield (
            "Cropping" if exhibit.cropped else "Rotation",
            f"{words} The box was {'found by the machine' if found else 'set by hand'}.",
        )
    if region.mirrored:
        yield "Mirroring", "Left and right were exchanged, which exchanges left and right loops."
    if region.inverted:
        yield "Inversion", "Black and white were exchanged."


def _analysis(exhibit: ReportedPrint) -> _Steps:
    analysis = exhibit.analysis
    print_, (height, width) = analysis.print, analysis.enhanced.shape
    if (width, height) != (print_.width, print_.height):
        sizes = f"from {print_.width} × {print_.height} to {width} × {height} px"
        yield "Rescaling", f"A working copy, {sizes}: {STANDARD_PPI:g} ppi, in whole cells."
    yield (
        "Enhancement",
        (
            f"Band-pass between σ {enhancement.GRAIN_SIGMA} and {enhancement.SHADING_SIGMA} px,"
            f" divided by its local amplitude (σ {enhancement.CONTRAST_SIGMA} cells of"
            f" {CELL} × {CELL} px)."
        ),
    )
    yield (
        "Orientation",
        (
            f"Squared gradients over σ {orientation.LOCAL_SIGMA} cells, smoothed at σ"
            f" {orientation.FINE_SIGMA} where they are coherent and"
            f" {orientation.COARSE_SIGMA:g} where not."
        ),
    )
    yield (
        "Segmentation",
        (
            f"Cells with coherence from {segmentation.MIN_COHERENCE} and contrast from"
            f" {segmentation.MIN_CONTRAST} grey levels. The ridge area is"
            f" {(analysis.foreground.mask > 0).mean():.0%} of the print."
        ),
    )
    machine = exhibit.machine
    yield (
        "Singular points",
        (
            "Poincaré index on each square of four cells, less false pairs. Cores found:"
            f" {len(machine.cores)}. Deltas found: {len(machine.deltas)}."
        ),
    )


def _decision(exhibit: ReportedPrint) -> _Steps:
    machine, edit = exhibit.machine, exhibit.people.edit
    looks = sum(step.rule == MODEL_STEP for step in machine.trace)
    model = f" Stages of the model that were asked: {looks}." * bool(looks)
    yield "Classification", f"Method “{machine.method}”, as traced below.{model}"
    if machine.details.trace:
        yield "FBI details", "From the points and the enhanced ridges, as traced below."
    if edit.turn:
        yield "Turning", f"By a person: {edit.turn:.4g}° anticlockwise."
    if edit.marks is not None:
        placed = sum(mark.strength is None for mark in edit.marks)
        kept = len(edit.marks) - placed
        yield (
            "Points",
            (
                f"By a person: {placed} placed or moved, and {kept} of the machine’s"
                f" {len(exhibit.analysis.marks)} kept."
            ),
        )
    if edit.crossings is not None:
        yield "Crossings", f"By a person: {len(edit.crossings)} ticked for the ridge count."
    if exhibit.corrected:
        yield "Classification", "The same method again, on these corrections."
