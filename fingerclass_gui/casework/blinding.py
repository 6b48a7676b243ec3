"""What an examiner must not see yet, and the record of what they have seen."""

from fingerclass_gui.domain.cases import Mode, Session
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.domain.labels import Rater, Role
from fingerclass_gui.store.case import Case
from fingerclass_gui.store.state import NOBODY


def identify(case: Case, name: str) -> str:
    """Say who is at work. A name that differs only in case or spacing is the same examiner."""
    name = " ".join(name.split())
    if not name or not name.isprintable():
        raise CaseError("Give the examiner's name, in printable letters.")
    name = same_name(name, examiners(case))
    before, case.examiner = case.examiner, name
    if before != name:
        try:
            case.record("identify", examiner=name)
        except BaseException:
            case.examiner = before
            raise
    return name


def same_name(name: str, known: list[str]) -> str:
    """The spelling under which a name is known already, if it is."""
    return next((other for other in known if other.casefold() == name.casefold()), name)


def examiners(case: Case) -> list[str]:
    """Everyone who has given their name in this case."""
    labelled = (rater.name for rater in case.state.labels.raters(Role.EXAMINER))
    return [name for name in dict.fromkeys([*case.state.seen, *labelled]) if name != NOBODY]


def rater_of(session: Session) -> Rater:
    role = Role.ADJUDICATOR if session.mode is Mode.ADJUDICATION else Role.EXAMINER
    return Rater(role, session.examiner)


def undecided(case: Case, session: Session) -> list[int]:
    """A session's prints that its examiner has yet to label, in its order."""
    state, rater = case.state, rater_of(session)
    return [
        print_id
        for print_id in session.prints
        if print_id in state.prints and not state.labels.latest(rater, print_id, session.level)
    ]


def hidden(case: Case) -> set[int]:
    """The prints of which whoever is at work may see no verdict, name or label.

    Until they give a name, they may be any examiner who has a blind session under way.
    """
    state = case.state
    if state.package:
        return set(state.prints)
    waiting: set[int] = set()
    for session in state.sessions.values():
        theirs = case.examiner in (NOBODY, session.examiner)
        if theirs and session.mode is Mode.BLIND and session.id not in state.ended:
            waiting.update(undecided(case, session))
    return waiting - state.shown.get(case.examiner, set())


def see(case: Case, print_id: int, what: str = "verdict") -> None:
    """Record, before it is shown, something that makes a later label assisted."""
    if print_id not in case.state.shown.get(case.examiner, ()):
        case.record("see", examiner=case.examiner, print=print_id, what=what)
