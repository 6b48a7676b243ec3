"""Labels as they stand in a user's file, before they are matched to prints."""

from dataclasses import dataclass

from fingerclass_gui.domain.labels import Answer


@dataclass(frozen=True)
class LabelRow:
    """`where` places it for the user, such as "row 12". `index` is None if the file gave none.

    `implied`: it gave no class but the one that its details call for.
    `unread` are sentences on the details that it gave and that could not be used.
    """

    where: str
    file: str
    index: int | None
    answer: Answer
    finger: str | None = None
    assisted: bool = False
    implied: bool = False
    unread: tuple[str, ...] = ()


@dataclass(frozen=True)
class Problem:
    """Why a row was not used, in a sentence."""

    where: str
    sentence: str

    def __str__(self) -> str:
        return f"{self.where}: {self.sentence}"
