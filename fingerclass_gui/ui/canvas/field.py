"""The orientation field as short strokes, thinned to suit the zoom."""

import math

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from fingerclass_gui.engine.analysis import Analysis
from fingerclass_gui.ui.canvas.glyphs import Overlay

LEAST_SPACING = 17  # screen pixels between strokes
LONGEST = 26  # screen pixels
# The least coherence of each band, and the opacity of its strokes.
BANDS = ((0.0, 0.25), (0.35, 0.5), (0.6, 0.9))


def field_strokes(
    analysis: Analysis, to_screen: QTransform, visible: QRectF
) -> tuple[np.typing.NDArray[np.float64], np.typing.NDArray[np.float32]]:
    """Rows of x1, y1, x2, y2 on the screen, and the coherence at each."""
    grid, t = analysis.grid, to_screen
    across, down = grid.width / grid.columns, grid.height / grid.rows
    spacing = math.hypot(t.m11(), t.m12()) * across
    stride = math.ceil(LEAST_SPACING / spacing)
    seen = t.inverted()[0].mapRect(visible)

    def cells(start: float, end: float, count: int) -> np.typing.NDArray[np.int_]:
        every = np.arange(stride // 2, count, stride)
        return every[(every > start - stride) & (every < end + stride)]

    rows, columns = np.meshgrid(
        cells(seen.top() / down, seen.bottom() / down, grid.rows),
        cells(seen.left() / across, seen.right() / across, grid.columns),
    )
    on_print = analysis.foreground.mask[rows, columns] > 0
    rows, columns = rows[on_print], columns[on_print]
    turn = complex(t.m11(), t.m12())
    on_image = (columns + 0.5) * across - 0.5 + 1j * ((rows + 0.5) * down - 0.5)
    centres = on_image * turn + complex(t.dx(), t.dy())
    along = np.exp(-1j * np.radians(analysis.orientation[rows, columns])) * turn / abs(turn)
    half = along * min(0.62 * stride * spacing, LONGEST) / 2
    ends = np.stack([centres - half, centres + half], axis=1).astype(np.complex128)
    return ends.view(np.float64), analysis.coherence[rows, columns]


def paint_field(
    painter: QPainter, analysis: Analysis, to_screen: QTransform, visible: QRectF
) -> None:
    strokes, coherence = field_strokes(analysis, to_screen, visible)
    band = np.digitize(coherence, [least for least, _ in BANDS]) - 1
    for number, (_, opacity) in enumerate(BANDS):
        chosen = strokes[band == number]
        if len(chosen):
            lines = PrimitiveArray(QLineF, 4)
            lines.resize(len(chosen))
            lines.ndarray()[:] = chosen
            colour = QColor(Overlay.FIELD.colour)
            colour.setAlphaF(opacity)
            painter.setPen(QPen(colour, 1.5))
            painter.drawLines(*lines.drawargs())
