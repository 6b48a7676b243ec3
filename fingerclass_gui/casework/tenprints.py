"""Each subject's ten fingers, as people, corrections and the machine have classified them."""

from collections.abc import Iterable, Set
from dataclasses import replace

from fingerclass_gui.casework.blinding import hidden, sighting
from fingerclass_gui.casework.conclusions import conclusion
from fingerclass_gui.casework.impressions import impression_of
from fingerclass_gui.casework.loading import with_file_impression
from fingerclass_gui.casework.subjects import Subject, conditions, place_of, stored_states, subjects
from fingerclass_gui.domain.cases import CasePrint, Condition
from fingerclass_gui.domain.fingers import Finger
from fingerclass_gui.domain.tenprint import Tenprint
from fingerclass_gui.store.case import Case


def tenprints(case: Case) -> list[Tenprint]:
    """One for each subject in sight. It analyses the prints that were corrected, so it takes time.

    Whoever shows one to an examiner must first record that with `record_look`.
    """
    unseen = hidden(case)
    return [_tenprint(case, subject, unseen) for subject in subjects_in_sight(case)]


def tenprint_of(case: Case, subject: Subject) -> Tenprint:
    return _tenprint(case, subject, hidden(case))


def subjects_in_sight(case: Case) -> list[Subject]:
    """Those with a print that is not hidden from whoever is at work."""
    unseen = hidden(case)
    return [one for one in subjects(case) if any(p.id not in unseen for p in one.prints)]


def on_card(subject: Subject, unseen: Set[int]) -> list[CasePrint]:
    """The prints that show. One hidden print hides its finger, whose others would give it away."""
    off = {None, *(place_of(one) for one in subject.prints if one.id in unseen)}
    return [one for one in subject.prints if place_of(one) not in off]


def withheld(case: Case) -> set[int]:
    """The hidden prints, and the other prints of their fingers."""
    unseen = hidden(case)
    found = set(unseen)
    for subject in subjects(case) if found else ():
        placed = {one.id for one in subject.prints if place_of(one)}
        found |= placed - {one.id for one in on_card(subject, unseen)}
    return found


def is_scarred(case: Case, print_: CasePrint) -> bool:
    """Whether its finger is scarred on its subject's card."""
    if finger := place_of(with_file_impression(case, print_)):
        for subject in subjects(case):
            if any(one.id == print_.id for one in subject.prints):
                labelled = _labelled(case, on_card(subject, hidden(case)))
                return conditions(case, subject, *labelled)[finger] is Condition.SCARRED
    return False


def record_look(case: Case, card: Tenprint) -> None:
    """Record, before it is shown, that whoever is at work sees its verdicts and others' labels."""
    changes = []
    for number in card.print_ids:
        changes += sighting(case, number)
        if (people := conclusion(case, number)) and set(people.by) - {case.examiner}:
            changes += sighting(case, number, labels=True)
    case.record_all(changes)


def _labelled(case: Case, prints: Iterable[CasePrint]) -> tuple[set[int], set[int]]:
    """The fingers with a print that people call scarred, and those with one that they classed."""
    scarred, classed = set[int](), set[int]()
    for print_ in prints:
        if (finger := place_of(print_)) and (said := conclusion(case, print_.id)):
            if said.scarred:
                scarred.add(finger)
            elif said.by and not said.unclassifiable:
                classed.add(finger)
    return scarred, classed


def _tenprint(case: Case, subject: Subject, unseen: Set[int]) -> Tenprint:
    subject = replace(subject, prints=tuple(with_file_impression(case, p) for p in subject.prints))
    shown, claimed = on_card(subject, unseen), set(map(place_of, subject.prints))
    fingers, stored = [], stored_states(case, subject)
    for number, condition in conditions(case, subject, *_labelled(case, shown)).items():
        own = tuple(impression_of(case, one) for one in shown if place_of(one) == number)
        is_hidden = number in claimed and not own
        in_file = number in stored.amputated, number in stored.scarred
        fingers.append(Finger(number, own, condition, is_hidden, *in_file))
    unplaced = (one.id for one in subject.prints if not place_of(one) and one.id not in unseen)
    return Tenprint(subject.name, tuple(fingers), subject.key, tuple(unplaced))
