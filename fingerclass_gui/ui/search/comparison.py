"""The probe beside a candidate. Both views show the same skin, at the same size."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QSizePolicy, QWidget

from fingerclass_gui.casework.carrying import half_turns
from fingerclass_gui.domain.search import Match
from fingerclass_gui.session.alignment import Alignment, align
from fingerclass_gui.session.exhibits import Exhibit
from fingerclass_gui.ui.canvas.minutiae import minutia_swatch
from fingerclass_gui.ui.canvas.zooming import zoom_commands
from fingerclass_gui.ui.icons import drawn, icon
from fingerclass_gui.ui.search.caption import Caption
from fingerclass_gui.ui.search.side import Side
from fingerclass_gui.ui.theme import GROUND
from fingerclass_gui.ui.widgets import Text, action, button

KEY = "○ ending   □ fork"


class Comparison(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.probe, self.candidate = self._sides = Side("Probe"), Side("Candidate")
        self.captions = {
            side: [Caption(bold=True), *(Caption(tone="muted", scale=0.9) for _ in range(2))]
            for side in self._sides
        }
        self._probe: Exhibit | None = None
        self._shown: tuple[Exhibit, Match | None, str] | None = None
        self._alignment: Alignment | None = None
        self._leader = self.probe  # the view that was moved last, which the other follows
        self._make_actions()
        self._lay_out()
        for side in self._sides:
            side.moved.connect(partial(self._lead, side))
            side.pointed.connect(self._light)
            side.box.sigResized.connect(self._follow, Qt.ConnectionType.QueuedConnection)

    def show_probe(self, probe: Exhibit | None, notice: str = "") -> None:
        self.show_candidate(None)
        self._probe = probe
        self._show(self.probe, probe, probe.turn if probe else 0, "Probe", notice)

    def show_candidate(
        self, other: Exhibit | None, match: Match | None = None, role: str = "", notice: str = ""
    ) -> None:
        """Without a `match`, the print is only looked at, and its view is its own."""
        self._shown = (other, match, role) if other else None
        probe, pairs = self._probe, match.pairs if match else ()
        self._alignment = align(probe, other, match) if probe and other and match else None
        turn, facts = 0.0, []
        if probe and match:
            facts = [f"score {match.score:.1f}", f"{len(pairs)} paired"]
            turn = (probe.turn - match.turn) * bool(pairs) * self.upright.isChecked()
        self._show(self.candidate, other, turn, role or "Candidate", notice, *facts)
        for at, side in enumerate(self._sides):
            side.paired, side.lit = [pair[at] for pair in pairs], None
            side.viewport().update()
        for command in self.steps:
            command.setEnabled(bool(pairs))
        self._lead(self.probe)

    def _show(
        self, side: Side, exhibit: Exhibit | None, turn: float, role: str, notice: str, *facts: str
    ) -> None:
        if exhibit:
            side.show_print(exhibit.print, exhibit.template.minutiae, turn)
            degrees = round(half_turns(turn))
            turned = [f"turned {abs(degrees)}° {'left' if degrees > 0 else 'right'}"] * bool(
                degrees
            )
            facts = *facts, f"{len(side.minutiae)} minutiae", *turned
        else:
            side.clear(notice)
        title = f"{role}:  {exhibit.name}" if exhibit else role
        lines = title, " · ".join(facts), " · ".join(exhibit.facts if exhibit else ())
        for caption, words in zip(self.captions[side], lines, strict=True):
            caption.write(words)

    def _lead(self, side: Side) -> None:
        self._leader = side
        self._follow()

    def _follow(self) -> None:
        if self._alignment and self.linked.isChecked():
            leads = self._leader is self.probe
            alignment = self._alignment if leads else self._alignment.back
            other = self.candidate if leads else self.probe
            other.look_at(alignment(self._leader.middle), self._leader.zoom / alignment.scale)

    def _light(self, pair: int | None) -> None:
        for side in self._sides:
            if side.lit != pair:
                side.lit = pair
                side.viewport().update()

    def _step(self, by: int) -> None:
        """Light the next pair, and bring it into view."""
        lit = self.probe.lit
        self._light(pair := (min(by, 0) if lit is None else lit + by) % len(self.probe.paired))
        for side in self._sides:
            minutia = side.minutiae[side.paired[pair]]
            if not side.box.sceneBoundingRect().contains(side.on_screen(minutia)):
                side.look_at(minutia, side.zoom)
                self._lead(side)

    def _zoom(self, factor: float) -> None:
        for side in self._moved_by_keys():
            side.zoom_by(factor)

    def _fit(self) -> None:
        for side in self._moved_by_keys():
            side.fit()
            self._lead(side)

    def _moved_by_keys(self) -> list[Side]:
        if self._alignment and self.linked.isChecked():
            return [self.candidate if self.candidate.hasFocus() else self.probe]
        return [side for side in self._sides if side.marking]

    def _turn(self) -> None:
        if self._shown:
            self.show_candidate(*self._shown)

    def _switch(self) -> None:
        for side in self._sides:
            side.shows_paired, side.shows_unpaired = (s.isChecked() for s in self.switches)
            side.viewport().update()

    def _bare(self) -> None:
        shown = any(switch.isChecked() for switch in self.switches)
        for switch in self.switches:
            switch.setChecked(not shown)

    def _make_actions(self) -> None:
        make = partial(action, self)
        self.switches: list[QAction] = []
        for key, title, paired, tip in (
            ("1", "Paired", True, "Show the minutiae that the matcher paired"),
            ("2", "Unpaired", False, "Show the other minutiae"),
        ):
            symbol = drawn(partial(minutia_swatch, paired=paired))
            self.switches.append(switch := make(title, key, tip, icon=symbol, checked=True))
            switch.setIconVisibleInMenu(False)
            switch.toggled.connect(self._switch)
        self.bare = make("Hide or Show All", "H", "Hide the minutiae, or show them", self._bare)
        tip = "Zoom and pan both views together, on the same skin"
        self.linked = make("Link", "L", tip, self._follow, icon=icon("link"), checked=True)
        tip = "Turn the candidate to lie as the probe does"
        self.upright = make(
            "Turn to Probe", "U", tip, self._turn, icon=icon("upright"), checked=True
        )
        self.steps = [
            make("Next Pair", "N", "Point at the next pair of minutiae", partial(self._step, 1)),
            make("Previous Pair", "P", "Point at the pair before", partial(self._step, -1)),
        ]
        self.zooms = zoom_commands(self, self._zoom, self._fit)

    def _lay_out(self) -> None:
        grid, legend = QGridLayout(self), QHBoxLayout()
        grid.setContentsMargins(0, 6, 0, 0)
        grid.setHorizontalSpacing(0)
        grid.setVerticalSpacing(0)
        for column, side in enumerate(self._sides):
            for row, text in enumerate(self.captions[side]):
                text.setContentsMargins(10, 0, 6, 5 * (row == 2))
                text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                grid.addWidget(text, row, column)
            side.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
            side.setStyleSheet(f"QGraphicsView {{ border: 2px solid {GROUND} }}")
            grid.addWidget(side, 3, column)
            grid.setColumnStretch(column, 1)
        legend.setContentsMargins(6, 5, 6, 5)
        legend.setSpacing(3)
        for command in self.switches:
            legend.addWidget(switch := button(command))
            switch.setIconSize(QSize(20, 20))
        legend.addSpacing(8)
        legend.addWidget(Text(KEY, "muted"))
        legend.addStretch()
        for command in (self.linked, self.upright, self.zooms[-1]):
            legend.addWidget(button(command))
        grid.addLayout(legend, 4, 0, 1, 2)
