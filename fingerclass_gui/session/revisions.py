"""A change to the cut of one print or of many, as one step in the undo of each."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from fingerclass_gui.casework.recutting import Standing, conditions_with, recut, standing
from fingerclass_gui.casework.subjects import Conditions
from fingerclass_gui.session.edits import History
from fingerclass_gui.store.case import Case


class Revision:
    """Undoing it at any of its prints takes it back at all those that were not changed since.

    `told` hears of the prints whose standing changed, once their histories have caught up.
    """

    def __init__(
        self,
        case: Case,
        words: str,
        wanted: Mapping[int, Standing],
        told: Callable[[set[int]], None],
    ) -> None:
        self._case, self._words, self._after, self._told = case, words, dict(wanted), told
        self._before = {
            n: standing(case, n) if n in case.state.every_print else Standing(new.cut, listed=False)
            for n, new in wanted.items()
        }
        self._marks_after = conditions_with(case, wanted)
        self._marks_before = {key: case.state.conditions.get(key) for key in self._marks_after}
        self._histories: dict[int, History] = {}

    def make(self, history_of: Callable[[int], History], beside: int | None = None) -> None:
        if self._after == self._before:
            return
        recut(self._case, self._words, self._after, beside, self._marks_after)
        self._histories = {number: history_of(number) for number in self._after}
        for number, history in self._histories.items():
            history.push(self._words, self._after[number].edit, self)
        self._tell(set(self._after))

    def undo(self) -> None:
        numbers = {n for n, history in self._histories.items() if history.last_shared is self}
        self._record(f"undo {self._words}", self._before, self._marks_before, numbers)
        for number in numbers:
            self._histories[number].step_back()
        self._tell(numbers)

    def redo(self) -> None:
        numbers = {n for n, history in self._histories.items() if history.next_shared is self}
        self._record(f"redo {self._words}", self._after, self._marks_after, numbers)
        for number in numbers:
            self._histories[number].step_forward()
        self._tell(numbers)

    def _record(
        self, words: str, to: Mapping[int, Standing], marks: Conditions, numbers: set[int]
    ) -> None:
        wanted = {}
        for n in numbers:
            # A print that was taken off the list since then stays off it.
            relists = self._before[n].listed != self._after[n].listed
            listed = to[n].listed if relists else n in self._case.state.prints
            wanted[n] = replace(to[n], listed=listed)
        if numbers != set(to):  # both names have prints now, so neither loses a mark
            marks = {key: condition for key, condition in marks.items() if condition}
        recut(self._case, words, wanted, conditions=marks)

    def _tell(self, numbers: set[int]) -> None:
        self._told({n for n in numbers if self._before[n] != self._after[n]})
