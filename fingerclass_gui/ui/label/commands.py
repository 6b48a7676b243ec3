"""The keys of a session in progress. None repeats when held, so none labels an unseen print."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction

from fingerclass_gui.api import Kind, Level, Mode
from fingerclass_gui.domain.cases import Session
from fingerclass_gui.domain.labels import in_words
from fingerclass_gui.session.marking import Marking
from fingerclass_gui.ui.label import keys
from fingerclass_gui.ui.label.bench import Bench
from fingerclass_gui.ui.label.keypad import Keypad
from fingerclass_gui.ui.widgets import Menus, action


class LabelCommands:
    def __init__(self, bench: Bench, guide: QAction) -> None:
        self._bench, make, canvas = bench, self._make, bench.canvas
        self._all: list[QAction] = []
        self._classes = {
            key: make(key, key, "Label the print and move on", partial(bench.press, key))
            for key in keys.ALL_KEYS
        }
        tip = "Give a second class that the print may have, before its first"
        self._references = {
            key: make(key, f"Shift+{key}", tip, partial(bench.refer, key))
            for key in keys.PATTERN_KEYS
        }
        tip = "Take the machine’s class as your label"
        self._accept = make("Accept Verdict", "Return; Enter", tip, bench.accept_verdict)
        why = make("Cannot Classify", "X", "Say why the print has no class", bench.ask_why)
        skip = make("Skip", "Space", "Leave the print for later", bench.skip)
        back = make("Back", "Backspace", "Go to the print before", bench.back)
        undo = make("Undo Label", "Ctrl+Z", "Withdraw the last label", bench.undo)
        note = make("Note", "N", "Write a note on this print", bench.side.note.setFocus)
        escape = make("Cancel", "Esc", "Drop the reference or the question", bench.escape)
        tip = "Show what lies outside the ridge area; this is recorded"
        self._outside = make("Show Outside", "O", tip, bench.uncover)
        core = make("Mark Core", "C", "Add a core; arrows move it", partial(bench.mark, Kind.CORE))
        delta = make(
            "Mark Delta", "D", "Add a delta; arrows move it", partial(bench.mark, Kind.DELTA)
        )
        on = self._on_marking
        points = [
            make(
                "Select Next Mark",
                "M",
                "Choose the mark that the arrows move",
                on(Marking.select_next),
            ),
            make("Delete Mark", "Del", "Delete the selected mark", on(Marking.delete)),
        ]
        view = [
            make("Turn Anticlockwise", "[", "Turn the view by 15°", on(lambda m: m.turn_by(15))),
            make("Turn Clockwise", "]", "Turn the view by 15°", on(lambda m: m.turn_by(-15))),
            make("Zoom In", "+; =", "Zoom in", partial(canvas.zoom_by, 1.25)),
            make("Zoom Out", "-", "Zoom out", partial(canvas.zoom_by, 0.8)),
            make("Fit", "F", "Fit the print in view", canvas.fit),
            make("Invert", "I", "Swap light and dark", bench.invert),
        ]
        self.menus: Menus = {
            "&Label": [
                [*self._classes.values()],
                [self._accept, why, escape],
                [skip, back, undo, note],
            ],
            "&Reference": [[*self._references.values()]],
            "&Marks": [[core, delta], points],
            "&View": [[self._outside], view],
        }
        shown = (why, skip, back, undo, core, delta, self._outside, guide)
        choices = [
            (one.shortcut().toString(), one.text().rstrip("…"), one.trigger) for one in shown
        ]
        bench.side.list_keys(Keypad(choices, columns=2))
        self.follow(None)

    def follow(self, session: Session | None, *, in_package: bool = False) -> None:
        """Name the keys for a session's level, or turn them all off."""
        for command in self._all:
            command.setEnabled(session is not None)
        level = session.level if session else Level.PATTERN
        for commands, meaning in (
            (self._classes, keys.class_for),
            (self._references, keys.reference_for),
        ):
            for key, command in commands.items():
                class_ = meaning(key, level)
                command.setText(in_words(class_) if class_ else keys.REASONS.get(key, ""))
                command.setVisible(bool(command.text()))
        self._accept.setVisible(bool(session and session.mode is Mode.ASSISTED))
        self._outside.setEnabled(session is not None and not in_package)

    def _make(self, text: str, shortcut: str, tip: str, slot: Callable[[], object]) -> QAction:
        command = action(self._bench, text, shortcut, tip, slot)
        command.setAutoRepeat(False)
        self._all.append(command)
        return command

    def _on_marking(self, do: Callable[[Marking], object]) -> Callable[[], object]:
        return lambda: (marking := self._bench.canvas.marking) and do(marking)
