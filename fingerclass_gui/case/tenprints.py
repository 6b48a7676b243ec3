"""REWRITE THIS DOCSTRING.

Each subject's ten fingers, as people, corrections and the machine have classified them.

A print's class for a card: people's conclusion, or else the corrected or machine's verdict.
"""

from collections.abc import Iterable, Set
from dataclasses import replace

from fingerclass_gui.case.labelling.adjudication import opinions_on
from fingerclass_gui.case.labelling.blinding import hidden_prints
from fingerclass_gui.case.labelling.conclusions import Conclusion, conclusion
from fingerclass_gui.case.prints import with_file_impression
from fingerclass_gui.case.subjects import (
    CaseSubject,
    card_finger,
    finger_conditions,
    is_plain,
    stored_states,
    subjects,
)
from fingerclass_gui.case.verdicts import current_verdict
from fingerclass_gui.domain.cases import CasePrint, FingerCondition
from fingerclass_gui.domain.labels import DETAIL_LEVELS, Level, class_words, compatible
from fingerclass_gui.domain.tenprint import ClassBasis, Impression, Tenprint, TenprintFinger
from fingerclass_gui.store.case import Case


def tenprints(case: Case) -> list[Tenprint]:
    """One for each subject in sight. It analyses the prints that were corrected, so it takes time.

    Whoever shows one to an examiner must first record that with `record_look`.
    """
    unseen = hidden_prints(case)
    return [_tenprint(case, subject, unseen) for subject in visible_subjects(case)]


def tenprint_of(case: Case, subject: CaseSubject) -> Tenprint:
    return _tenprint(case, subject, hidden_prints(case))


def visible_subjects(case: Case) -> list[CaseSubject]:
    """Those with a print that is not hidden from whoever is at work."""
    unseen = hidden_prints(case)
    return [one for one in subjects(case) if any(p.id not in unseen for p in one.prints)]


def on_card(subject: CaseSubject, unseen: Set[int]) -> list[CasePrint]:
    """The prints that show. One hidden print hides its finger, whose others would give it away."""
    off = {None, *(card_finger(one) for one in subject.prints if one.id in unseen)}
    return [one for one in subject.prints if card_finger(one) not in off]


def withheld_prints(case: Case) -> set[int]:
    """The hidden prints, and the other prints of their fingers."""
    unseen = hidden_prints(case)
    found = set(unseen)
    for subject in subjects(case) if found else ():
        placed = {one.id for one in subject.prints if card_finger(one)}
        found |= placed - {one.id for one in on_card(subject, unseen)}
    return found


def is_scarred(case: Case, print_: CasePrint) -> bool:
    """Whether its finger is scarred on its subject's card."""
    if finger := card_finger(with_file_impression(case, print_)):
        for subject in subjects(case):
            if any(one.id == print_.id for one in subject.prints):
                labelled = _labelled(case, on_card(subject, hidden_prints(case)))
                return (
                    finger_conditions(case, subject, *labelled)[finger] is FingerCondition.SCARRED
                )
    return False


def record_card_seen(case: Case, card: Tenprint) -> None:
    """Record, before it is shown, that whoever is at work sees its verdicts and others' labels."""
    with case.transaction():
        for number in card.print_ids:
            case.sightings.see([number])
            if (people := conclusion(case, number)) and set(people.by) - {case.examiner}:
                case.sightings.see([number], labels=True)


def _labelled(case: Case, prints: Iterable[CasePrint]) -> tuple[set[int], set[int]]:
    """The fingers with a print that people call scarred, and those with one that they classed."""
    scarred, classed = set[int](), set[int]()
    for print_ in prints:
        if (finger := card_finger(print_)) and (said := conclusion(case, print_.id)):
            if said.scarred:
                scarred.add(finger)
            elif said.by and not said.unclassifiable:
                classed.add(finger)
    return scarred, classed


def _tenprint(case: Case, subject: CaseSubject, unseen: Set[int]) -> Tenprint:
    subject = replace(subject, prints=tuple(with_file_impression(case, p) for p in subject.prints))
    shown, claimed = on_card(subject, unseen), set(map(card_finger, subject.prints))
    fingers, stored = [], stored_states(case, subject)
    for number, condition in finger_conditions(case, subject, *_labelled(case, shown)).items():
        own = tuple(impression_of(case, one) for one in shown if card_finger(one) == number)
        is_hidden = number in claimed and not own
        in_file = number in stored.amputated, number in stored.scarred
        fingers.append(TenprintFinger(number, own, condition, is_hidden, *in_file))
    unplaced = (one.id for one in subject.prints if not card_finger(one) and one.id not in unseen)
    return Tenprint(subject.name, tuple(fingers), subject.key, tuple(unplaced))


def impression_of(case: Case, print_: CasePrint) -> Impression:
    verdict, people = _by_verdict(case, print_), conclusion(case, print_.id)
    if not people or not people.by:
        return verdict
    theirs = Impression(
        *(verdict.print_id, verdict.name, verdict.plain, people.pattern, people.reference),
        basis=ClassBasis.PEOPLE,
        by=" and ".join(people.by),
        reason=people.reason,
        mirrored=verdict.mirrored,
        maybe_mirrored=verdict.maybe_mirrored,
    )
    if Level.PATTERN in people.disputed:
        return replace(theirs, unsettled="examiners differ on its class, and nobody has ruled")
    if people.pattern or people.unclassifiable:
        return _with_details(theirs, people, verdict)
    # They said only "loop" or "arch", which a verdict may refine but not contradict.
    basic = opinions_on(case, print_.id, Level.BASIC)
    for label in [basic.ruling] if basic.ruling else basic.opinions:
        if not compatible(label.answer.class_, verdict.pattern):
            said = class_words(label.answer.class_).lower()
            return replace(theirs, unsettled=f"its label says only “{said}”, unlike its verdict")
    return verdict


def _by_verdict(case: Case, print_: CasePrint) -> Impression:
    found = current_verdict(case, print_)
    brief = found.brief
    return Impression(
        print_.id,
        print_.name,
        is_plain(case, print_),
        brief.secondary.pattern if brief.secondary else None,
        brief.reference,
        brief.subclass,
        brief.ridge_count,
        brief.tracing,
        basis=ClassBasis.CORRECTED if found.corrected else ClassBasis.MACHINE,
        by="the corrected verdict" if found.corrected else "the machine",
        needs_review=brief.needs_review,
        doubts=found.doubts,
        mirrored=print_.cut.region.mirrored,
        maybe_mirrored=found.maybe_mirrored,
    )


def _with_details(theirs: Impression, people: Conclusion, verdict: Impression) -> Impression:
    """A detail that nobody was asked for comes from a verdict of the same pattern."""
    details = {level.value: getattr(people, level) for level in DETAIL_LEVELS}
    answered = {*people.untold, *people.disputed}
    left = [level for level in DETAIL_LEVELS if details[level] is None and level not in answered]
    lent = [level for level in left if getattr(verdict, level) is not None]
    if not lent or verdict.pattern is not people.pattern:
        return replace(theirs, **details)
    details |= {level.value: getattr(verdict, level) for level in lent}
    words = " and ".join(level.words for level in lent)
    return replace(theirs, **details, borrowed=f"{words} by {verdict.by}", doubts=verdict.doubts)
