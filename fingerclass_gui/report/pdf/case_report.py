"""The PDF on a print, a tenprint or a case: its front, its cards, then each print's pages.

It is black on white, for paper and for the record.
"""

import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import compress
from pathlib import Path

from fingerclass_gui import saving
from fingerclass_gui.domain.points import turn_words
from fingerclass_gui.domain.positions import finger_words
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.domain.tenprint import (
    Tenprint,
    TenprintFinger,
    basis_words,
    finger_class_words,
)
from fingerclass_gui.domain.verdict import Verdict
from fingerclass_gui.formats.exports import is_protected
from fingerclass_gui.provenance import verdict_digest
from fingerclass_gui.report.casework import HistoryEvent, ReportedPrint, UnexaminedPrint
from fingerclass_gui.report.pdf.figure import PrintFigure
from fingerclass_gui.report.pdf.fonts import font_advice
from fingerclass_gui.report.pdf.layout import (
    CAPTION,
    HEAD,
    INSIDE,
    LABEL,
    LARGE,
    LEFT,
    MUTED,
    STRONG,
    TITLE,
    PageLayout,
)
from fingerclass_gui.report.pdf.merge import PdfPart, merge_parts
from fingerclass_gui.report.pdf.print_pages import history_table, print_pages
from fingerclass_gui.report.wording import SOFTWARE

CELL_WIDTH, PICTURE, LINE = INSIDE / 5, 33.0, 5.0  # mm; the last two are heights in a cell
CELL_HEIGHT = PICTURE + 2 * LINE + 5
CELL_PIXELS = 420  # along a side of a finger’s picture, which gives over 300 to the inch
PrintLoader = Callable[[int], Print | None]  # a print, if it can be read

# By heading, the width in mm. The name takes what is left.
CARD_COLUMNS = {"Subject": 0, "NCIC": 48, "Henry": 18, "Warnings": 20}
PRINT_COLUMNS = {
    "No.": 11,
    "Name": 0,
    "Machine, untouched": 44,
    "Machine, on corrections": 38,
    "Examiners": 30,
}
PAGE_COLUMN = 10

CAUTION = "A pattern class alone can never identify a person."
LIMITS = (
    "This report gives pattern classes. Many people share each class, so a class alone can never"
    " identify a person. A machine’s verdict is not an examiner’s conclusion, and its confidence is"
    " an estimate from the prints that it was developed on. Scale bars stay true on paper of any"
    " size."
)
_ContentsRow = tuple[tuple[str, ...], int]  # its cells, and its page from the end of the front


@dataclass(frozen=True)
class CaseReport:
    """What a report holds besides its prints.

    `kind` is "Print", "Tenprint" or "Case". `facts` say whose it is, and what is left out.
    """

    kind: str
    name: str
    facts: Sequence[tuple[str, str]]
    settings: Settings
    cards: Sequence[Tenprint]
    history: Sequence[HistoryEvent]
    chain: str  # the case's last entry and its hash


def write_pdf(
    path: Path,
    report: CaseReport,
    prints: Iterable[ReportedPrint | UnexaminedPrint],
    load: PrintLoader,
    on_step: Callable[[], object],
) -> list[str]:
    """Write a report whole or not at all, and return any advice on fonts. Raises OSError.

    `on_step` is called after each card and print, and before the file is named. It may raise.
    """
    if is_protected(path):
        raise PermissionError(0, "it is a case or an image")
    with saving.writing(path) as file, saving.scratch_folder() as scratch, ExitStack() as stack:
        writer = _Writer(report, scratch, load, stack)
        for card in report.cards:
            writer.add_card(card)
            on_step()
        for reported in prints:
            writer.add_print(reported)
            on_step()
        with writer.finish().open("rb") as whole:
            shutil.copyfileobj(whole, file)
        on_step()
    return [advice] if (advice := font_advice(writer.missing_letters)) else []


class _Writer:
    """Sets the cards and prints as they come, and then the front, which lists them."""

    def __init__(
        self, report: CaseReport, folder: Path, load: PrintLoader, stack: ExitStack
    ) -> None:
        self._load, self._stack = load, stack
        self.missing_letters: set[str] = set()
        self._report, self._folder, self._made = report, folder, datetime.now(UTC)
        self._title = f"{report.kind} report: {report.name}"
        self._body = self._part("body")
        self._cards: list[_ContentsRow] = []
        self._prints: list[_ContentsRow] = []
        self._counts: Counter[str] = Counter()
        self._models: dict[str, None] = {}

    def add_card(self, card: Tenprint) -> None:
        if self._report.kind == "Tenprint":
            return  # it goes on the first page
        cells = card.subject, card.ncic, card.henry, str(len(card.warnings))
        self._cards.append((cells, self._body.pages))
        _card_page(self._section(f"Tenprint: {card.subject}"), card, self._load)

    def add_print(self, reported: ReportedPrint | UnexaminedPrint) -> None:
        entry, page = reported.entry, self._body.pages
        layout = self._section(f"Print {entry.id}: {entry.name}")
        if isinstance(reported, UnexaminedPrint):
            layout.heading("This print could not be examined")
            layout.facts([("SHA-256 on record", entry.sha256), ("Reason", reported.reason)])
            classes = "Could not be examined", "", ""
        else:
            print_pages(layout, reported)
            machine, corrected, people = reported.machine, reported.corrected, reported.people
            concluded = people.concluded[0] if people.concluded else ""
            classes = _verdict_words(machine), _verdict_words(corrected), concluded
            self._models |= dict.fromkeys(filter(None, [machine.model_sha256]))
            self._counts["Flagged for review"] += reported.verdict.needs_review
            self._counts["Corrected by a person"] += corrected is not None
            self._counts["Labelled by examiners"] += people.concluded is not None
        self._prints.append(((str(entry.id), entry.name, *classes), page))

    def finish(self) -> Path:
        parts = [self._body]
        if self._report.kind == "Print":
            self._record(self._body.layout)
        else:
            if self._report.history:
                title = "History of the case"
                layout = self._body.begin(title, (self._title, title))
                history_table(layout, title, self._report.history)
            # The contents' page numbers depend on their own length, so they are set twice.
            parts.insert(0, self._front("front", self._front("trial", 0).pages))
        footer = f"{SOFTWARE}  ·  {self._made:%Y-%m-%d %H:%M} UTC  ·  {CAUTION}"
        return merge_parts(parts, self._folder, self._title, footer, self._made)

    def _part(self, name: str) -> PdfPart:
        return self._stack.enter_context(
            closing(PdfPart(self._folder / name, self.missing_letters))
        )

    def _section(self, title: str) -> PageLayout:
        if self._report.kind == "Print":
            return self._opening(self._body)
        layout = self._body.begin(title, (self._title, title))
        layout.write(title, LARGE)
        layout.y -= 3
        return layout

    def _opening(self, part: PdfPart) -> PageLayout:
        layout = part.begin(self._title, ("", ""))
        layout.header, layout.y = (self._title, ""), 14
        layout.write("FINGERPRINT CLASSIFICATION", CAPTION, 0)
        layout.write(self._title, TITLE, 1)
        layout.facts([("Made", f"{self._made:%Y-%m-%d %H:%M:%S} UTC"), *self._report.facts])
        return layout

    def _front(self, name: str, pages: int) -> PdfPart:
        part = self._part(name)
        layout = self._opening(part)
        counts = "; ".join(f"{words.lower()}: {n:,}" for words, n in self._counts.items())
        layout.facts([("Prints", f"{len(self._prints):,}" + (f" ({counts})" if counts else ""))])
        if self._report.kind == "Tenprint":
            _card_page(layout, self._report.cards[0], self._load)
        self._record(layout)
        _contents(layout, "Tenprints", CARD_COLUMNS, self._cards, pages)
        _contents(layout, "Prints", PRINT_COLUMNS, self._prints, pages)
        return part

    def _record(self, layout: PageLayout) -> None:
        settings = self._report.settings
        limits, ppi = settings.thresholds, settings.ppi
        resolution = f"{ppi:g} ppi, overriding the files’" if ppi else "Each print’s own"
        layout.heading("Version and settings", 44)
        layout.facts(
            [
                ("Software", f"{SOFTWARE}, which analysed each print anew for this report"),
                ("Method", f"{settings.method}: {settings.method.words}"),
                ("Method digest", verdict_digest(settings.method)),
                ("Model’s SHA-256", "\n".join(self._models) or "No model was asked"),
                ("Δx thresholds", f"{limits.dx_lower_mm:g} and {limits.dx_upper_mm:g} mm"),
                ("Resolution", resolution),
                ("History’s last entry", self._report.chain),
                ("Fonts", font_advice(self.missing_letters)),
            ]
        )
        layout.y += 2
        layout.write(LIMITS, LABEL)


def _verdict_words(verdict: Verdict | None) -> str:
    if verdict is None:
        return ""
    return f"{verdict.words} (needs review)" if verdict.needs_review else verdict.words


def _contents(
    layout: PageLayout, title: str, columns: dict[str, int], rows: list[_ContentsRow], front: int
) -> None:
    """Set a table of contents without its empty columns. The front has `front` pages."""
    if rows:
        kept = [any(cells[at] for cells, _ in rows) for at in range(len(columns))]
        widths = list(compress(columns.values(), kept))
        table = [(*compress(cells, kept), str(front + page + 1)) for cells, page in rows]
        rest = INSIDE - PAGE_COLUMN - sum(widths)
        layout.heading(title)
        layout.table((*compress(columns, kept), "Page"), table, [width or rest for width in widths])


def _card_page(layout: PageLayout, card: Tenprint, load: PrintLoader) -> None:
    """Set a subject's ten fingers as on a card, with the codes that they give."""
    layout.heading("Codes")
    layout.y += 0.6
    for name, code in (
        ("NCIC classification", " ".join(card.codes)),
        ("Henry primary", card.henry),
    ):
        layout.pdf.put(name, LEFT, layout.y + 1.2, LABEL)
        layout.pdf.put(code, LEFT + 32, layout.y, LARGE)
        layout.y += LARGE.leading + 0.5
    layout.facts(
        [
            ("As one string", card.ncic),
            ("NCIC references", "\n".join(f"{code}, {why}" for code, why in card.ncic_references)),
            ("Henry references", ", ".join(card.henry_references)),
            ("Can’t be told (?)", "\n".join(remark.text for remark in card.untold)),
            ("Unsure", "\n".join(remark.text for remark in card.unsure)),
            ("Warnings", "\n".join(remark.text for remark in card.warnings) or "None."),
        ]
    )
    layout.y += 3
    for hand in (card.fingers[:5], card.fingers[5:]):
        layout.reserve(CELL_HEIGHT)
        for column, finger in enumerate(hand):
            _finger_cell(
                layout, finger, card.codes[finger.number - 1], LEFT + column * CELL_WIDTH, load
            )
        layout.y += CELL_HEIGHT
    layout.heading("Each finger", 30)
    head = "No.", "Finger", "Code", "Class used", "Rests on", "Prints"
    layout.table(head, [_finger_row(card, finger) for finger in card.fingers], (8, 21, 10, 49, 34))
    layout.y += 1.2
    layout.write(
        "The codes follow the examiners’ conclusion where there is one, and otherwise the machine."
        " Each print’s own pages keep the two apart.",
        CAPTION,
    )


def _finger_cell(
    layout: PageLayout, finger: TenprintFinger, code: str, left: float, load: PrintLoader
) -> None:
    pdf, top = layout.pdf, layout.y
    pdf.set_draw_color(MUTED)
    pdf.set_line_width(0.2)
    pdf.rect(left, top, CELL_WIDTH, CELL_HEIGHT)
    name = finger_words(finger.number).capitalize()
    pdf.put(f"{finger.number}  {name}", left + 1.5, top + 0.8, HEAD)
    pdf.put(code, left + CELL_WIDTH - 1.5, top + 0.5, STRONG, align=1)
    shown = finger.used or next(iter(finger.impressions), None)
    if shown and (loaded := load(shown.print_id)):
        middle = complex(left + CELL_WIDTH / 2, top + LINE)
        figure = PrintFigure(loaded, shown.turn, middle, CELL_WIDTH - 3, PICTURE)
        figure.draw(pdf, max_pixels=CELL_PIXELS)
        figure.draw_scale_bar(pdf, brief=True)
        words = f"Print {shown.print_id}, {'plain' if shown.plain else 'rolled'}"
        if shown.mirrored:
            words += ", mirrored"
        if shown.turn:
            words += ", turned"
        pdf.put(
            layout.clipped(words, CELL_WIDTH - 2, CAPTION),
            left + 1.5,
            top + CELL_HEIGHT - 4.4,
            CAPTION,
        )
    else:
        words = "Unreadable" if shown else finger_class_words(finger)
        pdf.put(words, left + CELL_WIDTH / 2, top + CELL_HEIGHT / 2 - 2, CAPTION, align=0.5)


def _finger_row(card: Tenprint, finger: TenprintFinger) -> list[str]:
    prints = (
        f"{one.print_id}, {'plain' if one.plain else 'rolled'}: "
        + (one.pattern.words.lower() if one.pattern else "no class")
        + (f", {turn_words(one.turn, by_hand=one.turned_by_hand)}" if one.turn else "")
        for one in finger.impressions
    )
    name, basis = finger_words(finger.number).capitalize(), basis_words(finger)
    return [
        *(str(finger.number), name, card.codes[finger.number - 1], finger_class_words(finger)),
        *(basis[:1].upper() + basis[1:], "; ".join(prints)),
    ]
