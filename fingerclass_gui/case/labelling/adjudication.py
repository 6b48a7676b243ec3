"""The examiners' opinions on each print, whose of them count, and the adjudicated truth.

The *panel* of a print is the examiners whose opinions make its truth. Unless the case names them,
they are the first to have labelled it: see `of_panel`.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from fingerclass_gui.case.labelling.blinding import known_spelling
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.domain.labels import Answer, Label, Level, Rater, Role, at_level, compatible
from fingerclass_gui.store.case import Case


def opinions_on(case: Case, print_id: int, level: Level) -> list[Label]:
    """Each examiner's label for a print: their last blind one, or else their last."""
    labels = case.state.labels
    found = (
        labels.latest(rater, print_id, level, blind=True) or labels.latest(rater, print_id, level)
        for rater in labels.raters(Role.EXAMINER)
    )
    return [label for label in found if label]


def opinions_of(case: Case, rater: Rater, level: Level) -> dict[int, Label]:
    """A rater's last blind label for each print, or else their last."""
    labels = case.state.labels
    last = labels.of(rater, level)
    aided = any(label.assisted for label in last.values())
    return last | labels.of(rater, level, blind=True) if aided else last


def set_panel(case: Case, names: Iterable[str] | None) -> None:
    """Name the examiners whose labels make the adjudicated truth. None leaves it to the case."""
    chosen = None
    if names is not None:
        known = [rater.name for rater in case.state.labels.raters(Role.EXAMINER)]
        chosen = sorted({known_spelling(" ".join(name.split()), known) for name in names})
        if unknown := [name for name in chosen if name not in known]:
            choices = ", ".join(known) or "nobody yet"
            raise CaseError(f"There are no labels by {unknown[0]}. Choose from: {choices}.")
        if len(chosen) < 2:
            raise CaseError("The adjudicated truth needs at least two examiners.")
    if chosen != case.state.panel:
        case.record("panel", examiners=chosen)


def of_panel(case: Case, opinions: list[Label]) -> list[Label]:
    """Those of one print's opinions that make its truth.

    A ruling, or a look at the figures, closes a round, and an examiner belongs to the round of
    their first label of this print. Rounds count in order until it has two opinions, blind ones if
    it can, so a label that comes later cannot reopen what was settled.
    """
    if case.state.panel is not None:
        return [label for label in opinions if label.rater.name in case.state.panel]
    if len(opinions) <= 2:
        return opinions
    round_of = case.state.round_of
    last = sorted(map(round_of, _counting(opinions)))[1]
    return [label for label in opinions if round_of(label) <= last]


def panel_opinions(case: Case, level: Level) -> dict[int, list[Label]]:
    """The panel's opinions on every print that has any."""
    found: defaultdict[int, list[Label]] = defaultdict(list)
    for rater in case.state.labels.raters(Role.EXAMINER):
        for print_id, label in opinions_of(case, rater, level).items():
            found[print_id].append(label)
    counted = ((n, of_panel(case, found[n])) for n in case.state.prints if n in found)
    return {n: opinions for n, opinions in counted if opinions}


def agree(opinions: list[Label], level: Level) -> bool:
    return len({_stance(label.answer, level) for label in _counting(opinions)}) == 1


def _counting(opinions: list[Label]) -> list[Label]:
    """Beside two blind labels an assisted one has no say: it would echo the method under test."""
    blind = [label for label in opinions if not label.assisted]
    return blind if len(blind) > 1 else opinions


def _stance(answer: Answer, level: Level) -> Hashable:
    """Where neither has a count, or a tracing, the pattern is no matter at that level."""
    if not level.details:
        return answer.at(level)
    details = tuple(map(answer.at, level.details))
    idle = level in (Level.RIDGE_COUNT, Level.TRACING) and details == (None,)
    return None if idle else (answer.at(Level.PATTERN), details)


def rulings(case: Case, level: Level, *, without: str | None = None) -> dict[int, Label]:
    """The ruling on each print: the last one made without the verdict, or else the last.

    `without` names an examiner. Their own rulings, and those that saw their opinion, are ignored.
    """
    adjudicators = case.state.labels.raters(Role.ADJUDICATOR)
    every = (one for rater in adjudicators for one in opinions_of(case, rater, level).values())
    kept = (one for one in every if without not in (one.rater.name, *one.opinions))
    return {one.print_id: one for one in sorted(kept, key=lambda x: (not x.assisted, x.entry))}


def conflicting_prints(case: Case, level: Level) -> list[int]:
    """The prints on which the panel differs and nobody has ruled."""
    ruled, given = rulings(case, level), panel_opinions(case, level)
    return [n for n, opinions in given.items() if n not in ruled and not agree(opinions, level)]


def adjudicated_truth(case: Case, level: Level, *, blind: bool = True) -> dict[int, Answer]:
    """The ruling on each print, or else the class on which its panel, of two or more, all agree.

    With `blind`, neither an assisted label nor a ruling made after seeing the verdict counts.
    """
    settled = settle(case, level, panel_opinions(case, level))
    return {
        n: answer
        for n, (answer, behind) in settled.items()
        if not (blind and any(label.assisted for label in behind))
    }


def settle(
    case: Case, level: Level, given: dict[int, list[Label]], *, without: str | None = None
) -> dict[int, tuple[Answer, list[Label]]]:
    """Each settled print's true answer and the labels that make it, from its `panel_opinions`.

    `without` names an examiner whose labels must neither make a truth nor unmake one.
    """
    truth, coarse = {}, rulings(case, Level.BASIC, without=without)
    for print_id, opinions in given.items():
        counted = _counting([label for label in opinions if label.rater.name != without])
        if len(counted) < 2 or not agree(counted, level):
            continue
        first, ruling = counted[0].answer, coarse.get(print_id)
        class_ = at_level(first.class_, level.of_class)
        if ruling and not ruling.assisted and not compatible(class_, ruling.answer.class_):
            continue  # a ruling went against it
        # A reference makes a verdict easier to get right, so it stands only if all gave it.
        shared = all(label.answer.reference == first.reference for label in counted)
        details = {detail: first.details[detail] for detail in level.details}
        reference = first.reference if shared else None
        truth[print_id] = Answer(level.of_class, class_, reference, details=details), counted
    for print_id, ruling in rulings(case, level, without=without).items():
        blind_truth = print_id in truth and not any(one.assisted for one in truth[print_id][1])
        if print_id in case.state.prints and not (ruling.assisted and blind_truth):
            truth[print_id] = ruling.answer, [ruling]
    return truth
