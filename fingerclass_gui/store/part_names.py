"""What each print of a file is called beside the file's name."""

from collections import Counter
from collections.abc import Sequence

from fingerclass_gui.domain.cases import CasePrint
from fingerclass_gui.domain.positions import finger_words, impression_words, position_words


def part_names(prints: Sequence[CasePrint]) -> list[str]:
    """The finger, or else the print's number. A file's only print needs no number.

    A card has each finger twice, so there the plain impression is called so.
    """
    fingers = Counter(one.cut.position for one in prints)
    words = [
        finger_words(position) + ", plain" * (fingers[position] > 1 and _is_plain(one))
        if (position := one.cut.position)
        else ""
        for one in prints
    ]
    uses = Counter(words)
    return [
        finger
        if len(prints) == 1 or (finger and uses[finger] == 1)
        else ", ".join(filter(None, (finger, f"print {one.index + 1}")))
        for one, finger in zip(prints, words, strict=True)
    ]


def _is_plain(print_: CasePrint) -> bool:
    """Whether it is a plain impression whose position does not say so already."""
    said = position_words(print_.cut.position).endswith("plain")
    filed = print_.filing.plain
    return (impression_words(print_.impression) == "plain" if filed is None else filed) and not said
