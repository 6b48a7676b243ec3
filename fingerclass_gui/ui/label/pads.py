"""The keypad for each thing that a session can ask."""

from collections.abc import Callable
from functools import partial

from fingerclass_gui.domain.labels import UNTOLD, Level
from fingerclass_gui.ui.label import keys
from fingerclass_gui.ui.label.keypad import Keypad

TALL, SHORT = 34, 24  # px, of a row: ten short ones fit beside the print
ENTER, CANNOT, ESCAPE = "Enter", "X", "Esc"


def pads(press: Callable[[str], object]) -> dict[Level | None, Keypad]:
    """By the level that is asked for. The reasons for "cannot classify" are under None."""

    def pad(choices: dict[str, str], columns: int = 1) -> Keypad:
        listed = [(key, words, partial(press, key)) for key, words in choices.items()]
        return Keypad(listed, columns, SHORT if len(listed) > 6 * columns else TALL)

    def classes(level: Level) -> Keypad:
        return pad({key: keys.words_for(one, level) for key, one in keys.listed(level).items()})

    ways_out = {CANNOT: UNTOLD, ESCAPE: "Choose the pattern again"}
    count = pad(dict.fromkeys(keys.DIGITS, ""), columns=5)
    count.add_below(pad({ENTER: "Save this count", **ways_out}))
    return {
        **{level: classes(level) for level in keys.SESSION_LEVELS},
        Level.RIDGE_COUNT: count,
        Level.TRACING: pad({one.value: one.words for one in keys.TRACING_KEYS.values()} | ways_out),
        None: pad(keys.REASONS),
    }
