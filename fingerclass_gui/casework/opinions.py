"""What the examiners think of each print, where they differ, and the truth that comes of it."""

from collections import defaultdict
from collections.abc import Hashable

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


def opinions(case: Case, level: Level) -> dict[int, list[Label]]:
    """The opinions on every print that has any."""
    found: defaultdict[int, list[Label]] = defaultdict(list)
    for rater in case.state.labels.raters(Role.EXAMINER):
        for print_id, label in opinions_of(case, rater, level).items():
            found[print_id].append(label)
    return {n: found[n] for n in case.state.prints if n in found}


def agree(labels: list[Label], level: Level) -> bool:
    """Beside two blind labels an assisted one has no say: it would echo the method under test."""
    blind = [label for label in labels if not label.assisted]
    counted = blind if len(blind) > 1 else labels
    return len({_stance(label.answer, level) for label in counted}) == 1


def _stance(answer: Answer, level: Level) -> Hashable:
    """Where neither has a count, or a tracing, the pattern is no matter at that level."""
    if not level.details:
        return answer.at(level)
    details = tuple(map(answer.at, level.details))
    idle = level in (Level.RIDGE_COUNT, Level.TRACING) and details == (None,)
    return None if idle else (answer.at(Level.PATTERN), details)


def rulings(case: Case, level: Level) -> dict[int, Label]:
    """The last adjudication of each print, whoever made it."""
    labels = case.state.labels
    every = (one for r in labels.raters(Role.ADJUDICATOR) for one in labels.of(r, level).values())
    return {label.print_id: label for label in sorted(every, key=lambda label: label.at)}


def conflicts(case: Case, level: Level) -> list[int]:
    """The prints on which examiners differ and nobody has ruled."""
    ruled = rulings(case, level)
    return [
        n for n, all_ in opinions(case, level).items() if n not in ruled and not agree(all_, level)
    ]


def adjudicated(case: Case, level: Level, *, blind: bool = True) -> dict[int, Answer]:
    """The ruling on each print, or else the class on which two or more examiners all agree.

    With `blind`, neither an assisted label nor a ruling made after seeing the verdict counts.
    """
    return settle(case, level, opinions(case, level), blind=blind)


def settle(
    case: Case, level: Level, given: dict[int, list[Label]], *, blind: bool
) -> dict[int, Answer]:
    """`adjudicated`, for a caller who has the `opinions` already."""
    truth, coarse = {}, rulings(case, Level.BASIC)
    for print_id, labels in given.items():
        counted = [label for label in labels if not label.assisted]
        if len(counted) < 2 and not blind:
            counted = labels
        if len(counted) < 2 or not agree(labels, level):
            continue
        first, ruling = counted[0].answer, coarse.get(print_id)
        class_ = at_level(first.class_, level.of_class)
        if ruling and not compatible(class_, ruling.answer.class_):
            continue  # a ruling went against it
        # A reference makes a verdict easier to get right, so it stands only if all gave it.
        shared = all(label.answer.reference == first.reference for label in counted)
        details = {detail: first.details[detail] for detail in level.details}
        truth[print_id] = Answer(
            level.of_class, class_, first.reference if shared else None, details=details
        )
    for print_id, ruling in rulings(case, level).items():
        truth.pop(print_id, None)
        if print_id in case.state.prints and not (blind and ruling.assisted):
            truth[print_id] = ruling.answer
    return truth
