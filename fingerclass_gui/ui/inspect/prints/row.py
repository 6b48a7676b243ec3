"""How a print is drawn in the list: thumbnail, name, class, flags and the examiner's label."""

import re
from contextlib import suppress

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPixmap, QPixmapCache, QTransform
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from fingerclass_gui.casework.verdicts import THUMBNAIL
from fingerclass_gui.domain.cases import print_name
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.domain.labels import in_words
from fingerclass_gui.session.entries import Entry
from fingerclass_gui.ui import theme
from fingerclass_gui.ui.inspect.prints.model import PrintModel
from fingerclass_gui.ui.widgets import Index

SIDE = THUMBNAIL // 2


class RowDelegate(QStyledItemDelegate):
    def __init__(self, model: PrintModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, colours, rect = self._model.entry(index.row()), theme.current(), option.rect
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, QColor(colours.tint))
            painter.fillRect(rect.left(), rect.top(), 3, rect.height(), QColor(colours.accent))
        box = QRect(rect.left() + 10, rect.center().y() - SIDE // 2, SIDE, SIDE)
        painter.fillRect(box, QColor(colours.line))
        if not (picture := self.thumbnail(entry)).isNull():
            target = QRect(0, 0, picture.width() // 2, picture.height() // 2)
            target.moveCenter(box.center())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawPixmap(target, picture)

        main = colours.bad if entry.error else colours.text if entry.brief else colours.muted
        lines = [
            (_name(entry, rect.width() - SIDE - 26), colours.muted, theme.font(0.95)),
            (entry.state, main, theme.font(bold=bool(entry.brief or entry.error))),
        ]
        if flags := _flags(entry):
            tone = colours.warning if entry.needs_review else colours.accent
            lines.append((flags, tone, theme.font(0.9)))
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

    def thumbnail(self, entry: Entry) -> QPixmap:
        picture, roster = QPixmap(), self._model.roster
        key = roster and not entry.hidden and roster.case.state.thumbnails.get(entry.print_id or 0)
        if roster and key and not QPixmapCache.find(key, picture):
            with suppress(CaseError):  # opening the print says what is wrong
                picture.loadFromData(roster.case.blob(key))
            QPixmapCache.insert(key, picture)
        if key and (turn := entry.history.recorded.turn):
            smooth = Qt.TransformationMode.SmoothTransformation
            turned = picture.transformed(QTransform().rotate(-turn), smooth)
            return turned.scaled(THUMBNAIL, THUMBNAIL, Qt.AspectRatioMode.KeepAspectRatio, smooth)
        return picture


def _name(entry: Entry, room: int) -> str:
    """The file's name gives way before the finger's, which is what tells its rows apart."""
    if entry.hidden or not entry.part:
        return entry.name
    metrics, part = QFontMetrics(theme.font(0.95)), f", {entry.part}"
    room -= metrics.horizontalAdvance(part)
    file = metrics.elidedText(print_name(entry.file), Qt.TextElideMode.ElideRight, room)
    return re.sub(r"\.+…$", "…", file) + part if file[1:] else entry.part


def _flags(entry: Entry) -> str:
    if not entry.brief:
        return "  ".join(entry.changes)
    flags = entry.changes + ["⚑ review"] * entry.needs_review + ["✎ edited"] * bool(entry.edited)
    if entry.label:
        flags.append(f"you: {in_words(entry.label.answer.class_)}")
    return "  ".join(flags)
