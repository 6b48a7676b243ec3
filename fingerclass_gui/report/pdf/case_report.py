"""REWRITE THIS DOCSTRING.

A subject's ten fingers, laid out as on a card, with the codes that they give.

The tables at the front of a report, which sum each card and print up and give its page.

A whole report: its front, then its cards, then the pages of each print.
"""

import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import compress
from pathlib import Path

from fingerclass_gui import __version__, saving
from fingerclass_gui.domain.positions import finger_words
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.domain.tenprint import (
    Tenprint,
    TenprintFinger,
    basis_words,
    finger_class_words,
)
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
from fingerclass_gui.report.pdf.print_pages import history, print_pages

CELL, PICTURE, LINE = INSIDE / 5, 33.0, 5.0  # mm: a finger's width, and the heights within it
HEIGHT = PICTURE + 2 * LINE + 5
PIXELS = 420  # along a side of a finger’s picture, which gives over 300 to the inch
PrintLoader = Callable[[int], tuple[Print, float] | None]  # a print and its turn, if it can be read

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

MAKER = f"FingerClass {__version__}"
LIMITS = (
    "This report gives pattern classes. Many people share each class, so a class alone can never"
    " identify a person. A machine’s verdict is not an examiner’s conclusion, and its confidence is"
    " an estimate from the prints that it was developed on. Scale bars stay true on paper of any"
    " size."
)
_Facts = Sequence[tuple[str, str]]


def card_page(sheet: PageLayout, card: Tenprint, load: PrintLoader) -> None:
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


def _cell(
    sheet: PageLayout, finger: TenprintFinger, code: str, left: float, load: PrintLoader
) -> None:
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
        plate = PrintFigure(*loaded, complex(left + CELL / 2, top + LINE), CELL - 3, PICTURE)
        plate.draw(pdf, most=PIXELS)
        plate.scale_bar(pdf, brief=True)
        words = f"Print {shown.print_id}, {'plain' if shown.plain else 'rolled'}"
        words += ", mirrored" * shown.mirrored
        pdf.put(sheet.clipped(words, CELL - 2, CAPTION), left + 1.5, top + HEIGHT - 4.4, CAPTION)
    else:
        words = "Unreadable" if shown else finger_class_words(finger)
        pdf.put(words, left + CELL / 2, top + HEIGHT / 2 - 2, CAPTION, align=0.5)


def _row(card: Tenprint, finger: TenprintFinger) -> list[str]:
    prints = (
        f"{one.print_id}, {'plain' if one.plain else 'rolled'}: "
        + (one.pattern.words.lower() if one.pattern else "no class")
        for one in finger.impressions
    )
    name, basis = finger_words(finger.number).capitalize(), basis_words(finger)
    return [
        *(str(finger.number), name, card.codes[finger.number - 1], finger_class_words(finger)),
        *(basis[:1].upper() + basis[1:], "; ".join(prints)),
    ]


@dataclass(frozen=True)
class _ContentsRow:
    """A row of the contents, without its page, which counts from the end of the front."""

    cells: tuple[str, ...]
    page: int


def contents(
    sheet: PageLayout, title: str, columns: dict[str, int], lines: list[_ContentsRow], pages: int
) -> None:
    """A table without the columns that are empty. `pages` lie before those that it lists."""
    if lines:
        kept = [any(line.cells[at] for line in lines) for at in range(len(columns))]
        widths = list(compress(columns.values(), kept))
        rows = [(*compress(line.cells, kept), str(pages + line.page + 1)) for line in lines]
        rest = INSIDE - PAGE_COLUMN - sum(widths)
        sheet.heading(title)
        sheet.table((*compress(columns, kept), "Page"), rows, [width or rest for width in widths])


@dataclass(frozen=True)
class CaseReport:
    """`kind` is "Print", "Tenprint" or "Case". `facts` say whose it is, and what is left out."""

    kind: str
    name: str
    facts: _Facts
    settings: Settings
    cards: Sequence[Tenprint]
    history: Sequence[HistoryEvent]
    chain: str  # the case's last entry and its hash


def write_pdf(
    path: Path,
    dossier: CaseReport,
    exhibits: Iterable[ReportedPrint | UnexaminedPrint],
    load: PrintLoader,
    tick: Callable[[], object],
) -> list[str]:
    """Write it whole or not at all, and return any advice on fonts. Raises OSError.

    `tick` is called after each card and print, and before the file takes its name. It may raise.
    """
    if is_protected(path):
        raise PermissionError(0, "it is a case or an image")
    with saving.writing(path) as file, saving.scratch_folder() as scratch, ExitStack() as stack:
        maker = _Maker(dossier, scratch, load, stack)
        for card in dossier.cards:
            maker.add_card(card)
            tick()
        for exhibit in exhibits:
            maker.add_print(exhibit)
            tick()
        with maker.finish().open("rb") as whole:
            shutil.copyfileobj(whole, file)
        tick()
    return [advice] if (advice := font_advice(maker.lacking)) else []


class _Maker:
    def __init__(
        self, dossier: CaseReport, folder: Path, load: PrintLoader, stack: ExitStack
    ) -> None:
        self._load, self._stack = load, stack
        self.lacking: set[str] = set()
        self._dossier, self._folder, self._made = dossier, folder, datetime.now(UTC)
        self._title = f"{dossier.kind} report: {dossier.name}"
        self._body = self._quire("body")
        self._cards: list[_ContentsRow] = []
        self._prints: list[_ContentsRow] = []
        self._tally: Counter[str] = Counter()
        self._models: dict[str, None] = {}

    def add_card(self, card: Tenprint) -> None:
        if self._dossier.kind == "Tenprint":
            return  # it goes on the first page
        cells = card.subject, card.ncic, card.henry, str(len(card.warnings))
        self._cards.append(_ContentsRow(cells, self._body.pages))
        card_page(self._section(f"Tenprint: {card.subject}"), card, self._load)

    def add_print(self, exhibit: ReportedPrint | UnexaminedPrint) -> None:
        entry, page = exhibit.entry, self._body.pages
        sheet = self._section(f"Print {entry.id}: {entry.name}")
        if isinstance(exhibit, UnexaminedPrint):
            sheet.heading("This print could not be examined")
            sheet.facts([("SHA-256 on record", entry.sha256), ("Reason", exhibit.reason)])
            said = "Could not be examined", "", ""
        else:
            print_pages(sheet, exhibit)
            machine, corrected, people = exhibit.machine, exhibit.corrected, exhibit.people
            own, again = (
                one.words + " (needs review)" * one.needs_review if one else ""
                for one in (machine, corrected)
            )
            said = own, again, people.concluded[0] if people.concluded else ""
            self._models |= dict.fromkeys(filter(None, [machine.model_sha256]))
            self._tally["Flagged for review"] += exhibit.verdict.needs_review
            self._tally["Corrected by a person"] += corrected is not None
            self._tally["Labelled by examiners"] += people.concluded is not None
        self._prints.append(_ContentsRow((str(entry.id), entry.name, *said), page))

    def finish(self) -> Path:
        quires = [self._body]
        if self._dossier.kind == "Print":
            self._record(self._body.sheet)
        else:
            if self._dossier.history:
                title = "History of the case"
                sheet = self._body.begin(title, (self._title, title))
                history(sheet, title, self._dossier.history)
            # The contents' page numbers depend on their own length, so they are set twice.
            quires.insert(0, self._front("front", self._front("trial", 0).pages))
        return merge_parts(quires, self._folder, self._title, MAKER, self._made)

    def _quire(self, name: str) -> PdfPart:
        quire = PdfPart(self._folder, name, self.lacking)
        self._stack.callback(quire.discard)
        return quire

    def _section(self, title: str) -> PageLayout:
        if self._dossier.kind == "Print":
            return self._opening(self._body)
        sheet = self._body.begin(title, (self._title, title))
        sheet.write(title, LARGE)
        sheet.y -= 3
        return sheet

    def _opening(self, quire: PdfPart) -> PageLayout:
        sheet = quire.begin(self._title, ("", ""))
        sheet.running, sheet.y = (self._title, ""), 14
        sheet.write("FINGERPRINT CLASSIFICATION", CAPTION, 0)
        sheet.write(self._title, TITLE, 1)
        sheet.facts([("Made", f"{self._made:%Y-%m-%d %H:%M:%S} UTC"), *self._dossier.facts])
        return sheet

    def _front(self, name: str, pages: int) -> PdfPart:
        quire = self._quire(name)
        sheet = self._opening(quire)
        counts = "; ".join(f"{words.lower()}: {n:,}" for words, n in self._tally.items())
        sheet.facts([("Prints", f"{len(self._prints):,}" + f" ({counts})" * bool(counts))])
        if self._dossier.kind == "Tenprint":
            card_page(sheet, self._dossier.cards[0], self._load)
        self._record(sheet)
        contents(sheet, "Tenprints", CARD_COLUMNS, self._cards, pages)
        contents(sheet, "Prints", PRINT_COLUMNS, self._prints, pages)
        return quire

    def _record(self, sheet: PageLayout) -> None:
        settings = self._dossier.settings
        limits, ppi = settings.thresholds, settings.ppi
        sheet.heading("Version and settings", 44)
        sheet.facts(
            [
                ("Software", f"{MAKER}, which analysed each print anew for this report"),
                ("Method", f"{settings.method}: {settings.method.words}"),
                ("Method digest", verdict_digest(settings.method)),
                ("Model’s SHA-256", "\n".join(self._models) or "No model was asked"),
                ("Δx thresholds", f"{limits.dx_lower_mm:g} and {limits.dx_upper_mm:g} mm"),
                (
                    "Resolution",
                    f"{ppi:g} ppi, overriding the files’" if ppi else "Each print’s own",
                ),
                ("History’s last entry", self._dossier.chain),
                ("Fonts", font_advice(self.lacking)),
            ]
        )
        sheet.y += 2
        sheet.write(LIMITS, LABEL)
