"""A print's class for a card: people's conclusion, or else the corrected or machine's verdict."""

from dataclasses import replace

from fingerclass_gui.casework.conclusions import Conclusion, conclusion
from fingerclass_gui.casework.findings import finding
from fingerclass_gui.casework.opinions import opinions_on, rulings
from fingerclass_gui.casework.subjects import is_plain
from fingerclass_gui.domain.cases import CasePrint
from fingerclass_gui.domain.fingers import Basis, Impression
from fingerclass_gui.domain.labels import DETAILS, Level, compatible, in_words
from fingerclass_gui.store.case import Case


def impression_of(case: Case, print_: CasePrint) -> Impression:
    verdict, people = _by_verdict(case, print_), conclusion(case, print_.id)
    if not people or not people.by:
        return verdict
    theirs = Impression(
        *(verdict.print_id, verdict.name, verdict.plain, people.pattern, people.reference),
        basis=Basis.PEOPLE,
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
    ruling = rulings(case, Level.BASIC).get(print_.id)
    for label in [ruling] if ruling else opinions_on(case, print_.id, Level.BASIC):
        if not compatible(label.answer.class_, verdict.pattern):
            said = in_words(label.answer.class_).lower()
            return replace(theirs, unsettled=f"its label says only “{said}”, unlike its verdict")
    return verdict


def _by_verdict(case: Case, print_: CasePrint) -> Impression:
    found = finding(case, print_)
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
        basis=Basis.CORRECTED if found.corrected else Basis.MACHINE,
        by="the corrected verdict" if found.corrected else "the machine",
        needs_review=brief.needs_review,
        doubts=found.doubts,
        mirrored=print_.cut.region.mirrored,
        maybe_mirrored=found.maybe_mirrored,
    )


def _with_details(theirs: Impression, people: Conclusion, verdict: Impression) -> Impression:
    """A detail that nobody was asked for comes from a verdict of the same pattern."""
    details = {level.value: getattr(people, level) for level in DETAILS}
    answered = {*people.untold, *people.disputed}
    left = [level for level in DETAILS if details[level] is None and level not in answered]
    lent = [level for level in left if getattr(verdict, level) is not None]
    if not lent or verdict.pattern is not people.pattern:
        return replace(theirs, **details)
    details |= {level.value: getattr(verdict, level) for level in lent}
    words = " and ".join(level.words for level in lent)
    return replace(theirs, **details, borrowed=f"{words} by {verdict.by}", doubts=verdict.doubts)
