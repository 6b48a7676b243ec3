"""A probe and an enrolled print as they are shown. Making one is slow, and safe on any thread."""

from dataclasses import dataclass, replace
from pathlib import Path

from fingerclass_gui.batch.job import decode_prints
from fingerclass_gui.casework.blinding import hidden
from fingerclass_gui.casework.loading import load_print
from fingerclass_gui.casework.searching import Enrolled, Gallery, pair_with
from fingerclass_gui.casework.searching.shelving import stored_templates
from fingerclass_gui.casework.verdicts import verdict_on
from fingerclass_gui.domain.cases import UNEDITED, CasePrint, Edit
from fingerclass_gui.domain.positions import position_words
from fingerclass_gui.domain.prints import PpiSource, Print
from fingerclass_gui.domain.search import Match
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.engine.analysis import analyse
from fingerclass_gui.formats.reading import file_content
from fingerclass_gui.search.template import Template, make_template
from fingerclass_gui.session.facts import scale_words
from fingerclass_gui.store.case import Case
from fingerclass_gui.store.history import digest
from fingerclass_gui.store.packing import hash_of


@dataclass(frozen=True, eq=False)
class Exhibit:
    """`sha256` is its original file's hash, and `edit` how the examiner corrected it."""

    name: str
    facts: tuple[str, ...]
    print: Print
    template: Template
    sha256: str
    pixel_hash: str
    edit: Edit = UNEDITED

    @property
    def turn(self) -> float:
        """How far anticlockwise it is shown."""
        return self.edit.turn

    def at(self, ppi: float) -> "Exhibit":
        """The same probe, at the scale that the user gives."""
        print_ = replace(self.print, ppi=ppi, ppi_source=PpiSource.USER)
        return _probe(self.name, print_, self.sha256, self.edit)

    def tried_at(self, ppi: float) -> "Exhibit":
        """The same probe, at one of the scales that a search tries."""
        if ppi == self.print.ppi:
            return self
        scale = f"{ppi:g} ppi, tried in place of {self.print.ppi:g}"
        return replace(self.at(ppi), facts=(scale, *self.facts[1:]))


@dataclass(frozen=True)
class FromCase:
    """All that a probe from a case depends on, so that two are equal if their probes are."""

    case: Case
    print: CasePrint
    edit: Edit
    ppi: float | None

    @classmethod
    def now(cls, case: Case, print_id: int) -> "FromCase":
        state = case.state
        edit = state.edits.get(print_id, UNEDITED)
        return cls(case, state.every_print[print_id], edit, state.settings.ppi)

    def probe(self) -> Exhibit:
        print_ = load_print(self.case, self.print, self.ppi)
        return _probe(self.print.name, print_, self.print.sha256, self.edit)


@dataclass(frozen=True, eq=False)
class FromFile:
    name: str
    print: Print
    sha256: str

    def probe(self) -> Exhibit:
        return _probe(self.name, self.print, self.sha256, UNEDITED)


def prints_in(path: Path) -> list[FromFile]:
    """Raises UnreadableError."""
    data = file_content(path)
    prints, sha256 = decode_prints(data, str(path)).images, digest(data)
    if not prints[1:]:
        return [FromFile(path.name, prints[0], sha256)]
    names = (
        f"{path.name}#{each.index} {position_words(each.position).lower() * bool(each.position)}"
        for each in prints
    )
    return [FromFile(name.strip(), each, sha256) for name, each in zip(names, prints, strict=True)]


def enrolled(
    gallery: Gallery, kept: Enrolled, probe: Exhibit | None
) -> tuple[Exhibit, Match | None]:
    """An enrolled print, and how it matches the probe if there is one."""
    if probe:
        pairing = pair_with(gallery, probe.template, kept.id)
        print_, template, match = pairing.print, pairing.template, pairing.match
    else:
        print_, match = gallery.load(kept.id), None
        template = next(stored_templates(gallery, [kept.id]))
    facts = scale_words(print_), kept.original or f"print {kept.id}"
    return Exhibit(str(kept.finger), facts, print_, template, kept.sha256, kept.pixel_hash), match


def hidden_originals(case: Case | None) -> set[str]:
    """The hashes of the files that hold a print which whoever is at work has yet to label blind.

    Such a print's name, its mates, and even the share searched for it could give its class away.
    """
    return {case.state.every_print[number].sha256 for number in hidden(case)} if case else set()


def _probe(name: str, print_: Print, sha256: str, edit: Edit) -> Exhibit:
    # The gallery's prints were classed by the default method, so the probe is too.
    analysis = analyse(print_)
    template = make_template(analysis, verdict_on(analysis, Settings(), edit))
    facts = scale_words(print_), *["corrected points"] * (edit.marks is not None)
    return Exhibit(name, facts, print_, template, sha256, hash_of(print_.pixels), edit)
