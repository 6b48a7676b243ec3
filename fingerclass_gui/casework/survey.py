"""All that a case has to say of one comparison, worked out in one go on any thread."""

from dataclasses import dataclass, field

from fingerclass_gui.casework import blinding, sources
from fingerclass_gui.casework.comparison import compare, usual_truth
from fingerclass_gui.casework.sources import Source
from fingerclass_gui.domain.labels import Level, Rater
from fingerclass_gui.domain.settings import AnyMethod, Method, Settings, methods_of
from fingerclass_gui.report.results import Report
from fingerclass_gui.store.case import Case


@dataclass(frozen=True)
class Wishes:
    """What is None, or no longer in the case, gives way to the usual choice.

    `unblinded`: the figures are wanted even though a blind session is under way.
    """

    predicted: Source | None = None
    truth: Source | None = None
    level: Level | None = None
    assisted: bool = False
    unblinded: bool = False


@dataclass(frozen=True)
class Comparison:
    """`sides` and `truths` are what there is to choose from.

    `lacking` has the settings of the method compared, and of the published rules, if a print that
    may be shown has no verdict by them.
    """

    report: Report
    predicted: Source
    truth: Rater
    sides: list[Source]
    truths: list[Rater]
    lacking: dict[AnyMethod, Settings] = field(default_factory=dict)


@dataclass(frozen=True)
class Survey:
    """There is no `comparison` while the figures are `withheld`, or while there is no truth."""

    comparison: Comparison | None = None
    withheld: bool = False
    hidden: int = 0


def survey(case: Case, wishes: Wishes) -> Survey:
    state = case.state
    sessions = () if wishes.unblinded or state.package else blinding.blind_sessions(case)
    if any(blinding.waiting(case, session).any() for session in sessions):
        return Survey(withheld=True)
    shown = sources.shown_prints(case)
    hidden = len(state.prints) - len(shown)
    if not (truths := sources.truths(case, shown)):
        return Survey(hidden=hidden)
    sides: list[Source] = [*methods_of(state.settings)]
    sides += (truth for truth in truths if truth != sources.ADJUDICATED)
    predicted = next((one for one in sides if one == wishes.predicted), state.settings.method)
    truth = next((one for one in truths if one == wishes.truth), None) or usual_truth(case, truths)
    report = compare(case, predicted, truth, wishes.level, assisted=wishes.assisted)
    methods = [one for one in (predicted, Method.PUBLISHED) if isinstance(one, AnyMethod)]
    wanted = {method: sources.settings_for(case, method) for method in methods}
    lacking = {method: one for method, one in wanted.items() if shown.difference(case.briefs(one))}
    return Survey(Comparison(report, predicted, truth, sides, truths, lacking), hidden=hidden)
