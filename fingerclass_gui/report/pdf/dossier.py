"""A whole report: its front, then its cards, then the pages of each print."""

import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from fingerclass_gui import __version__, saving
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.domain.tenprint import Tenprint
from fingerclass_gui.formats.originals import is_protected
from fingerclass_gui.provenance import verdict_digest
from fingerclass_gui.report.fonts import font_advice
from fingerclass_gui.report.pdf.binding import Quire, bind
from fingerclass_gui.report.pdf.card_page import Loader, card_page
from fingerclass_gui.report.pdf.contents import CARD_COLUMNS, PRINT_COLUMNS, Line, contents
from fingerclass_gui.report.pdf.exhibit import Event, Exhibit, Failure
from fingerclass_gui.report.pdf.lettering import CAPTION, LABEL, LARGE, TITLE
from fingerclass_gui.report.pdf.print_pages import history, print_pages
from fingerclass_gui.report.pdf.sheet import Sheet

MAKER = f"FingerClass {__version__}"
LIMITS = (
    "This report gives pattern classes. Many people share each class, so a class alone can never"
    " identify a person. A machine’s verdict is not an examiner’s conclusion, and its confidence is"
    " an estimate from the prints that it was developed on. Scale bars stay true on paper of any"
    " size."
)
Facts = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Dossier:
    """`kind` is "Print", "Tenprint" or "Case". `facts` say whose it is, and what is left out."""

    kind: str
    name: str
    facts: Facts
    settings: Settings
    cards: Sequence[Tenprint]
    history: Sequence[Event]
    chain: str  # the case's last entry and its hash


def write_pdf(
    path: Path,
    dossier: Dossier,
    exhibits: Iterable[Exhibit | Failure],
    load: Loader,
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
    def __init__(self, dossier: Dossier, folder: Path, load: Loader, stack: ExitStack) -> None:
        self._load, self._stack = load, stack
        self.lacking: set[str] = set()
        self._dossier, self._folder, self._made = dossier, folder, datetime.now(UTC)
        self._title = f"{dossier.kind} report: {dossier.name}"
        self._body = self._quire("body")
        self._cards: list[Line] = []
        self._prints: list[Line] = []
        self._tally: Counter[str] = Counter()
        self._models: dict[str, None] = {}

    def add_card(self, card: Tenprint) -> None:
        if self._dossier.kind == "Tenprint":
            return  # it goes on the first page
        cells = card.subject, card.ncic, card.henry, str(len(card.warnings))
        self._cards.append(Line(cells, self._body.pages))
        card_page(self._section(f"Tenprint: {card.subject}"), card, self._load)

    def add_print(self, exhibit: Exhibit | Failure) -> None:
        entry, page = exhibit.entry, self._body.pages
        sheet = self._section(f"Print {entry.id}: {entry.name}")
        if isinstance(exhibit, Failure):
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
        self._prints.append(Line((str(entry.id), entry.name, *said), page))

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
        return bind(quires, self._folder, self._title, MAKER, self._made)

    def _quire(self, name: str) -> Quire:
        quire = Quire(self._folder, name, self.lacking)
        self._stack.callback(quire.discard)
        return quire

    def _section(self, title: str) -> Sheet:
        if self._dossier.kind == "Print":
            return self._opening(self._body)
        sheet = self._body.begin(title, (self._title, title))
        sheet.write(title, LARGE)
        sheet.y -= 3
        return sheet

    def _opening(self, quire: Quire) -> Sheet:
        sheet = quire.begin(self._title, ("", ""))
        sheet.running, sheet.y = (self._title, ""), 14
        sheet.write("FINGERPRINT CLASSIFICATION", CAPTION, 0)
        sheet.write(self._title, TITLE, 1)
        sheet.facts([("Made", f"{self._made:%Y-%m-%d %H:%M:%S} UTC"), *self._dossier.facts])
        return sheet

    def _front(self, name: str, pages: int) -> Quire:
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

    def _record(self, sheet: Sheet) -> None:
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
