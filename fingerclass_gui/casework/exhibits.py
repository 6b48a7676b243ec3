"""Gathering what a report or an export says of a print."""

from collections.abc import Sequence
from functools import lru_cache

from fingerclass_gui.casework.conclusions import Conclusion, conclusion
from fingerclass_gui.casework.loading import load_image, load_print
from fingerclass_gui.casework.verdicts import verdict_on
from fingerclass_gui.domain.cases import UNEDITED, CasePrint
from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.fbi_words import detail_words
from fingerclass_gui.domain.labels import COMPARED, Label, Role
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.engine.analysis import analyse
from fingerclass_gui.formats.signatures import file_format
from fingerclass_gui.report.pdf.exhibit import Dealings, Event, Exhibit, Original
from fingerclass_gui.store.case import Case

_MIRRORED = "it was given on the mirror image of the print as it is now"
_ELSEWHERE = "it was given while the box was on another finger"


def dealings(case: Case, print_id: int, history: Sequence[Event] = ()) -> Dealings:
    """Each rater's last labels, and their last blind ones."""
    labels = case.state.labels
    found: dict[str, Label] = {}
    for role in (Role.ADJUDICATOR, Role.EXAMINER, Role.IMPORT):
        for rater in labels.raters(role):
            if labels.latest(rater, print_id):
                last = (
                    labels.latest(rater, print_id, level, blind=blind)
                    for level in COMPARED
                    for blind in (True, False)
                )
                found |= {one.id: one for one in sorted(filter(None, last), key=lambda x: x.entry)}
    concluded = conclusion(case, print_id)
    words = _in_words(concluded) if concluded and concluded.by else None
    edit = case.state.edits.get(print_id, UNEDITED)
    return Dealings(edit, tuple(found.values()), words, tuple(history), _set_aside(case, print_id))


class Examining:
    """Analyses prints anew from the case's copies of their originals. Safe on any thread."""

    def __init__(self, case: Case, settings: Settings) -> None:
        self._case, self._settings = case, settings
        self._checked = lru_cache(maxsize=1)(self._check)  # a card's prints follow each other

    def exhibit(self, entry: CasePrint, people: Dealings) -> Exhibit:
        """Raises CaseError if the original does not match its hash, or UnreadableError."""
        case, settings, edit = self._case, self._settings, people.edit
        kind, size = self._checked(entry.sha256)
        image = load_image(case, entry, settings.ppi)
        analysis = analyse(load_print(case, entry, settings.ppi))
        corrected = None if edit == UNEDITED else verdict_on(analysis, settings, edit)
        original = Original(kind, size, (image.width, image.height))
        return Exhibit(entry, original, analysis, verdict_on(analysis, settings), corrected, people)

    def _check(self, sha256: str) -> tuple[str, int]:
        data = self._case.blob(sha256)
        return file_format(data) or "unknown", len(data)


def _set_aside(case: Case, print_id: int) -> tuple[tuple[Label, str], ...]:
    labels, mirrored = case.state.labels, case.state.every_print[print_id].cut.region.mirrored
    return tuple(
        (labels.given[one], _ELSEWHERE if given_on.mirrored == mirrored else _MIRRORED)
        for one, (given_on, _) in labels.origins.get(print_id, {}).items()
        if one in labels.lapsed and one not in labels.withdrawn
    )


def _in_words(said: Conclusion) -> tuple[str, str]:
    """The class, and a sentence or two on whose it is."""
    if said.pattern:
        details = detail_words(said.subclass, None, said.ridge_count, said.tracing)
        named = said.subclass is not None and said.pattern is Pattern.WHORL
        title = ", ".join([said.pattern.words] * (not named) + details).capitalize()
    elif said.unclassifiable:
        title = "Cannot classify"
    else:
        title = "Disputed" if said.disputed else "No pattern named"
    verb = "Adjudicated by" if said.adjudicated else "From the labels of"
    if said.adjudicated:
        also = "and could see" if said.assisted else "but not"
        how = f"The adjudicator saw the examiners’ opinions, {also} the machine’s verdict."
    else:
        how = "A label behind it was not given blind." if said.assisted else "Given blind."
    disputed, untold = (", ".join(x.words for x in each) for each in (said.disputed, said.untold))
    sentences = [
        f"{verb} {', '.join(said.by)}. {how}",
        said.reference and f"Reference class: {said.reference.words.lower()}.",
        said.reason and f"Reason: {said.reason}.",
        disputed and f"They differ on the {disputed}, and nobody has ruled.",
        untold and not said.unclassifiable and f"Can’t be told: the {untold}.",
    ]
    return title, " ".join(sentence for sentence in sentences if sentence)
