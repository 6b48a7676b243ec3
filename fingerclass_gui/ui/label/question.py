"""What a session in the FBI's terms asks after the pattern: a loop's count, a whorl's tracing."""

from dataclasses import dataclass

from fingerclass_gui.domain.bands import GREATEST_COUNT
from fingerclass_gui.domain.fbi import Subclass
from fingerclass_gui.domain.labels import Class, Level, in_words

_DIGITS = len(str(GREATEST_COUNT))


@dataclass
class Question:
    """`class_` has been chosen, and is not a label until `level` is answered too."""

    class_: Class
    level: Level
    typed: str = ""

    @property
    def words(self) -> str:
        asked = "Which tracing?"
        if self.level is Level.RIDGE_COUNT:
            asked = f"Ridge count: {self.typed}_"
        return f"{in_words(self.class_)}\n{asked}"

    def type(self, digit: str) -> None:
        """One digit too many starts the number again."""
        self.typed = (self.typed if len(self.typed) < _DIGITS else "") + digit


def question_for(class_: Class, level: Level) -> Question | None:
    pattern = class_.pattern if isinstance(class_, Subclass) else class_
    asked = (one for one in level.details if one is not Level.SUBCLASS and one.applies_to(pattern))
    return next((Question(class_, one) for one in asked), None)
