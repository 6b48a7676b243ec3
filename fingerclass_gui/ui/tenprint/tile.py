"""One box of the card: a finger's rolled or plain print, with its class."""

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from fingerclass_gui.domain.cases import Condition
from fingerclass_gui.domain.fingers import Finger, Impression
from fingerclass_gui.domain.positions import finger_words
from fingerclass_gui.domain.tenprint import basis_words, class_words
from fingerclass_gui.ui import theme
from fingerclass_gui.ui.canvas.glyphs import Overlay
from fingerclass_gui.ui.widgets import plain_tip

MARGIN = 6
_SHORT = (" tracing", ""), ("loop whorl", "loop"), ("referenced to", "ref.")
_ALIGN = Qt.AlignmentFlag


class Tile(QAbstractButton):
    opened = Signal()

    def __init__(self, number: int, *, plain: bool) -> None:
        super().__init__(checkable=True, autoExclusive=True)
        self.number, self.plain = number, plain
        self.impression: Impression | None = None
        self.picture: QImage | None = None
        self.code = self.words = self.basis = self._instead = ""
        self.flagged = False
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_finger(self, finger: Finger, code: str, *, flagged: bool) -> None:
        """A rolled box speaks for the finger, even where the slap has stood in."""
        claims = finger.claims(plain=self.plain)
        if not claims and not self.plain and finger.used:
            claims = [finger.used]
        self.impression, self.flagged = next(iter(claims), None), flagged
        kind = "slap" if self.plain else "rolled print"
        self._instead = "Hidden from you" if finger.hidden else f"No {kind}"
        if finger.condition is not Condition.PRESENT:
            self._instead = finger.condition.capitalize()
        if self.plain:
            self.words = claims[0].pattern.words if claims and claims[0].pattern else ""
        else:
            self.code, self.basis = code, basis_words(finger).capitalize()
            self.words = _shortened(class_words(finger)) * bool(finger.impressions)
        title = f"{finger_words(self.number).capitalize()}, {kind}"
        lines = [f"{one.name}: {class_words(finger, one)}, by {one.by}" for one in claims]
        lines += [self.basis, *(claims[0].doubts if claims else ())]
        self.setToolTip(plain_tip("\n".join(filter(None, (title, *lines)))))
        said = title, self.code, self.words or self._instead, "warning" * flagged
        self.setAccessibleName(", ".join(filter(None, said)))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(80, 120)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.opened.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, line = theme.current(), self.fontMetrics().height()
        box = QRectF(self.rect()).adjusted(1, 1, -1, -1)
        edge = colours.accent if self.isChecked() else colours.warning
        marked = self.isChecked() or self.flagged
        inner = box.adjusted(MARGIN, MARGIN - 2, -MARGIN, 2 - MARGIN)
        head = QRectF(inner.left(), inner.top(), inner.width(), line + 4)
        foot = inner.adjusted(0, inner.height() - line * (1 if self.plain else 2), 0, 0)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(QPen(QColor(edge if marked else colours.line), 1 + marked))
            painter.setBrush(QColor(colours.tint if self.isChecked() else colours.panel))
            painter.drawRoundedRect(box, 6, 6)
            self._paint_picture(painter, QRectF(head.bottomLeft(), foot.topRight()))
            name = (
                finger_words(self.number).split()[-1] if self.plain else finger_words(self.number)
            )
            title = "⚑ " * self.flagged + f"{self.number} {name.capitalize()}"
            _write(painter, head, title, colours.warning if self.flagged else colours.muted, 0.95)
            _write(painter, head, self.code, colours.text, 1.2, bold=True, side=_ALIGN.AlignRight)
            foot.setHeight(line)
            _write(painter, foot, self.words, colours.text, 0.9, bold=True)
            _write(painter, foot.translated(0, line), self.basis, colours.muted, 0.85)

    def _paint_picture(self, painter: QPainter, room: QRectF) -> None:
        room = room.adjusted(0, 1, 0, -3)
        painter.fillRect(room, QColor(theme.GROUND))
        if not self.impression:
            painter.setPen(QColor(theme.DARK.muted))
            painter.drawText(room, _ALIGN.AlignCenter | Qt.TextFlag.TextWordWrap, self._instead)
        elif self.picture:
            density, keep = self.devicePixelRatioF(), Qt.AspectRatioMode.KeepAspectRatio
            smooth = Qt.TransformationMode.SmoothTransformation
            fitted = self.picture.scaled((room.size() * density).toSize(), keep, smooth)
            place = QRectF(room.topLeft(), fitted.size() / density)
            place.moveCenter(room.center())
            painter.drawImage(place, fitted)
        one = self.impression
        banners = ["SLAP"] * (one.plain > self.plain) + ["MIRRORED"] * one.mirrored if one else []
        if banners:
            band = QRectF(room.left(), room.top(), room.width(), self.fontMetrics().height())
            painter.fillRect(band, QColor(theme.GROUND))
            yellow = Overlay.GEOMETRY.colour.name()
            _write(
                painter, band, ", ".join(banners), yellow, 0.85, bold=True, side=_ALIGN.AlignHCenter
            )


def _shortened(words: str) -> str:
    for long, short in _SHORT:
        words = words.replace(long, short)
    return words


def _write(
    painter: QPainter,
    rect: QRectF,
    text: str,
    colour: str,
    scale: float,
    *,
    bold: bool = False,
    side: Qt.AlignmentFlag = _ALIGN.AlignLeft,
) -> None:
    painter.setFont(theme.font(scale, bold=bold))
    painter.setPen(QColor(colour))
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(rect.width()))
    painter.drawText(rect, side | _ALIGN.AlignVCenter, text)
