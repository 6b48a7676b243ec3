"""REWRITE THIS DOCSTRING.

Any method, examiner or import of a case, held against any truth in it.

Prints that are hidden from whoever is at work are in no figure: they are only counted.

All that a case has to say of one comparison, worked out in one go on any thread.

Whose answers a case can compare, and what each of them said.

Everything here is limited to the prints in `shown`, so that a hidden print leaves no trace.
"""

from collections import Counter
from collections.abc import Set
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from fingerclass_gui import __version__
from fingerclass_gui.case.cuts import same_finger
from fingerclass_gui.case.labelling import adjudication, blinding
from fingerclass_gui.case.labelling.blinding import hidden_prints, record_review
from fingerclass_gui.case.prints import image_size
from fingerclass_gui.domain.cases import VerdictSummary
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.domain.labels import (
    CLASS_LEVELS,
    DETAIL_LEVELS,
    Answer,
    Label,
    Level,
    Rater,
    Role,
)
from fingerclass_gui.domain.settings import AnyMethod, Method, ModelFile, Settings, methods_of
from fingerclass_gui.evaluation.agreement import Agreement, agreement
from fingerclass_gui.evaluation.classification import AnswerPair, as_predictions, evaluate
from fingerclass_gui.evaluation.thresholds import threshold_sweeps
from fingerclass_gui.provenance import verdict_digest
from fingerclass_gui.report.evaluation import (
    ASSISTED,
    ASSISTED_ONLY,
    BLIND,
    HIDDEN,
    MIXED,
    OWN_TRUTH,
    Report,
)
from fingerclass_gui.store import entries
from fingerclass_gui.store.case import Case

# Why a print is left out.
NO_TRUTH, NO_VERDICT, NO_LABEL = "with no true label", "with no verdict", "with no label to compare"
UNCOVERED = "Labels given after looking outside the ridge area: {:,}."
MIRRORED = "Prints that an examiner mirrored, which swaps left and right loops: {:,}."
LAPSED = (
    "Labels not counted, because their print was since mirrored or moved to another finger: {:,}."
)

ADJUDICATED = Rater(Role.ADJUDICATOR, "")  # whoever ruled, and what examiners agree on
AnswerSource = AnyMethod | Rater
COARSER, UNSETTLED = "labelled only at a coarser level", "awaiting adjudication"
NO_DETAIL = "labelled, but not in the FBI’s terms"


class _Paired(NamedTuple):
    pairs: list[AnswerPair]
    labels: str
    set_aside: Counter[str]
    uncovered: int


def compare(
    case: Case,
    predicted: AnswerSource,
    truth: Rater,
    level: Level | None = None,
    *,
    assisted: bool = False,
) -> Report:
    """The keys of its evaluation are print ids. The default level is `usual_level`.

    Assisted labels count if `assisted` is set, or if nothing else would. A case that is open for
    writing records that whoever is at work has seen the figures.
    """
    with suppress(CaseError):  # if this cannot be written, nor can a changed label
        record_review(case)
    if isinstance(predicted, str):
        predicted = Method(predicted)
    shown, fingers = visible_prints(case), finger_names(case)
    level = Level(level or default_level(case, predicted, truth))
    true = truth_for(case, predicted, truth, level, shown)

    def against(source: AnswerSource) -> _Paired:
        lacking = NO_VERDICT if isinstance(source, AnyMethod) else NO_LABEL
        said = answers_by(case, source, level, shown)
        if isinstance(source, Rater) and source.role is Role.IMPORT:
            answers = zip(said.answers, as_predictions(said.answers.values(), level), strict=True)
            said = replace(said, answers=dict(answers))
        return _pair(true, said, level, lacking, shown, fingers, assisted)

    paired, published = against(predicted), settings_for(case, Method.PUBLISHED)
    method = predicted if isinstance(predicted, AnyMethod) else None
    settings = entries.from_settings(settings_for(case, method)) if method else None
    examiners = [
        s for s in (predicted, truth) if isinstance(s, Rater) and s.role is not Role.IMPORT
    ]
    state = case.state
    mirrored = int(state.every_print.summaries(state.size)["mirrored"][list(shown)].sum())
    lapsed = sum(label.print_id in state.prints for label in state.labels.set_aside())
    notes = {
        MIRRORED.format(mirrored): mirrored,
        LAPSED.format(lapsed): lapsed,
        UNCOVERED.format(paired.uncovered): paired.uncovered,
    }
    made_by = _made_by(case, true, paired.pairs, level, shown) if truth == ADJUDICATED else []
    ruled, briefs = [], case.briefs(published)
    if briefs and level not in DETAIL_LEVELS:
        ruled = (paired if method is Method.PUBLISHED else against(Method.PUBLISHED)).pairs
    hashes = {"case history": case.head.hash}
    if isinstance(method, ModelFile):
        hashes["model"] = method.sha256
    return Report(
        evaluate(paired.pairs, level),
        source_name(truth),
        source_name(predicted),
        labels=paired.labels if examiners or paired.labels != BLIND else "Imported labels",
        method=str(method) if method else None,
        method_version=__version__ if method else None,
        method_digest=verdict_digest(method) if method else None,
        settings=settings and {key: value for key, value in settings.items() if key != "method"},
        hashes=hashes,
        set_aside={HIDDEN: len(case.state.prints) - len(shown), **paired.set_aside},
        notes=(*made_by, *(note for note, applies in notes.items() if applies)),
        sweeps=threshold_sweeps(ruled, briefs, level, published.thresholds),
        agreement=examiner_agreement(case, level, assisted=assisted),
        conflicts=len(shown.intersection(adjudication.conflicting_prints(case, level))),
    )


def default_truth(case: Case, truths: list[Rater]) -> Rater:
    """The first of `sources.truths`, but the adjudicated one only once it has a print."""
    if truths[0] == ADJUDICATED and truths[1:]:
        shown, level = visible_prints(case), default_level(case, ADJUDICATED)
        given = (
            adjudication.of_panel(case, adjudication.opinions_on(case, n, level)) for n in shown
        )
        agreed = any(labels[1:] and adjudication.agree(labels, level) for labels in given)
        if not agreed and shown.isdisjoint(adjudication.rulings(case, level)):
            return truths[1]
    return truths[0]


def default_level(case: Case, *sides: AnswerSource) -> Level:
    """The finest level at which an import has all of its labels, and examiners most of theirs."""
    labels, size = case.state.labels, case.state.size
    shown = case.state.prints.numbers.mask(size) & ~hidden_prints(case).mask(size)

    @cache
    def labelled(rater: Rater, level: Level) -> int:
        return int((labels.answered(rater, level, size) & shown).sum())

    def mostly(rater: Rater, level: Level) -> bool:
        if rater.role is Role.IMPORT:
            return labelled(rater, level) == labelled(rater, Level.BASIC)
        who = labels.raters(Role.EXAMINER) if rater == ADJUDICATED else [rater]
        return 2 * sum(labelled(one, level) for one in who) >= sum(
            labelled(one, Level.BASIC) for one in who
        )

    raters = [side for side in sides if isinstance(side, Rater)]
    return next(level for level in CLASS_LEVELS if all(mostly(rater, level) for rater in raters))


def examiner_agreement(case: Case, level: Level, *, assisted: bool = False) -> Agreement | None:
    """None unless two examiners labelled the same print. Assisted labels count as in `compare`."""
    shown = visible_prints(case)
    if len(examiners := raters_of(case, Role.EXAMINER, shown)) < 2:
        return None
    every = {rater.name: answers_by(case, rater, level, shown) for rater in examiners}
    blind = {
        name: {n: answer for n, answer in said.answers.items() if n not in said.assisted}
        for name, said in every.items()
    }
    unaided = agreement(blind, level)
    if assisted or not unaided.n:
        found = agreement({name: said.answers for name, said in every.items()}, level)
        if found != unaided:
            return replace(found, assisted=True)
    return unaided if unaided.n else None


@dataclass(frozen=True)
class Answers:
    """A source's answers at one level, by print. `assisted` and `uncovered` are among them.

    `lacking` says why some other prints have none, in words that read on from a count. `made_by`
    has, for the adjudicated truth, whose labels make each answer.
    """

    answers: dict[int, Answer]
    assisted: Set[int] = frozenset()
    uncovered: Set[int] = frozenset()
    lacking: dict[int, str] = field(default_factory=dict)
    made_by: dict[int, list[Rater]] = field(default_factory=dict)


def _made_by(
    case: Case, true: Answers, pairs: list[AnswerPair], level: Level, shown: Set[int]
) -> list[str]:
    """Sentences that say whose labels make the adjudicated truth of the counted prints."""
    classed = {pair.key for pair in pairs if pair.truth.at(level) is not None}
    counts = Counter(
        rater for n, raters in true.made_by.items() if n in classed for rater in raters
    )

    def listed(role: Role) -> str:
        return ", ".join(f"{r.name} ({n:,})" for r, n in counts.items() if r.role is role)

    sentences = []
    if agreed := listed(Role.EXAMINER):
        sentences.append(f"The truth is made by the agreeing labels of {agreed}.")
    if ruled := listed(Role.ADJUDICATOR):
        sentences.append(f"Rulings in the truth, made with the opinions in view: {ruled}.")
    others = [r.name for r in raters_of(case, Role.EXAMINER, shown) if r not in counts]
    if agreed and others:
        sentences.append(f"No part of it is from the labels of {', '.join(others)}.")
    return sentences


def _pair(
    true: Answers,
    said: Answers,
    level: Level,
    lacking: str,
    shown: Set[int],
    fingers: dict[int, str],
    include: bool,
) -> _Paired:
    both = true.answers.keys() & said.answers.keys()
    classed = {n for n in both if true.answers[n].at(level) is not None}
    aided = both & (true.assisted | said.assisted)
    kept = both if include or classed <= aided else both - aided
    labels = BLIND if not classed & kept & aided else MIXED if classed - aided else ASSISTED_ONLY

    def reason(n: int) -> str:
        if n in both:
            return ASSISTED
        return said.lacking.get(n, lacking) if n in true.answers else true.lacking.get(n, NO_TRUTH)

    return _Paired(
        [AnswerPair(n, true.answers[n], said.answers[n], fingers.get(n)) for n in sorted(kept)],
        labels,
        Counter(map(reason, sorted(shown - kept))),
        sum(len(classed & kept & side.uncovered) for side in (true, said)),
    )


@dataclass(frozen=True)
class ComparisonRequest:
    """What is None, or no longer in the case, gives way to the usual choice.

    `unblinded`: the figures are wanted even though a blind session is under way.
    """

    predicted: AnswerSource | None = None
    truth: AnswerSource | None = None
    level: Level | None = None
    assisted: bool = False
    unblinded: bool = False


@dataclass(frozen=True)
class CaseComparison:
    """`sides` and `truths` are what there is to choose from.

    `lacking` has the settings of the method compared, and of the published rules, if a print that
    may be shown has no verdict by them.
    """

    report: Report
    predicted: AnswerSource
    truth: Rater
    sides: list[AnswerSource]
    truths: list[Rater]
    lacking: dict[AnyMethod, Settings] = field(default_factory=dict)


@dataclass(frozen=True)
class ComparisonResult:
    """There is no `comparison` while the figures are `withheld`, or while there is no truth."""

    comparison: CaseComparison | None = None
    withheld: bool = False
    hidden: int = 0


def run_comparison(case: Case, wishes: ComparisonRequest) -> ComparisonResult:
    state = case.state
    sessions = () if wishes.unblinded or state.package else blinding.blind_sessions(case)
    if any(blinding.unlabelled_mask(case, session).any() for session in sessions):
        return ComparisonResult(withheld=True)
    shown = visible_prints(case)
    hidden = len(state.prints) - len(shown)
    if not (truths := available_truths(case, shown)):
        return ComparisonResult(hidden=hidden)
    sides: list[AnswerSource] = [*methods_of(state.settings)]
    sides += (truth for truth in truths if truth != ADJUDICATED)
    predicted = next((one for one in sides if one == wishes.predicted), state.settings.method)
    truth = next((one for one in truths if one == wishes.truth), None) or default_truth(
        case, truths
    )
    report = compare(case, predicted, truth, wishes.level, assisted=wishes.assisted)
    methods = [one for one in (predicted, Method.PUBLISHED) if isinstance(one, AnyMethod)]
    wanted = {method: settings_for(case, method) for method in methods}
    lacking = {method: one for method, one in wanted.items() if shown.difference(case.briefs(one))}
    return ComparisonResult(
        CaseComparison(report, predicted, truth, sides, truths, lacking), hidden=hidden
    )


def visible_prints(case: Case) -> set[int]:
    return set(case.state.prints).difference(blinding.hidden_prints(case))


def source_name(source: AnswerSource) -> str:
    if isinstance(source, AnyMethod):
        return f"Method “{source}”"
    if source.role is Role.ADJUDICATOR:
        return "Adjudicated truth"
    return f"Import “{source.name}”" if source.role is Role.IMPORT else source.name


def settings_for(case: Case, method: AnyMethod) -> Settings:
    return replace(case.state.settings, method=method)


def raters_of(case: Case, role: Role, shown: Set[int]) -> list[Rater]:
    labels = case.state.labels
    return [r for r in labels.raters(role) if any(labels.latest(r, n) for n in shown)]


def available_truths(case: Case, shown: Set[int]) -> list[Rater]:
    """What can serve as the truth, the most authoritative first."""
    examiners = raters_of(case, Role.EXAMINER, shown)
    settled = len(examiners) > 1 or bool(raters_of(case, Role.ADJUDICATOR, shown))
    return [*[ADJUDICATED] * settled, *examiners, *raters_of(case, Role.IMPORT, shown)]


def finger_names(case: Case) -> dict[int, str]:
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


def answer_of(brief: VerdictSummary) -> Answer:
    """A verdict with its details. A method is asked for them all."""
    details = dict(
        zip(DETAIL_LEVELS, (brief.subclass, brief.ridge_count, brief.tracing), strict=True)
    )
    answer = brief.answer
    return answer.detailed({d: v if answer.admits(d, v) else None for d, v in details.items()})


def truth_for(
    case: Case, scored: AnswerSource, truth: Rater, level: Level, shown: Set[int]
) -> Answers:
    """As much of a truth as the labels of whoever is `scored` had no part in."""
    if scored == truth:
        return Answers(
            {}, lacking=dict.fromkeys(answers_by(case, truth, level, shown).answers, OWN_TRUTH)
        )
    if truth == ADJUDICATED and isinstance(scored, Rater) and scored.role is Role.EXAMINER:
        return _adjudicated(case, level, shown, scored.name)
    if truth.role is Role.IMPORT and isinstance(scored, Rater) and scored.role is Role.EXAMINER:
        own = {
            n
            for n, label in case.state.labels.of(truth, Level.BASIC).items()
            if n in shown and scored.name.casefold() in map(str.casefold, label.opinions)
        }
        others = answers_by(case, truth, level, shown - own)
        return replace(others, lacking=others.lacking | dict.fromkeys(own, OWN_TRUTH))
    return answers_by(case, truth, level, shown)


def answers_by(case: Case, source: AnswerSource, level: Level, shown: Set[int]) -> Answers:
    if isinstance(source, AnyMethod):
        briefs = case.briefs(settings_for(case, source)).items()
        detailed = level in DETAIL_LEVELS
        return Answers({n: answer_of(b) if detailed else b.answer for n, b in briefs if n in shown})
    if source.role is Role.ADJUDICATOR:
        return _adjudicated(case, level, shown, None)
    # An import has one label for a print, and the evaluation says which detail that lacks.
    asked = Level.BASIC if level in DETAIL_LEVELS and source.role is Role.IMPORT else level
    labels = {
        n: one for n, one in adjudication.opinions_of(case, source, asked).items() if n in shown
    }
    return Answers(
        {n: label.answer for n, label in labels.items()},
        {n for n, label in labels.items() if label.assisted},
        {n for n, label in labels.items() if label.uncovered},
        _coarser(case, [source], level, shown - labels.keys()),
    )


def _coarser(case: Case, who: list[Rater], level: Level, prints: Set[int]) -> dict[int, str]:
    """Those of `prints` that have a label at some other level."""
    labelled = (n for n in prints if any(case.state.labels.latest(rater, n) for rater in who))
    return dict.fromkeys(labelled, NO_DETAIL if level in DETAIL_LEVELS else COARSER)


def _adjudicated(case: Case, level: Level, shown: Set[int], without: str | None) -> Answers:
    given = adjudication.panel_opinions(case, level)
    settled = adjudication.settle(case, level, given, without=without)
    answers = {n: answer for n, (answer, _) in settled.items() if n in shown}
    behind = {n: settled[n][1] for n in answers}
    lacking = _coarser(case, case.state.labels.raters(Role.EXAMINER), level, shown - answers.keys())
    for n in lacking:
        if n in given:
            lacking[n] = UNSETTLED if given[n][1:] else "with only one examiner’s label"
        elif adjudication.opinions_on(case, n, level):
            lacking[n] = "labelled only by examiners who do not make the truth"
    if without is not None:
        own = (adjudication.settle(case, level, given).keys() & shown) - answers.keys()
        lacking |= dict.fromkeys(own, OWN_TRUTH)
    return Answers(
        answers,
        {n for n, labels in behind.items() if any(label.assisted for label in labels)},
        {n for n, labels in behind.items() if any(label.uncovered for label in labels)},
        lacking,
        {n: [label.rater for label in labels] for n, labels in behind.items()},
    )
