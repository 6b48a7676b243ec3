"""REWRITE THIS DOCSTRING.

The probe beside a candidate. Both views show the same skin, at the same size.

One of the two prints that are compared, under its minutiae.
"""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QAction, QColor, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QSizePolicy, QWidget

from fingerclass_gui.case.cuts import normalise_angle
from fingerclass_gui.domain.cases import Edit
from fingerclass_gui.domain.points import Point
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.search import Match, Minutia
from fingerclass_gui.ui.canvas.glyphs import (
    PAIRED_COLOUR,
    circle,
    paint_minutia_swatch,
    paint_minutiae,
    paint_tag,
    stroke,
)
from fingerclass_gui.ui.canvas.view import PICK_RADIUS, DragView, display_transform, zoom_commands
from fingerclass_gui.ui.icons import icon, painted_icon
from fingerclass_gui.ui.theme import CANVAS_BACKGROUND
from fingerclass_gui.ui.widgets import ElidedLabel, TextLabel, action, tool_button
from fingerclass_gui.viewmodels.marks import MarkEditor
from fingerclass_gui.viewmodels.search import Alignment, SearchPrint, align
from fingerclass_gui.viewmodels.undo import UndoStack

LEGEND = "○ ending   □ fork"

HALO = QColor("white")
PAN_STEP = 40  # screen pixels that an arrow key pans
_ARROWS: Mapping[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-PAN_STEP, 0),
    Qt.Key.Key_Right: (PAN_STEP, 0),
    Qt.Key.Key_Up: (0, -PAN_STEP),
    Qt.Key.Key_Down: (0, PAN_STEP),
}


class MinutiaeView(DragView):
    """`paired` lists places in `minutiae`, pair by pair, and `lit` is the pair that stands out."""

    moved = Signal()  # zoomed, panned or fitted, other than by `look_at`
    pointed = Signal(object)  # the number of a pair, or None

    def __init__(self, name: str) -> None:
        self.minutiae: Sequence[Minutia] = ()
        self.paired: Sequence[int] = ()
        self.lit: int | None = None
        self.shows_paired = self.shows_unpaired = True
        self.notice = ""
        super().__init__(Print(np.zeros((1, 1), np.uint8)))
        self.setAccessibleName(name)
        self.setMinimumSize(200, 200)
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        self.clear("")

    def show_print(self, print_: Print, minutiae: Sequence[Minutia], turn: float) -> None:
        """The view is kept if the print is the one on show."""
        same = bool(self.marking and self.marking.print.pixels is print_.pixels)
        self.minutiae, self.paired, self.lit, self.notice = minutiae, (), None, ""
        self.follow(MarkEditor(print_, UndoStack(Edit(turn=turn))), keep_view=same)
        self.show_pixels(print_.pixels)

    def clear(self, notice: str) -> None:
        self.minutiae, self.paired, self.lit, self.notice = (), (), None, notice
        self.follow(None)
        self.viewport().update()

    @property
    def middle(self) -> Point:
        """The place on the unturned print that is in the middle of the view."""
        assert self.marking
        return self.marking.frame.on_image(self.image_point(self.box.sceneBoundingRect().center()))

    def on_screen(self, place: Point | Minutia) -> QPointF:
        assert self.marking
        return self.screen_point(self.marking.frame.displayed(Point(place.x, place.y)))

    def look_at(self, place: Point | Minutia, zoom: float) -> None:
        super().zoom_by(zoom / self.zoom)
        away = self.on_screen(place) - self.box.sceneBoundingRect().center()
        super().pan_by(away.x(), away.y())

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        super().zoom_by(factor, about)
        self.moved.emit()

    def pan_by(self, right: float, down: float) -> None:
        super().pan_by(right, down)
        self.moved.emit()

    def begin(self, at: QPointF) -> None:
        """Every drag pans."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        distances = [
            QLineF(event.position(), self.on_screen(self.minutiae[at])).length()
            for at in self.paired
        ]
        nearest = min(distances, default=np.inf)
        self.pointed.emit(distances.index(nearest) if nearest <= PICK_RADIUS else None)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ARROWS:
            self.pan_by(*_ARROWS[event.key()])
        else:
            event.ignore()

    def draw(self, painter: QPainter) -> None:
        if not self.marking:
            painter.setPen(QColor("#b8bec7"))
            centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self.viewport().rect().adjusted(30, 0, -30, 0), centred, self.notice)
            return
        to_screen = display_transform(self.marking.frame) * self.to_screen()
        if self.shows_unpaired:
            others = (each for at, each in enumerate(self.minutiae) if at not in self.paired)
            paint_minutiae(painter, others, to_screen)
        if self.shows_paired:
            paired = (self.minutiae[at] for at in self.paired)
            paint_minutiae(painter, paired, to_screen, paired=True)
        if self.lit is not None:
            at = self.on_screen(self.minutiae[self.paired[self.lit]])
            stroke(painter, circle(at, 1.2 * PICK_RADIUS), HALO, 2.4)
            above = at - QPointF(0, PICK_RADIUS)
            paint_tag(painter, above, QPointF(0, -1), f"Pair {self.lit + 1}", PAIRED_COLOUR)
        self.warn_if_mirrored(painter)


class SideBySideView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.probe, self.candidate = self._sides = MinutiaeView("Probe"), MinutiaeView("Candidate")
        self.captions = {
            side: [
                ElidedLabel(bold=True),
                *(ElidedLabel(tone="muted", scale=0.9) for _ in range(2)),
            ]
            for side in self._sides
        }
        self._probe: SearchPrint | None = None
        self._shown: tuple[SearchPrint, Match | None, str] | None = None
        self._alignment: Alignment | None = None
        self._leader = self.probe  # the view that was moved last, which the other follows
        self._make_actions()
        self._lay_out()
        for side in self._sides:
            side.moved.connect(partial(self._lead, side))
            side.pointed.connect(self._light)
            side.box.sigResized.connect(self._follow, Qt.ConnectionType.QueuedConnection)

    def show_probe(self, probe: SearchPrint | None, notice: str = "") -> None:
        self.show_candidate(None)
        self._probe = probe
        self._show(self.probe, probe, probe.turn if probe else 0, "Probe", notice)

    def show_candidate(
        self,
        other: SearchPrint | None,
        match: Match | None = None,
        role: str = "",
        notice: str = "",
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
        self,
        side: MinutiaeView,
        exhibit: SearchPrint | None,
        turn: float,
        role: str,
        notice: str,
        *facts: str,
    ) -> None:
        if exhibit:
            side.show_print(exhibit.print, exhibit.template.minutiae, turn)
            degrees = round(normalise_angle(turn))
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

    def _lead(self, side: MinutiaeView) -> None:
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

    def _moved_by_keys(self) -> list[MinutiaeView]:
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
            symbol = painted_icon(partial(paint_minutia_swatch, paired=paired))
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
            side.setStyleSheet(f"QGraphicsView {{ border: 2px solid {CANVAS_BACKGROUND} }}")
            grid.addWidget(side, 3, column)
            grid.setColumnStretch(column, 1)
        legend.setContentsMargins(6, 5, 6, 5)
        legend.setSpacing(3)
        for command in self.switches:
            legend.addWidget(switch := tool_button(command))
            switch.setIconSize(QSize(20, 20))
        legend.addSpacing(8)
        legend.addWidget(TextLabel(LEGEND, "muted"))
        legend.addStretch()
        for command in (self.linked, self.upright, self.zooms[-1]):
            legend.addWidget(tool_button(command))
        grid.addLayout(legend, 4, 0, 1, 2)
