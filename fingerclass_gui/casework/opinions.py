"""What the examiners think of each print, where they differ, and the truth that comes of it."""

from fingerclass_gui.domain.labels import Answer, Label, Level, Role, at_level
from fingerclass_gui.store.case import Case


def opinions_on(case: Case, print_id: int, level: Level) -> list[Label]:
    """Each examiner's label for a print: their last blind one, or else their last."""
    labels = case.state.labels
    found = (
        labels.latest(rater, print_id, level, blind=True) or labels.latest(rater, print_id, level)
        for rater in labels.raters(Role.EXAMINER)
    )
    return [label for label in found if label]


def opinions(case: Case, level: Level) -> dict[int, list[Label]]:
    """The opinions on every print that has any."""
    return {n: labels for n in case.state.prints if (labels := opinions_on(case, n, level))}


def agree(labels: list[Label], level: Level) -> bool:
    """Beside two blind labels an assisted one has no say: it would echo the method under test."""
    blind = [label for label in labels if not label.assisted]
    counted = blind if len(blind) > 1 else labels
    return len({at_level(label.answer.class_, level) for label in counted}) == 1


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
    truth, coarse = {}, rulings(case, Level.BASIC)
    for print_id, labels in opinions(case, level).items():
        counted = [label for label in labels if not label.assisted]
        if len(counted) < 2 and not blind:
            counted = labels
        if len(counted) < 2 or not agree(labels, level):
            continue
        class_, ruling = at_level(counted[0].answer.class_, level), coarse.get(print_id)
        if ruling and at_level(class_, ruling.answer.level) != ruling.answer.class_:
            continue  # a ruling went against it
        # A reference makes a verdict easier to get right, so it stands only if all gave it.
        references = {label.answer.reference for label in counted}
        truth[print_id] = Answer(level, class_, references.pop() if len(references) == 1 else None)
    for print_id, ruling in rulings(case, level).items():
        truth.pop(print_id, None)
        if print_id in case.state.prints and not (blind and ruling.assisted):
            truth[print_id] = ruling.answer
    return truth
