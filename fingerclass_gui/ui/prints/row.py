"""How a print is drawn in the list: thumbnail, name, class and flags."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from fingerclass_gui.session.entries import THUMBNAIL
from fingerclass_gui.ui import theme
from fingerclass_gui.ui.prints.model import PrintModel, state
from fingerclass_gui.ui.widgets import Index

SIDE = THUMBNAIL // 2


class RowDelegate(QStyledItemDelegate):
    def __init__(self, model: PrintModel) -> None:
        super().__init__(model)
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, max(SIDE, 3 * option.fontMetrics.height()) + 10)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, colours, rect = self._model.rows[index.row()], theme.current(), option.rect
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, QColor(colours.tint))
            painter.fillRect(rect.left(), rect.top(), 3, rect.height(), QColor(colours.accent))
        box = QRect(rect.left() + 10, rect.center().y() - SIDE // 2, SIDE, SIDE)
        painter.fillRect(box, QColor(colours.line))
        if (pixels := entry.thumbnail) is not None:
            height, width = pixels.shape
            image = QImage(pixels.data, width, height, width, QImage.Format.Format_Grayscale8)
            target = QRect(0, 0, width // 2, height // 2)
            target.moveCenter(box.center())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(target, image)

        failed = entry.result is not None and entry.verdict is None
        flags = ["⚑ review"] * (entry.needs_review and not failed) + ["✎ edited"] * bool(
            entry.edited
        )
        main = colours.bad if failed else colours.text if entry.verdict else colours.muted
        lines = [
            (entry.name, colours.muted, theme.font(0.95)),
            (state(entry), main, theme.font(bold=entry.result is not None)),
        ]
        if flags:
            tone = colours.warning if entry.needs_review else colours.accent
            lines.append(("   ".join(flags), tone, theme.font(0.9)))
        step = option.fontMetrics.height() + 1
        top = rect.center().y() - step * len(lines) // 2 + 1
        line = QRect(box.right() + 10, top, rect.right() - box.right() - 14, step)
        for text, colour, font in lines:
            painter.setFont(font)
            painter.setPen(QColor(colour))
            short = painter.fontMetrics().elidedText(
                text, Qt.TextElideMode.ElideMiddle, line.width()
            )
            painter.drawText(line, Qt.TextFlag.TextSingleLine, short)
            line.translate(0, step)
        painter.restore()
