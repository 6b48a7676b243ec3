"""What a name means among the other names of its column. "A", "arch" and "RL" depend on them."""

from collections.abc import Iterable

from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.labels import Answer, Class, Level, level_of
from fingerclass_gui.formats.labels.names import BY_HAND, CANNOT, MEANINGS, key, keys

_SD4_LETTERS = keys("T, L, R, W")
_PRIMARY_CODES = keys("CT, LL, RL")
_TENTED = keys("tented arch, tented, T, TA")
_ARCH = keys("arch, arches")


class RowError(Exception):
    """One row cannot be used. The message is a sentence that says why."""


class Vocabulary:
    """The names used in one column. `level` is the one in its heading, if that names one."""

    def __init__(self, cells: Iterable[str], level: Level | None = None) -> None:
        self._used = {key(cell) for cell in cells}
        self._heading = level
        self._level = level or self._level_of_names()
        if self._level is Level.PATTERN and self._has(keys("loop, loops")):
            self._level = Level.BASIC  # arch, loop and whorl are often called patterns

    def answer(self, text: str) -> Answer:
        """Raises RowError."""
        if key(text) in CANNOT:
            return Answer(self._heading or self._level, None)
        class_ = self.meaning(text)
        return Answer(level_of(class_), class_)

    def meaning(self, text: str) -> Class:
        """The class with this name, at the column's level if it has one there."""
        name, level = key(text), self._level
        if name not in MEANINGS:
            raise RowError(f'"{text}" is not a known class.')
        if name in BY_HAND and level is not Level.BASIC:
            raise RowError(
                f'"{text}" cannot be placed without the hand. Write left loop or right loop.'
            )
        if name == "rl" and self._has(BY_HAND) and level is not Level.BASIC:
            raise RowError(
                f'Beside radial or ulnar loops, "{text}" may be a radial loop or a right loop. '
                "Write left loop or right loop."
            )
        if (name == "a" or name in _ARCH) and self._is_plain_arch(text):
            return Pattern.PLAIN_ARCH
        return next((one for one in MEANINGS[name] if level_of(one) is level), MEANINGS[name][0])

    def _is_plain_arch(self, text: str) -> bool:
        if self._heading not in (None, Level.PATTERN):
            return False
        if self._has(_TENTED) and not self._has(keys("plain arch, PA")):
            return True
        if key(text) == "a":
            letters, codes = self._has(_SD4_LETTERS), self._has(_PRIMARY_CODES)
            if codes and not letters and self._heading is None:
                return False
            if not codes and (letters or self._heading):
                return True
        elif self._heading is None or self._level is Level.BASIC:
            return False
        raise RowError(
            f'"{text}" may be a plain arch or any arch. '
            'Write "plain arch" or "tented arch", or put it in a column headed "primary".'
        )

    def _level_of_names(self) -> Level:
        """The coarsest that any name calls for, so that no class is finer than its neighbours."""
        levels = {level_of(MEANINGS[name][0]) for name in self._used & MEANINGS.keys()}
        if self._has(keys("loop, loops")):
            return Level.BASIC
        if not self._has(_TENTED) and self._has(_PRIMARY_CODES + _ARCH + keys("AU")):
            return Level.PRIMARY
        return Level.SECONDARY if levels == {Level.SECONDARY} else Level.PATTERN

    def _has(self, names: Iterable[str]) -> bool:
        return not self._used.isdisjoint(names)
