"""Colours and styling, light or dark as the system is."""

from dataclasses import dataclass

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPalette
from PySide6.QtWidgets import QApplication

CANVAS_BACKGROUND = "#2a2c30"  # the same in both themes, so that a print's greys look the same


@dataclass(frozen=True)
class Theme:
    """The colours of a theme, as "#rrggbb". `tint` is the background of what is selected."""

    window: str
    panel: str
    line: str
    text: str
    muted: str
    accent: str
    tint: str
    good: str
    warning: str
    bad: str


LIGHT = Theme(
    *("#f3f4f6", "#ffffff", "#d5d9df", "#1b1f24", "#5f6874"),
    *("#0b62c4", "#e1edfb", "#136c4a", "#9a5200", "#b3261e"),
)
DARK = Theme(
    *("#1c1e22", "#23262b", "#3b4048", "#e7e9ec", "#9aa3ae"),
    *("#6db3ff", "#263b54", "#5fd0a0", "#f2b45a", "#ff8a80"),
)

_STYLE = """
QMenuBar, QToolBar, QStatusBar {{ background: {window}; border: none; }}
QToolBar {{ border-bottom: 1px solid {line}; padding: 3px 6px; spacing: 2px; }}
QToolBar::separator {{ background: {line}; width: 1px; margin: 5px 6px; }}
QStatusBar {{ border-top: 1px solid {line}; color: {muted}; }}
QStatusBar::item {{ border: none; }}
QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 4px 5px; }}
QToolButton:hover {{ border-color: {line}; background: {panel}; }}
QToolButton:checked {{ background: {tint}; }}
QToolButton:focus {{ border-color: {accent}; }}
QToolButton::menu-indicator {{ image: none; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QSplitter::handle {{ background: {line}; }}
QListView {{ border: none; background: {panel}; outline: none; }}
QLineEdit#filter {{ border: 1px solid {line}; border-radius: 5px; padding: 4px; }}
QLineEdit#filter:focus {{ border-color: {accent}; }}
QScrollBar:vertical {{ background: {panel}; width: 11px; }}
QScrollBar::handle:vertical {{
    background: {line}; border-radius: 3px; margin: 2px; min-height: 28px;
}}
QScrollBar::add-line, QScrollBar::sub-line {{ height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QProgressBar {{ border: none; background: {line}; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}
QToolBar#tabs QToolButton {{ font-weight: bold; color: {muted}; padding: 6px 4px; }}
QToolBar#tabs QToolButton:checked {{ background: {accent}; color: {panel}; }}
QCheckBox::indicator:unchecked {{
    border: 1px solid {muted}; border-radius: 2px; background: {panel}; width: 12px; height: 12px;
}}
QPushButton#choice, QPushButton#link {{ border: none; border-radius: 5px; }}
QPushButton#choice:hover, QPushButton#link:hover, QPushButton#link:focus {{ background: {tint}; }}
QPushButton#link {{ color: {accent}; padding: 0 12px; }}
QPushButton#tile {{ border: 1px solid {line}; border-radius: 5px; }}
QPushButton#tile:hover {{ border-color: {accent}; }}
QPushButton#tile:checked {{ border-color: {accent}; background: {tint}; }}
QLabel#cap {{
    background: {window}; border: 1px solid {line}; border-radius: 4px; padding: 1px 3px;
    min-width: 14px; qproperty-alignment: AlignCenter;
}}
QWidget#panel {{ background: {panel}; }}
QFrame#card {{ background: {window}; border-radius: 8px; }}
QLabel[tone="muted"] {{ color: {muted}; }}
QLabel[tone="accent"] {{ color: {accent}; }}
QLabel[tone="good"] {{ color: {good}; }}
QLabel[tone="warning"] {{ color: {warning}; }}
QLabel[tone="bad"] {{ color: {bad}; }}
"""


def current() -> Theme:
    """The theme in force."""
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def follow_system(application: QApplication) -> None:
    """Take the system's scheme now, and whenever it changes."""

    def follow(scheme: Qt.ColorScheme) -> None:
        apply(application, DARK if scheme == Qt.ColorScheme.Dark else LIGHT)

    application.setStyle("Fusion")
    application.styleHints().colorSchemeChanged.connect(follow)
    follow(application.styleHints().colorScheme())


def apply(application: QApplication, theme: Theme) -> None:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.window), QColor(theme.window))
    for colour, roles in (
        (theme.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (theme.panel, (role.Base, role.HighlightedText, role.ToolTipBase)),
        (theme.accent, (role.Highlight, role.Accent, role.Link)),
        (theme.muted, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    faded = QColor(theme.muted)
    faded.setAlpha(130)
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded)
    application.setPalette(palette)
    application.setStyleSheet(_STYLE.format(**vars(theme)))


def font(scale: float = 1.0, *, bold: bool = False) -> QFont:
    """The system's font, larger, smaller or bolder."""
    result = QFont(QApplication.font())
    result.setPointSizeF(result.pointSizeF() * scale)
    result.setBold(bold)
    return result


def paint_text(
    painter: QPainter,
    rect: QRect | QRectF,
    text: str,
    colour: str,
    font: QFont,
    flags: int = Qt.AlignmentFlag.AlignLeft,
    elide: Qt.TextElideMode = Qt.TextElideMode.ElideNone,
) -> None:
    """Draw text in a rectangle. The painter keeps the font and the pen."""
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(rect, flags, painter.fontMetrics().elidedText(text, elide, int(rect.width())))
