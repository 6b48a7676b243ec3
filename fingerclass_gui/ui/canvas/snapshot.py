"""The annotated view as a PNG that explains itself: a legend and a caption go below it."""

from PySide6.QtCore import QBuffer, QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter

from fingerclass_gui import __version__
from fingerclass_gui.batch.edition import edition
from fingerclass_gui.domain.fbi_words import ridges
from fingerclass_gui.formats.originals import SOFTWARE
from fingerclass_gui.session.details import details_line, untold_of
from fingerclass_gui.session.facts import region_words, scale_words
from fingerclass_gui.session.inspection import Inspection
from fingerclass_gui.ui import theme
from fingerclass_gui.ui.canvas.glyphs import Overlay
from fingerclass_gui.ui.canvas.legend import swatch
from fingerclass_gui.ui.canvas.view import Canvas

DENSITY = 2  # image pixels for each on screen
MARGIN = 12
SWATCH = 18


def snapshot(canvas: Canvas, inspection: Inspection, adjustments: str) -> bytes:
    view, caption = canvas.viewport().rect(), _caption(canvas, inspection, adjustments)
    flags = Qt.TextFlag.TextWordWrap
    room = QRect(MARGIN, view.height() + 2 * MARGIN + SWATCH, view.width() - 2 * MARGIN, 0)
    words = QFontMetrics(theme.font()).boundingRect(room, flags, caption)
    size = view.width() * DENSITY, (words.bottom() + MARGIN) * DENSITY
    image = QImage(*size, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(DENSITY)
    image.setText("Software", f"{SOFTWARE} {__version__}")
    image.fill(QColor("white"))
    with QPainter(image) as painter:
        canvas.viewport().render(painter, QPoint())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(theme.font())
        painter.setPen(QColor(theme.LIGHT.text))
        left, top = MARGIN, view.height() + MARGIN
        shown = canvas.overlays - (set() if inspection.print.stored.marks else {Overlay.STORED})
        for overlay in (overlay for overlay in Overlay if overlay in shown):
            swatch(overlay, painter, QRectF(left, top, SWATCH, SWATCH))
            width = painter.fontMetrics().horizontalAdvance(overlay.title) + MARGIN
            label = QRect(left + SWATCH + 4, top, width, SWATCH)
            painter.drawText(label, Qt.AlignmentFlag.AlignVCenter, overlay.title)
            left = label.right()
        painter.drawText(room.adjusted(0, 0, 0, words.height()), flags, caption)
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _caption(canvas: Canvas, inspection: Inspection, adjustments: str) -> str:
    print_, entry, turn = inspection.analysis.print, inspection.entry, inspection.frame.turn
    facts = [
        entry.name + (" (synthetic)" if entry.is_sample else ""),
        scale_words(print_),
        *region_words(print_),
        f"{canvas.stage.title} view",
        adjustments,
        f"turned {turn:g}° anticlockwise" if turn else "",
    ]
    lines = [" · ".join(filter(None, facts))]
    for title, verdict in (("Edited", inspection.edited), ("Machine", inspection.machine)):
        if verdict:
            notes = " ".join([verdict.reason or "", *verdict.doubts]).strip()
            details = details_line(verdict, print_)
            parts = [f"{title}: {verdict.words}.", notes and f"Needs review: {notes}"]
            parts += [details and f"{details}.", *verdict.details.doubts]
            parts += untold_of(verdict, print_)
            lines.append(" ".join(filter(None, parts)))
    if inspection.ticked and inspection.verdict.details.count:
        lines.append("The crossings of the edited ridge count were ticked by the examiner.")
    if measured := inspection.measured:
        count = f"{inspection.measured_mm:.2f} mm, {ridges(len(measured.crossings))}"
        lines.append(f"Measured along the white line: {count}. {measured.doubt or ''}")
    limits = inspection.settings.thresholds
    dx = f"Δx thresholds {limits.dx_lower_mm:g} and {limits.dx_upper_mm:g} mm"
    rules = f"method {inspection.viewed}, {dx}"
    return "\n".join([*lines, f"{edition(inspection.viewed)}, {rules}"])
