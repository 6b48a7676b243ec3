"""Painting a print's points, landmarks and deciding geometry over it."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath, QTransform

from fingerclass_gui.domain.fbi import Count, Details
from fingerclass_gui.domain.fbi_words import ridges
from fingerclass_gui.domain.points import Mark, Point
from fingerclass_gui.domain.trace import Figure, Shape, Step
from fingerclass_gui.session.inspection import Inspection
from fingerclass_gui.ui.canvas import glyphs
from fingerclass_gui.ui.canvas.glyphs import OVERLAY_OF, RADIUS, Overlay, polyline, stroke, tag
from fingerclass_gui.ui.canvas.picture import turning
from fingerclass_gui.ui.canvas.ridges import MEASURE_COLOUR, paint_followed, ticked_line

DECIDING = (Figure.LINE, Figure.GUIDE, Figure.ANGLE, Figure.PATH)
ESTIMATE = "between"  # the rule whose rough number of ridges would vie with the count beside it
ARC = 46.0  # screen pixels
FEW_SPOTS = 4  # cores and deltas: more are crossings, which lie too close for wide rings
BARBS = (150, -150)  # degrees from an arrow's heading


class OverlayPainter:
    """One painting of the overlays. `to_screen` maps the displayed image to the screen."""

    def __init__(self, painter: QPainter, inspection: Inspection, to_screen: QTransform) -> None:
        self._painter, self._inspection, self._to_screen = painter, inspection, to_screen
        self._frame = inspection.frame

    def paint(self, shown: set[Overlay], pointed_at: Step | None) -> None:
        """Paint the overlays that are switched on. A step pointed at stands out from them."""
        inspection, painter = self._inspection, self._painter
        self._landmarks(shown)
        for mark in inspection.print.stored.marks if Overlay.STORED in shown else ():
            stroke(
                painter, glyphs.stored(mark.kind, self._mark_at(mark)), Overlay.STORED.colour, 1.6
            )
        painter.setOpacity(1.0)
        if pointed_at:
            for shape in pointed_at.geometry:
                self._shape(shape, 3.2)
        elif Overlay.GEOMETRY in shown:
            counted = Overlay.RIDGES in shown and inspection.verdict.details.count
            steps = (s for s in inspection.verdict.trace if not (counted and s.rule == ESTIMATE))
            used = (shape for step in steps for shape in step.geometry)
            for shape in dict.fromkeys(shape for shape in used if shape.figure in DECIDING):
                self._shape(shape, 1.6)
        if Overlay.RIDGES in shown and not pointed_at:
            self._details(inspection.verdict.details)
        if measured := inspection.measured:
            words = f"{inspection.measured_mm:.2f} mm · {ridges(len(measured.crossings))}"
            self._count(measured, turning(self._frame), words, MEASURE_COLOUR)
        self._marks(shown)

    def _at(self, point: Point) -> QPointF:
        return self._to_screen.map(QPointF(point.x, point.y))

    def _details(self, details: Details) -> None:
        if details.count:
            words = ridges(len(details.count.crossings))
            self._count(details.count, QTransform(), words, Overlay.RIDGES.colour)
        if details.followed:
            paint_followed(self._painter, [self._at(point) for point in details.followed])

    def _count(self, count: Count, to_displayed: QTransform, words: str, colour: QColor) -> None:
        """Its words go below it, since those of the deciding geometry go above."""
        places, onto = (count.start, count.end, *count.crossings), to_displayed * self._to_screen
        start, end, *crossings = (onto.map(QPointF(at.x, at.y)) for at in places)
        stroke(self._painter, ticked_line(start, end, crossings), colour, 1.6)
        if start != end:
            anchor, away = _beside(start, end)
            words += " (unsure)" * bool(count.doubt)
            tag(self._painter, anchor, away if away.y() > 0 else -away, words, colour)

    def _landmarks(self, shown: set[Overlay]) -> None:
        tfcp, pedestrian = self._inspection.verdict.tfcp, self._inspection.verdict.pedestrian
        colour, frame = Overlay.TFCP.colour, self._frame
        if Overlay.TFCP in shown and tfcp:
            for start, end in (
                (Point(-0.5, tfcp.y), Point(frame.width - 0.5, tfcp.y)),
                (Point(tfcp.x, -0.5), Point(tfcp.x, frame.height - 0.5)),
            ):
                axis = polyline(self._at(start), self._at(end))
                stroke(self._painter, axis, colour, 0.9, dashed=True)
            stroke(self._painter, glyphs.cross(self._at(tfcp)), colour, 2.6)
        if Overlay.PEDESTRIAN in shown and pedestrian:
            stroke(self._painter, glyphs.square(self._at(pedestrian)), colour, 2)

    def _marks(self, shown: set[Overlay]) -> None:
        inspection, painter = self._inspection, self._painter
        for mark in inspection.analysis.marks:
            if mark not in inspection.marks and OVERLAY_OF[mark.kind] in shown:
                ghost = glyphs.mark(mark.kind, self._mark_at(mark))
                stroke(painter, ghost, OVERLAY_OF[mark.kind].colour, 1.1, dashed=True)
        for number, mark in enumerate(inspection.marks):
            if OVERLAY_OF[mark.kind] not in shown:
                continue
            at, colour = self._mark_at(mark), OVERLAY_OF[mark.kind].colour
            directions = self._frame.displayed_mark(mark).directions
            stroke(painter, glyphs.mark(mark.kind, at, directions), colour, 2.4)
            if mark.strength is None:
                stroke(painter, glyphs.circle(at, 1.2), colour, 2.4)
            if number == inspection.selected:
                glyphs.ring_selected(painter, at)
            twins = [m for m in inspection.marks[:number] if m.kind is mark.kind]
            if hidden := sum(QLineF(at, self._mark_at(m)).length() < RADIUS for m in twins):
                tag(painter, at + QPointF(RADIUS, 0), QPointF(1, 0), f"×{hidden + 1}", colour)

    def _mark_at(self, mark: Mark) -> QPointF:
        return self._at(self._frame.displayed(mark.point))

    def _shape(self, shape: Shape, width: float) -> None:
        painter, colour = self._painter, Overlay.GEOMETRY.colour
        if not (points := [self._at(point) for point in shape.points]):
            return
        anchor, away = points[0] + QPointF(0, -2.4 * RADIUS), QPointF(0, -1)
        match shape.figure:
            case Figure.SPOTS:
                many = len(points) > FEW_SPOTS
                for point in points:
                    spot = glyphs.circle(point, RADIUS * (0.45 if many else 2.4))
                    stroke(painter, spot, colour, width / (1 + many))
            case Figure.OUTLINE:
                stroke(painter, polyline(*points, closed=True), colour, width)
            case Figure.GUIDE:
                stroke(painter, polyline(*points), colour, width * 0.7, dashed=True)
            case Figure.LINE:
                stroke(painter, polyline(*points), colour, width)
                anchor, away = _beside(*points)
            case Figure.PATH:
                stroke(painter, polyline(*points), colour, width)
                heading = QLineF(points[-2], points[-1]).angle()
                left, right = (glyphs.towards(points[-1], heading + a, RADIUS) for a in BARBS)
                stroke(painter, polyline(left, points[-1], right), colour, width)
                anchor, away = points[-1], glyphs.towards(QPointF(), heading, 1)
            case Figure.ANGLE:
                start = QLineF(points[0], points[1]).angle()
                sweep = (QLineF(points[0], points[2]).angle() - start) % 180
                box = QRectF(points[0] - QPointF(ARC, ARC), points[0] + QPointF(ARC, ARC))
                arc = QPainterPath()
                arc.arcMoveTo(box, start)
                arc.arcTo(box, start, sweep)
                stroke(painter, arc, colour, width)
                away = glyphs.towards(QPointF(), start + sweep / 2, 1)
                anchor = points[0] + away * ARC
        if shape.label:
            tag(painter, anchor, away, shape.label, colour)


def _beside(start: QPointF, end: QPointF) -> tuple[QPointF, QPointF]:
    """Where a line's label goes: under a level line, clear of the delta, and above any other."""
    middle, run = (start + end) / 2, end - start
    if abs(run.y()) < 1e-6:
        return middle + QPointF(0, RADIUS), QPointF(0, 1)
    normal = QPointF(run.y(), -run.x()) / math.hypot(run.x(), run.y())
    return middle, normal if normal.y() < 0 else -normal
