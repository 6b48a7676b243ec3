"""Settling what the names in a column mean, from all of them together."""

from collections.abc import Iterable

from fingerclass_gui.domain.label_rows import Reading
from fingerclass_gui.domain.labels import (
    CLASS_LEVELS,
    Answer,
    Level,
    at_level,
    level_of,
    pattern_of,
)
from fingerclass_gui.domain.notations import Notation, NotationError
from fingerclass_gui.formats.labels.names import (
    ARCH,
    BARE_ARCH,
    LEFT,
    LOOP,
    MEANINGS,
    NCIC_LETTERS,
    PLAIN,
    TENTED,
    Meaning,
    name_in,
)

# Where notations disagree, a heading that is the name of one of FingerClass's levels decides.
_OF_HEADING = {
    Level.SECONDARY: Notation.PRIMARY,
    Level.PATTERN: Notation.PATTERNS,
    Level.PRIMARY: Notation.PRIMARY,
    Level.BASIC: Notation.HENRY,  # at this level, either reading gives a loop
}
_CODE = 2  # the most letters in a code; longer names mean the same in every notation


class RowError(Exception):
    """One row cannot be used. The message is a sentence that says why."""


class Vocabulary:
    """The meaning of each name in one column, or at one depth of folders.

    The notations that fit are `chosen`, or else those that leave no name unread that another could
    add. A name means what is true in all of them: among A, L and W, an L is a loop, left or not.
    Raises NotationError if they contradict each other, as for an R with neither L nor U beside it.

    `what` names the column in messages, and `heading` is the level in its heading, if any.
    `reading` says how it was read, and is None if it could be read in no other way.
    """

    def __init__(
        self,
        cells: Iterable[str],
        what: str,
        heading: Level | None = None,
        chosen: Notation | None = None,
    ) -> None:
        self._what, self._heading = what, heading
        self._spelt = {name: cell for cell in sorted(set(cells)) if (name := name_in(cell))}
        if chosen is not Notation.NCIC and NCIC_LETTERS.isdisjoint(self._spelt):
            # Numbers alone are more often a data set's own numbering of its classes.
            self._spelt = {name: cell for name, cell in self._spelt.items() if not name.isdecimal()}
        fitting = [chosen] if chosen else self._fitting()
        self._meanings = {
            name: meaning for name in self._spelt if (meaning := self._shared(name, fitting))
        }
        if self._has_plain_arches(chosen):
            self._meanings |= {name: PLAIN for name in BARE_ARCH if name in self._meanings}
        self._notation = max(fitting, key=self._agreement)
        if self._notation is Notation.PATTERNS and ARCH in self._meanings.values():
            self._notation = Notation.PRIMARY
        self._level = self._level_of_names()
        self.reading = self._reading(fitting)

    def meaning(self, text: str) -> Meaning:
        """Its class is at the column's level, if it covers the same prints there.

        Raises RowError.
        """
        if (name := name_in(text)) not in self._meanings:
            among = f" among {self._notation.words}" if name in self._spelt else ""
            raise RowError(f'"{text}" is not a known class{among}.')
        meaning = self._meanings[name]
        coarser = at_level(meaning.class_, self._level)
        same_prints = coarser and pattern_of(coarser) is pattern_of(meaning.class_)
        if same_prints and meaning.class_ and level_of(meaning.class_) is not Level.SECONDARY:
            return meaning._replace(class_=coarser)
        return meaning

    def answer(self, text: str) -> Answer:
        """Raises RowError."""
        class_ = self.meaning(text).class_
        return Answer(level_of(class_) if class_ else self._heading or self._level, class_)

    def _fitting(self) -> list[Notation]:
        read = {one: self._spelt.keys() & MEANINGS[one].keys() for one in Notation}
        fitting = [one for one in Notation if not any(read[one] < more for more in read.values())]
        if self._heading in (Level.SECONDARY, Level.PRIMARY) and Notation.PRIMARY in fitting:
            return [Notation.PRIMARY]
        disputed = [name for name in self._spelt if len(_said(name, fitting) - {LOOP}) > 1]
        if not disputed:
            return fitting
        if self._heading and len(read[usual := _OF_HEADING[self._heading]]) == len(self._spelt):
            return [usual]
        choices: dict[str, Notation] = {}
        for one in fitting:
            known = [name for name in disputed if name in MEANINGS[one]]
            if words := ", ".join(self._gloss(name, MEANINGS[one][name]) for name in known):
                choices.setdefault(words, one)
        raise self._question(disputed, {one: words for words, one in choices.items()})

    @staticmethod
    def _shared(name: str, notations: list[Notation]) -> Meaning | None:
        said = _said(name, notations) or (_said(name, Notation) if len(name) > _CODE else set())
        return LOOP if LOOP in said else next(iter(said), None)

    def _has_plain_arches(self, chosen: Notation | None) -> bool:
        """Whether "A" and "arch" leave out the tented arches."""
        if self._heading not in (None, Level.PATTERN) or chosen is Notation.PRIMARY:
            return False
        named = self._meanings.values()
        return chosen is Notation.PATTERNS or (TENTED in named and PLAIN not in named)

    def _agreement(self, notation: Notation) -> int:
        return sum(MEANINGS[notation].get(name) == one for name, one in self._meanings.items())

    def _level_of_names(self) -> Level:
        """The coarsest that any name calls for. A hand may yet make an ulnar loop a pattern."""
        levels = {
            level_of(one.class_) for one in self._meanings.values() if one.class_ and not one.side
        }
        if self._heading in (Level.PRIMARY, Level.BASIC):
            levels.add(self._heading)
        elif self._heading is Level.PATTERN:
            levels.discard(Level.PRIMARY)
        elif "ct" in self._meanings and TENTED not in self._meanings.values():
            levels.add(Level.PRIMARY)
        return max(levels, key=CLASS_LEVELS.index, default=Level.PATTERN)

    def _reading(self, fitting: list[Notation]) -> Reading | None:
        open_ = {
            name: meaning
            for name, meaning in self._meanings.items()
            if name in BARE_ARCH or len(_said(name, Notation)) > 1
        }
        if self._heading not in (None, Level.PATTERN) and all(
            MEANINGS[Notation.PRIMARY].get(name) == one for name, one in open_.items()
        ):
            return None
        if not open_ and self._notation is not Notation.NCIC:
            return None
        glosses = ", ".join(self._gloss(name, meaning) for name, meaning in open_.items())
        sentence = f"Read {self._what} as {self._notation.words}{glosses and ': '}{glosses}."
        finer = {"a": PLAIN, "l": LEFT}
        broad = [name for name in finer if open_.get(name) in (ARCH, LOOP)]
        if not broad or Notation.PATTERNS not in fitting or self._heading is Level.BASIC:
            return Reading(sentence)
        taken, other = (
            ", ".join(self._gloss(name, meanings[name]) for name in broad)
            for meanings in (open_, finer)
        )
        return Reading(
            f'{sentence} For {other}, choose the notation "{Notation.PATTERNS}".',
            self._question(broad, {self._notation: taken, Notation.PATTERNS: other}),
        )

    def _question(self, names: list[str], choices: dict[Notation, str]) -> NotationError:
        spelt = " and ".join(f'"{self._spelt[name]}"' for name in names)
        return NotationError(f"In {self._what}, {spelt} can be read in more than one way.", choices)

    def _gloss(self, name: str, meaning: Meaning) -> str:
        return f'"{self._spelt[name]}" = {meaning.words}'


def _said(name: str, notations: Iterable[Notation]) -> set[Meaning]:
    """The meanings that a name has in those of `notations` that know it."""
    return {MEANINGS[one][name] for one in notations if name in MEANINGS[one]}
