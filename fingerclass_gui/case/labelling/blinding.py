"""What an examiner must not see yet, and the record of what they have seen."""

from contextlib import suppress
from weakref import WeakKeyDictionary

import numpy as np

from fingerclass_gui.domain.cases import Mode, Session
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.domain.labels import Rater, Role
from fingerclass_gui.store.case import Case, Change
from fingerclass_gui.store.columns import Mask, Numbers
from fingerclass_gui.store.state import NOBODY, State

# By session, as of an entry: opening a case asks for these many times.
_waiting: WeakKeyDictionary[State, tuple[int, dict[int, Mask]]] = WeakKeyDictionary()


def identify_examiner(case: Case, name: str) -> str:
    """Say who is at work. A name that differs only in case or spacing is the same examiner."""
    if name and name == case.examiner:
        return name
    name = " ".join(name.split())
    # Persian and Sinhala are spelled with the zero-width joiners.
    if not name or not name.replace("\u200c", "").replace("\u200d", "").isprintable():
        raise CaseError("Give the examiner's name, in printable letters.")
    name = known_spelling(name, examiners(case))
    before, case.examiner = case.examiner, name
    if before != name:
        try:
            case.record("identify", examiner=name)
        except BaseException:
            case.examiner = before
            raise
    return name


def known_spelling(name: str, known: list[str]) -> str:
    """The spelling under which a name is known already, if it is."""
    return next((other for other in known if other.casefold() == name.casefold()), name)


def examiners(case: Case) -> list[str]:
    """Everyone who has given their name in this case."""
    labelled = (rater.name for rater in case.state.labels.raters(Role.EXAMINER))
    return [name for name in dict.fromkeys([*case.state.seen, *labelled]) if name != NOBODY]


def rater_of(session: Session) -> Rater:
    role = Role.ADJUDICATOR if session.mode is Mode.ADJUDICATION else Role.EXAMINER
    return Rater(role, session.examiner)


def unlabelled_prints(case: Case, session: Session) -> list[int]:
    """A session's prints that its examiner has yet to label, in its order."""
    prints = np.asarray(session.prints, np.intp)
    return prints[_unlabelled(case, session)[prints]].tolist()  # type: ignore[no-any-return]


def unlabelled_mask(case: Case, session: Session) -> Mask:
    """Whether each print of the case is `undecided`. The array must not be changed."""
    state = case.state
    if state not in _waiting or _waiting[state][0] != case.head.seq:
        _waiting[state] = case.head.seq, {}
    known = _waiting[state][1]
    if session.id not in known:
        own = state.enlisted[str(session.id)].mask(state.size)
        known[session.id] = own & _unlabelled(case, session)
    return known[session.id]


def _unlabelled(case: Case, session: Session) -> Mask:
    state = case.state
    labelled = state.labels.answered(rater_of(session), session.level, state.size)
    return state.prints.numbers.mask(state.size) & ~labelled


def hidden_prints(case: Case) -> Numbers:
    """The prints of which whoever is at work may see no verdict, name or label.

    Until they give a name, they may be any examiner who has a blind session under way.
    """
    state = case.state
    if state.package:
        unseen = state.prints.numbers.mask(state.size)
    else:
        unseen = np.zeros(state.size, bool)
        for session in blind_sessions(case):
            unseen |= unlabelled_mask(case, session)
        unseen &= ~state.shown[case.examiner].mask(state.size)
    return Numbers(lambda: unseen)


def blind_sessions(case: Case) -> list[Session]:
    """The blind sessions, finished or not, that may be those of whoever is at work."""
    return [
        session
        for session in case.state.sessions.values()
        if case.examiner in (NOBODY, session.examiner)
        and session.mode is Mode.BLIND
        and session.id not in case.state.ended
    ]


def record_sighting(case: Case, print_id: int, *, labels: bool = False) -> None:
    """Record, before it is shown, a verdict or others' `labels`. A later label is then assisted."""
    case.record_all(sighting_changes(case, print_id, labels=labels))


def sighting_changes(case: Case, print_id: int, *, labels: bool = False) -> list[Change]:
    """The entry that `see` would make, if any, so that several can share a commit."""
    known = case.state.saw_labels if labels else case.state.shown
    body = {"examiner": case.examiner, "print": print_id, "what": "labels" if labels else "verdict"}
    return [] if print_id in known.get(case.examiner, ()) else [Change("see", body)]


def record_review(case: Case, what: str = "figures") -> None:
    """Record, before they are shown, a look at the "figures", the print "list" or all "labels".

    Each can tell an examiner how the labels that they have given compare. A case that is open for
    reading only records nothing.
    """
    if case.writable and _is_new_look(case, what):
        case.record("review", examiner=case.examiner, what=what)


def review_output(case: Case) -> None:
    """Record that a command's output, from a case open for reading, shows how labels compare.

    The case is opened for writing just for that. If it cannot be, or that would raise its format,
    nothing is recorded.
    """
    if not case.outdated and _is_new_look(case, "labels"):
        with suppress(CaseError), Case(case.path) as writable:
            record_review(writable, "labels")


def _is_new_look(case: Case, what: str) -> bool:
    """Whether anyone has labelled a print since the last such look by whoever is at work."""
    state = case.state
    last = state.reviews.get(what, {}).get(case.examiner, 0)
    return not state.package and state.labels.last_examined > last
