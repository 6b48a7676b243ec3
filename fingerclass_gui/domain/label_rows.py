"""Labels as they stand in a user's file, before they are matched to prints."""

from dataclasses import dataclass

from fingerclass_gui.domain.labels import Answer


@dataclass(frozen=True)
class LabelRow:
    """`where` places it for the user, such as "row 12". `index` is None if the file gave none."""

    where: str
    file: str
    index: int | None
    answer: Answer
    finger: str | None = None
    assisted: bool = False


@dataclass(frozen=True)
class Problem:
    """Why a row was not used, in a sentence."""

    where: str
    sentence: str

    def __str__(self) -> str:
        return f"{self.where}: {self.sentence}"
