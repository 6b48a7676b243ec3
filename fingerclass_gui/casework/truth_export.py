"""One rater's labels, found by name, or the adjudicated truth, as CSV."""

from collections import defaultdict
from collections.abc import Collection

from fingerclass_gui.casework import sources
from fingerclass_gui.casework.blinding import review
from fingerclass_gui.casework.comparison import usual_level
from fingerclass_gui.casework.label_exchange import exported, labels_csv
from fingerclass_gui.casework.opinions import panel_opinions, settle
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.domain.labels import DETAILS, Answer, Label, Rater, Role
from fingerclass_gui.formats.labels.writing import to_csv
from fingerclass_gui.store.case import Case

ADJUDICATED = "adjudicated"


def label_sets(case: Case) -> list[str]:
    """The names that `label_set_csv` takes."""
    raters = case.state.labels.raters
    return [*(r.name for r in raters(Role.EXAMINER) + raters(Role.IMPORT)), ADJUDICATED]


def rater_named(case: Case, name: str) -> Rater:
    """The examiner, import or adjudicated truth of that name. Raises CaseError."""
    for role in (Role.EXAMINER, Role.IMPORT):
        for rater in case.state.labels.raters(role):
            if rater.name.casefold() == name.casefold():
                return rater
    if name.casefold() == ADJUDICATED:
        return sources.ADJUDICATED
    raise CaseError(f"There are no labels by {name}. Choose from: {', '.join(label_sets(case))}.")


def label_set_csv(case: Case, name: str, *, leave_out: Collection[int] = ()) -> bytes:
    """A file that can serve as the truth: one answer for each print.

    The adjudicated truth is at the level of most labels, without the prints that are unsettled,
    but with every print for which one of the FBI's details is settled.
    """
    if (named := rater_named(case, name)) != sources.ADJUDICATED:
        return labels_csv(case, named, leave_out=leave_out)
    review(case, "labels")
    truth: dict[int, Answer] = {}
    made_by: defaultdict[int, list[str]] = defaultdict(list)
    for level in (usual_level(case, sources.ADJUDICATED), *DETAILS):
        for n, (answer, behind) in settle(case, level, panel_opinions(case, level)).items():
            if level.applies_to(answer.class_) or level not in DETAILS:
                if any(label.assisted for label in behind):
                    continue
                truth[n] = truth.get(n, answer).inheriting([answer])
                made_by[n] += (name for one in behind for name in (one.rater.name, *one.opinions))
    rater = Rater(Role.ADJUDICATOR, ADJUDICATED)
    labels = (
        Label("", "", n, rater, truth[n], opinions=tuple(dict.fromkeys(made_by[n])))
        for n in sorted(truth.keys() - set(leave_out))
    )
    return to_csv(exported(case, label) for label in labels)
