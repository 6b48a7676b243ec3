"""An examiner at work on a session. Each decision is on the disk before `current` moves on."""

import itertools
import uuid
from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from fingerclass_gui.casework.answering import answer_at, with_reference
from fingerclass_gui.casework.blinding import identify, rater_of, see, undecided, waiting
from fingerclass_gui.casework.opinions import of_panel, opinions_on
from fingerclass_gui.domain.cases import Mode, Session
from fingerclass_gui.domain.fbi import Tracing
from fingerclass_gui.domain.labels import Answer, Class, Label
from fingerclass_gui.domain.points import Mark
from fingerclass_gui.store import bodies
from fingerclass_gui.store.case import Case, Change
from fingerclass_gui.store.history import now


class Sitting:
    """Starts where the session stopped. Skipped prints come round again at the end."""

    def __init__(self, case: Case, session: Session) -> None:
        identify(case, session.examiner)
        self.case, self.session, self._rater = case, session, rater_of(session)
        state = case.state
        self._queue = OrderedDict.fromkeys(undecided(case, session))
        skips = state.skips[str(session.id)]
        for print_id in sorted(self._queue.keys() & set(skips), key=skips.__getitem__):
            self._queue.move_to_end(print_id)
        present = state.enlisted[str(session.id)].mask(state.size) & state.prints.numbers.mask(
            state.size
        )
        self.total = int(present.sum())
        # What was labelled before this sitting is read only on going back to it.
        self._earlier = np.flatnonzero(present & ~waiting(case, session)).tolist()
        self._given: list[Label] = []
        self._trail: list[int] = []
        self._steps_back = 0

    @property
    def current(self) -> int | None:
        """The print to show, or None when all are labelled."""
        return self._trail[-self._steps_back] if self._steps_back else next(iter(self._queue), None)

    @property
    def done(self) -> int:
        return self.total - len(self._queue)

    @property
    def last_given(self) -> Label | None:
        if not self._given:
            self._recall()
        return self._given[-1] if self._given else None

    @property
    def just_left(self) -> list[int]:
        """The print that was last left in this sitting, if any was."""
        return self._trail[-1:]

    def upcoming(self, count: int) -> list[int]:
        return list(itertools.islice(self._queue, count))

    def label_of(self, print_id: int) -> Label | None:
        """This examiner's own label."""
        return self.case.state.labels.latest(self._rater, print_id, self.session.level)

    def opinions_on(self, print_id: int) -> list[Label]:
        """The opinions that an adjudicator is shown. Other modes show none."""
        if self.session.mode is not Mode.ADJUDICATION:
            return []
        return of_panel(self.case, opinions_on(self.case, print_id, self.session.level))

    def note_on(self, print_id: int) -> str:
        return self.case.state.notes.get((self.session.examiner, print_id), "")

    def label(
        self,
        class_: Class | None,
        *,
        reference: Class | None = None,
        reason: str = "",
        marks: Iterable[Mark] = (),
        ridge_count: int | None = None,
        tracing: Tracing | str | None = None,
    ) -> Label:
        """Label the current print and move on. No class means "cannot classify", for `reason`.

        In the FBI's terms the class may be a subclass, and what is not given cannot be told.
        """
        if class_ is None and not reason:
            raise ValueError("Say why the print cannot be classified.")
        answer = answer_at(self.session.level, class_, reference, ridge_count, tracing)
        return self._give(answer, reason, marks)

    def amend(self, reference: Class | None, marks: Iterable[Mark]) -> None:
        """Give the current print's label again with another reference or marks, and stay on it."""
        if earlier := self.label_of(self._shown()):
            steps_back = self._steps_back
            self._give(with_reference(earlier.answer, reference), earlier.reason, marks)
            self._steps_back = steps_back

    def _give(self, answer: Answer, reason: str, marks: Iterable[Mark]) -> Label:
        print_id, state, name = self._shown(), self.case.state, self.session.examiner
        assisted = self.session.mode is Mode.ASSISTED
        label = Label(
            uuid.uuid4().hex,
            now(),
            print_id,
            self._rater,
            answer,
            reason=reason,
            note=self.note_on(print_id),
            marks=tuple(marks),
            assisted=assisted or state.could_have_seen_answer(self._rater, print_id),
            uncovered=print_id in state.uncovered.get(name, ()),
            opinions=tuple(one.rater.name for one in self.opinions_on(print_id)),
        )
        self.case.record_all([Change("label", bodies.from_label(label))])
        self._given.append(label)
        self._queue.pop(print_id, None)
        if not self._steps_back:
            self._trail.append(print_id)
        self._steps_back = 0
        return label

    def skip(self) -> None:
        """Leave the print for later or, after going back, step forward again."""
        if self._steps_back:
            self._steps_back -= 1
        elif (print_id := self.current) is not None:
            self.case.record("skip", session=self.session.id, print=print_id)
            self._queue.move_to_end(print_id)
            self._trail.append(print_id)

    def back(self) -> None:
        if self._steps_back == len(self._trail):
            self._recall()
        self._steps_back = min(self._steps_back + 1, len(self._trail))

    def undo(self) -> None:
        """Withdraw the last label, and show its print again.

        A blind label is only gone back to once its examiner may know how it compares.
        """
        label = self.last_given
        if label and not self.case.state.may_withdraw(label):
            self._trail.append(label.print_id)
            self._steps_back = 1
        elif label:
            identify(self.case, self.session.examiner)
            self.case.record("withdraw", id=label.id)
            self._given.pop()
            self._trail = [print_id for print_id in self._trail if print_id != label.print_id]
            self._steps_back = 0
            if self.label_of(label.print_id):  # an earlier one stands again
                self._trail.append(label.print_id)
                self._steps_back = 1
            else:
                self._queue[label.print_id] = None
                self._queue.move_to_end(label.print_id, last=False)

    def note(self, text: str) -> None:
        """Keep a note on the current print. A label that it has already takes the note."""
        print_id = self._shown()
        if text == self.note_on(print_id):
            return
        body = {"examiner": self.session.examiner, "print": print_id, "text": text}
        if label := self.label_of(print_id):
            body["label"] = label.id
        self.case.record("note", **body)
        self._given = [replace(one, note=text) if one == label else one for one in self._given]

    def uncover(self) -> None:
        """Record that the examiner is about to see what lies outside the ridge area."""
        print_id, name = self._shown(), self.session.examiner
        if print_id not in self.case.state.uncovered.get(name, ()):
            self.case.record("uncover", examiner=name, print=print_id)

    def announce(self) -> None:
        """Record what the session is about to show beside the current print."""
        if self.session.mode is not Mode.BLIND and self.current is not None:
            identify(self.case, self.session.examiner)
            see(self.case, self.current, labels=self.session.mode is Mode.ADJUDICATION)

    def _recall(self) -> None:
        earlier = sorted(
            filter(None, map(self.label_of, self._earlier)), key=lambda label: label.entry
        )
        self._given[:0], self._trail[:0] = earlier, [label.print_id for label in earlier]
        self._earlier = []

    def _shown(self) -> int:
        if self.current is None:
            raise ValueError("The session is finished.")
        identify(self.case, self.session.examiner)  # another sitting may have been used meanwhile
        return self.current
