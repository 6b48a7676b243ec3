"""Whose answers a case can compare, and what each of them said.

Everything here is limited to the prints in `shown`, so that a hidden print leaves no trace.
"""

from collections.abc import Set
from dataclasses import dataclass, field, replace

from fingerclass_gui.casework import blinding, opinions
from fingerclass_gui.casework.carrying import same_finger
from fingerclass_gui.casework.loading import image_size
from fingerclass_gui.domain.cases import Brief
from fingerclass_gui.domain.labels import DETAILS, Answer, Label, Level, Rater, Role
from fingerclass_gui.domain.settings import AnyMethod, Settings
from fingerclass_gui.report.results import OWN_TRUTH
from fingerclass_gui.store.case import Case

ADJUDICATED = Rater(Role.ADJUDICATOR, "")  # whoever ruled, and what examiners agree on
Source = AnyMethod | Rater
COARSER, UNSETTLED = "labelled only at a coarser level", "awaiting adjudication"
NO_DETAIL = "labelled, but not in the FBI’s terms"


@dataclass(frozen=True)
class Said:
    """A source's answers at one level, by print. `assisted` and `uncovered` are among them.

    `lacking` says why some other prints have none, in words that read on from a count. `made_by`
    has, for the adjudicated truth, whose labels make each answer.
    """

    answers: dict[int, Answer]
    assisted: Set[int] = frozenset()
    uncovered: Set[int] = frozenset()
    lacking: dict[int, str] = field(default_factory=dict)
    made_by: dict[int, list[Rater]] = field(default_factory=dict)


def shown_prints(case: Case) -> set[int]:
    return set(case.state.prints).difference(blinding.hidden(case))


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


def fingers(case: Case) -> dict[int, str]:
    """The names that imports give to fingers, but for boxes that were since moved to another."""
    labels = case.state.labels
    imported = (label for label in labels.given.values() if label.rater.role is Role.IMPORT)
    return {
        label.print_id: label.finger
        for label in imported
        if label.finger
        and label.id not in labels.withdrawn
        and (label.id not in labels.lapsed or _only_mirrored(case, label))
    }


def _only_mirrored(case: Case, label: Label) -> bool:
    print_ = case.state.every_print[label.print_id]
    given_on, now = case.state.labels.origins[print_.id][label.id][0], print_.cut.region
    if given_on.mirrored == now.mirrored:
        return False
    return given_on.box == now.box or same_finger(given_on, now, image_size(case, print_))


def answer_of(brief: Brief) -> Answer:
    """A verdict with its details. A method is asked for them all."""
    details = dict(zip(DETAILS, (brief.subclass, brief.ridge_count, brief.tracing), strict=True))
    answer = brief.answer
    return answer.detailed({d: v if answer.admits(d, v) else None for d, v in details.items()})


def truth_for(case: Case, scored: Source, truth: Rater, level: Level, shown: Set[int]) -> Said:
    """As much of a truth as the labels of whoever is `scored` had no part in."""
    if scored == truth:
        return Said({}, lacking=dict.fromkeys(said(case, truth, level, shown).answers, OWN_TRUTH))
    if truth == ADJUDICATED and isinstance(scored, Rater) and scored.role is Role.EXAMINER:
        return _adjudicated(case, level, shown, scored.name)
    if truth.role is Role.IMPORT and isinstance(scored, Rater) and scored.role is Role.EXAMINER:
        own = {
            n
            for n, label in case.state.labels.of(truth, Level.BASIC).items()
            if n in shown and scored.name.casefold() in map(str.casefold, label.opinions)
        }
        others = said(case, truth, level, shown - own)
        return replace(others, lacking=others.lacking | dict.fromkeys(own, OWN_TRUTH))
    return said(case, truth, level, shown)


def said(case: Case, source: Source, level: Level, shown: Set[int]) -> Said:
    if isinstance(source, AnyMethod):
        briefs = case.briefs(settings_for(case, source)).items()
        detailed = level in DETAILS
        return Said({n: answer_of(b) if detailed else b.answer for n, b in briefs if n in shown})
    if source.role is Role.ADJUDICATOR:
        return _adjudicated(case, level, shown, None)
    # An import has one label for a print, and the evaluation says which detail that lacks.
    asked = Level.BASIC if level in DETAILS and source.role is Role.IMPORT else level
    labels = {n: one for n, one in opinions.opinions_of(case, source, asked).items() if n in shown}
    return Said(
        {n: label.answer for n, label in labels.items()},
        {n for n, label in labels.items() if label.assisted},
        {n for n, label in labels.items() if label.uncovered},
        _coarser(case, [source], level, shown - labels.keys()),
    )


def _coarser(case: Case, who: list[Rater], level: Level, prints: Set[int]) -> dict[int, str]:
    """Those of `prints` that have a label at some other level."""
    labelled = (n for n in prints if any(case.state.labels.latest(rater, n) for rater in who))
    return dict.fromkeys(labelled, NO_DETAIL if level in DETAILS else COARSER)


def _adjudicated(case: Case, level: Level, shown: Set[int], without: str | None) -> Said:
    given = opinions.panel_opinions(case, level)
    settled = opinions.settle(case, level, given, without=without)
    answers = {n: answer for n, (answer, _) in settled.items() if n in shown}
    behind = {n: settled[n][1] for n in answers}
    lacking = _coarser(case, case.state.labels.raters(Role.EXAMINER), level, shown - answers.keys())
    for n in lacking:
        if n in given:
            lacking[n] = UNSETTLED if given[n][1:] else "with only one examiner’s label"
        elif opinions.opinions_on(case, n, level):
            lacking[n] = "labelled only by examiners who do not make the truth"
    if without is not None:
        own = (opinions.settle(case, level, given).keys() & shown) - answers.keys()
        lacking |= dict.fromkeys(own, OWN_TRUTH)
    return Said(
        answers,
        {n for n, labels in behind.items() if any(label.assisted for label in labels)},
        {n for n, labels in behind.items() if any(label.uncovered for label in labels)},
        lacking,
        {n: [label.rater for label in labels] for n, labels in behind.items()},
    )
