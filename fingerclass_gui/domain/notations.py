"""The systems of codes in which classes are written. One code can mean different things in two."""

from enum import StrEnum

from fingerclass_gui.domain.errors import UnreadableError


class Notation(StrEnum):
    """Its value is what a user types to choose it."""

    PATTERNS = "patterns"
    PRIMARY = "primary"
    BASIC = "basic"
    HENRY = "henry"
    ANSI_NIST = "ansi-nist"
    NCIC = "ncic"

    @property
    def words(self) -> str:
        """As in the middle of a sentence."""
        return {
            "patterns": "NIST’s patterns, with left and right loops",
            "primary": "the published primary classes",
            "basic": "arches, loops and whorls",
            "henry": "Henry, FBI or dermatoglyphic codes, with ulnar and radial loops",
            "ansi-nist": "ANSI/NIST codes",
            "ncic": "NCIC codes",
        }[self]


class NotationError(UnreadableError):
    """Labels can be read in several notations, which give them different meanings.

    `question` says which labels. `choices` says, for each notation, what they would mean in it.
    `argument` is the name of the Python argument, and of the option, that settles it.
    """

    def __init__(
        self, question: str, choices: dict[Notation, str], argument: str = "notation"
    ) -> None:
        super().__init__(question, choices, argument)
        self.question, self.choices, self.argument = question, choices, argument

    def __str__(self) -> str:
        option = "--" + self.argument.replace("_", "-")
        ways = ", or ".join(f"{option} {name} for {words}" for name, words in self.choices.items())
        first = next(iter(self.choices))
        return f'{self.question} Give {ways}. In Python, pass it as {self.argument}="{first}".'
