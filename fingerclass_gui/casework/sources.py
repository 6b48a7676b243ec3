"""Whose answers a case can compare, and what each of them said.

Everything here is limited to the prints in `shown`, so that a hidden print leaves no trace.
"""

from collections.abc import Set
from dataclasses import dataclass, field, replace

from fingerclass_gui.casework import blinding, opinions
from fingerclass_gui.domain.labels import Answer, Label, Level, Rater, Role
from fingerclass_gui.domain.settings import AnyMethod, Settings
from fingerclass_gui.store.case import Case

ADJUDICATED = Rater(Role.ADJUDICATOR, "")  # whoever ruled, and what examiners agree on
Source = AnyMethod | Rater
COARSER, UNSETTLED = "labelled only at a coarser level", "awaiting adjudication"


@dataclass(frozen=True)
class Said:
    """A source's answers at one level, by print. `assisted` and `uncovered` are among them.

    `lacking` says why some other prints have none, in words that read on from a count.
    """

    answers: dict[int, Answer]
    assisted: Set[int] = frozenset()
    uncovered: Set[int] = frozenset()
    lacking: dict[int, str] = field(default_factory=dict)


def shown_prints(case: Case) -> set[int]:
    return case.state.prints.keys() - blinding.hidden(case)


def name_of(source: Source) -> str:
    if isinstance(source, AnyMethod):
        return f"Method “{source}”"
    if source.role is Role.ADJUDICATOR:
        return "Adjudicated truth"
    return f"Import “{source.name}”" if source.role is Role.IMPORT else source.name


def settings_for(case: Case, method: AnyMethod) -> Settings:
    return replace(case.state.settings, method=method)


def raters(case: Case, role: Role, shown: Set[int]) -> list[Rater]:
    labels = case.state.labels
    return [r for r in labels.raters(role) if any(labels.latest(r, n) for n in shown)]


def truths(case: Case, shown: Set[int]) -> list[Rater]:
    """What can serve as the truth, the most authoritative first."""
    examiners = raters(case, Role.EXAMINER, shown)
    settled = len(examiners) > 1 or bool(raters(case, Role.ADJUDICATOR, shown))
    return [*[ADJUDICATED] * settled, *examiners, *raters(case, Role.IMPORT, shown)]


def labels_of(case: Case, rater: Rater, level: Level, shown: Set[int]) -> dict[int, Label]:
    """A rater's last blind label for each print, or else their last."""
    labels = case.state.labels
    chosen = labels.of(rater, level) | labels.of(rater, level, blind=True)
    return {n: label for n, label in chosen.items() if n in shown}


def fingers(case: Case) -> dict[int, str]:
    labels = case.state.labels
    imported = (label for label in labels.given.values() if label.rater.role is Role.IMPORT)
    return {
        label.print_id: label.finger
        for label in imported
        if label.finger and label.id not in labels.withdrawn
    }


def said(case: Case, source: Source, level: Level, shown: Set[int]) -> Said:
    if isinstance(source, AnyMethod):
        briefs = case.briefs(settings_for(case, source))
        return Said({n: brief.answer for n, brief in briefs.items() if n in shown})
    if source.role is Role.ADJUDICATOR:
        return _adjudicated(case, level, shown)
    labels = labels_of(case, source, level, shown)
    coarse = case.state.labels.of(source, Level.BASIC).keys() & shown
    return Said(
        {n: label.answer for n, label in labels.items()},
        {n for n, label in labels.items() if label.assisted},
        {n for n, label in labels.items() if label.uncovered},
        dict.fromkeys(coarse - labels.keys(), COARSER),
    )


def _adjudicated(case: Case, level: Level, shown: Set[int]) -> Said:
    blind = opinions.adjudicated(case, level)
    aided = any(label.assisted for label in case.state.labels.given.values())
    every = opinions.adjudicated(case, level, blind=False) | blind if aided else blind
    answers = {n: answer for n, answer in every.items() if n in shown}
    given, ruled = opinions.opinions(case, level), opinions.rulings(case, level)
    behind = {n: [ruled[n]] if n in ruled else given[n] for n in answers}
    coarse = opinions.opinions(case, Level.BASIC).keys() & shown
    lacking = dict.fromkeys(coarse - answers.keys(), COARSER)
    for n in lacking.keys() & given.keys():
        lacking[n] = UNSETTLED if given[n][1:] else "with only one examiner’s label"
    uncovered = {n for n, labels in behind.items() if any(label.uncovered for label in labels)}
    return Said(answers, answers.keys() - blind.keys(), uncovered, lacking)
