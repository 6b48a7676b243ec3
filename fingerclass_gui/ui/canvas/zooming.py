"""The commands that zoom a picture, with the same keys wherever one shows."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QWheelEvent
from PySide6.QtWidgets import QWidget

from fingerclass_gui.ui.icons import icon
from fingerclass_gui.ui.widgets import action

STEP = 1.25  # for a key, or a notch of the wheel
NOTCH = 120  # eighths of a degree, in which Qt gives the wheel's turn


def zoom_commands(
    owner: QWidget, zoom_by: Callable[[float], None], fit: Callable[[], None]
) -> list[QAction]:
    """Zoom In, Zoom Out and Fit."""
    return [
        action(owner, "Zoom In", "+; =; Ctrl++", "Zoom in", partial(zoom_by, STEP)),
        action(owner, "Zoom Out", "-; Ctrl+-", "Zoom out", partial(zoom_by, 1 / STEP)),
        action(owner, "Fit", "F; Ctrl+0", "Fit the picture in view", fit, icon=icon("fit")),
    ]


def wheel_factor(event: QWheelEvent) -> float:
    return float(STEP ** (event.angleDelta().y() / NOTCH))
