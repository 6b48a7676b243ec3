"""How a print is adjusted for the eye. No analysis depends on it."""

from dataclasses import dataclass, replace

WHITE = 255


@dataclass(frozen=True)
class ViewAdjustment:
    """Levels from `black` to `white` fill the screen's range. A `gamma` above 1 lightens them.

    `local_contrast`, from 0 to 100, is the percentage of an equalised copy that is blended in
    before that. `in_colour` shows the print's colours in place of its grey.
    """

    black: int = 0
    white: int = WHITE
    gamma: float = 1.0
    local_contrast: int = 0
    in_colour: bool = False

    @property
    def in_grey(self) -> "ViewAdjustment":
        return replace(self, in_colour=False)

    @property
    def words(self) -> str:
        """What it changes, or nothing if it changes nothing."""
        changes = {
            "in colour": self.in_colour,
            f"local contrast {self.local_contrast}%": self.local_contrast,
            f"levels {self.black} to {self.white}": (self.black, self.white) != (0, WHITE),
            f"gamma {self.gamma:g}": self.gamma != 1,
        }
        return ", ".join(words for words, made in changes.items() if made)


UNADJUSTED = ViewAdjustment()
