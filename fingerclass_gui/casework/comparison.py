"""Any method, examiner or import of a case, held against any truth in it.

Prints that are hidden from whoever is at work are in no figure: they are only counted.
"""

from collections import Counter
from collections.abc import Set
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from fingerclass_gui import __version__
from fingerclass_gui.casework import opinions, sources
from fingerclass_gui.casework.blinding import hidden, review
from fingerclass_gui.casework.sources import ADJUDICATED, Said, Source
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.domain.labels import CLASS_LEVELS, DETAILS, Level, Rater, Role
from fingerclass_gui.domain.settings import AnyMethod, Method, ModelFile
from fingerclass_gui.evaluation import Pair, evaluate
from fingerclass_gui.evaluation.agreement import Agreement, agreement
from fingerclass_gui.evaluation.pairs import as_predictions
from fingerclass_gui.evaluation.thresholds import sweeps
from fingerclass_gui.provenance import verdict_digest
from fingerclass_gui.report.results import ASSISTED, ASSISTED_ONLY, BLIND, HIDDEN, MIXED, Report
from fingerclass_gui.store import bodies
from fingerclass_gui.store.case import Case

# Why a print is left out.
NO_TRUTH, NO_VERDICT, NO_LABEL = "with no true label", "with no verdict", "with no label to compare"
UNCOVERED = "Labels given after looking outside the ridge area: {:,}."
MIRRORED = "Prints that an examiner mirrored, which swaps left and right loops: {:,}."
LAPSED = (
    "Labels not counted, because their print was since mirrored or moved to another finger: {:,}."
)


class _Paired(NamedTuple):
    pairs: list[Pair]
    labels: str
    set_aside: Counter[str]
    uncovered: int


def compare(
    case: Case,
    predicted: Source,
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
        review(case)
    if isinstance(predicted, str):
        predicted = Method(predicted)
    shown, fingers = sources.shown_prints(case), sources.fingers(case)
    level = Level(level or usual_level(case, predicted, truth))
    true = sources.truth_for(case, predicted, truth, level, shown)

    def against(source: Source) -> _Paired:
        lacking = NO_VERDICT if isinstance(source, AnyMethod) else NO_LABEL
        said = sources.said(case, source, level, shown)
        if isinstance(source, Rater) and source.role is Role.IMPORT:
            answers = zip(said.answers, as_predictions(said.answers.values(), level), strict=True)
            said = replace(said, answers=dict(answers))
        return _pair(true, said, level, lacking, shown, fingers, assisted)

    paired, published = against(predicted), sources.settings_for(case, Method.PUBLISHED)
    method = predicted if isinstance(predicted, AnyMethod) else None
    settings = bodies.from_settings(sources.settings_for(case, method)) if method else None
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
    if briefs and level not in DETAILS:
        ruled = (paired if method is Method.PUBLISHED else against(Method.PUBLISHED)).pairs
    hashes = {"case history": case.head.hash}
    if isinstance(method, ModelFile):
        hashes["model"] = method.sha256
    return Report(
        evaluate(paired.pairs, level),
        sources.name_of(truth),
        sources.name_of(predicted),
        labels=paired.labels if examiners or paired.labels != BLIND else "Imported labels",
        method=str(method) if method else None,
        method_version=__version__ if method else None,
        method_digest=verdict_digest(method) if method else None,
        settings=settings and {key: value for key, value in settings.items() if key != "method"},
        hashes=hashes,
        set_aside={HIDDEN: len(case.state.prints) - len(shown), **paired.set_aside},
        notes=(*made_by, *(note for note, applies in notes.items() if applies)),
        sweeps=sweeps(ruled, briefs, level, published.thresholds),
        agreement=examiner_agreement(case, level, assisted=assisted),
        conflicts=len(shown.intersection(opinions.conflicts(case, level))),
    )


def usual_truth(case: Case, truths: list[Rater]) -> Rater:
    """The first of `sources.truths`, but the adjudicated one only once it has a print."""
    if truths[0] == ADJUDICATED and truths[1:]:
        shown, level = sources.shown_prints(case), usual_level(case, ADJUDICATED)
        given = (opinions.of_panel(case, opinions.opinions_on(case, n, level)) for n in shown)
        agreed = any(labels[1:] and opinions.agree(labels, level) for labels in given)
        if not agreed and shown.isdisjoint(opinions.rulings(case, level)):
            return truths[1]
    return truths[0]


def usual_level(case: Case, *sides: Source) -> Level:
    """The finest level at which an import has all of its labels, and examiners most of theirs."""
    labels, size = case.state.labels, case.state.size
    shown = case.state.prints.numbers.mask(size) & ~hidden(case).mask(size)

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
    shown = sources.shown_prints(case)
    if len(examiners := sources.raters(case, Role.EXAMINER, shown)) < 2:
        return None
    every = {rater.name: sources.said(case, rater, level, shown) for rater in examiners}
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


def _made_by(case: Case, true: Said, pairs: list[Pair], level: Level, shown: Set[int]) -> list[str]:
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
    others = [r.name for r in sources.raters(case, Role.EXAMINER, shown) if r not in counts]
    if agreed and others:
        sentences.append(f"No part of it is from the labels of {', '.join(others)}.")
    return sentences


def _pair(
    true: Said,
    said: Said,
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
        [Pair(n, true.answers[n], said.answers[n], fingers.get(n)) for n in sorted(kept)],
        labels,
        Counter(map(reason, sorted(shown - kept))),
        sum(len(classed & kept & side.uncovered) for side in (true, said)),
    )
