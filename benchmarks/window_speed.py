"""The window with every overlay on, against a bare pyqtgraph view of the same image and size.

python benchmarks/window_speed.py [FILE]
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pyqtgraph as pg
from PySide6.QtCore import QSettings
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from fingerclass_gui.api import SAMPLES, Point, Settings
from fingerclass_gui.ui import theme
from fingerclass_gui.ui.canvas.glyphs import Overlay
from fingerclass_gui.ui.window import MainWindow

FRAMES = 100


def milliseconds(change: Callable[[int], object]) -> float:
    """The median time from a change to the end of the painting that it causes."""
    times = []
    for frame in range(FRAMES):
        start = time.perf_counter()
        change(1 if frame % 2 else -1)
        for _ in range(3):
            QApplication.processEvents()
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def main(file: str, scratch: str) -> None:
    application = QApplication([])
    theme.follow_system(application)
    window = MainWindow(
        Settings(), QSettings(f"{scratch}/ini", QSettings.Format.IniFormat), Path(scratch)
    )
    window.show()
    QTest.qWaitForWindowActive(window)
    window.inspect.viewer.every_switch[Overlay.MINUTIAE].setChecked(True)
    window.open([file])
    while window.inspect.busy:
        application.processEvents()
    canvas, inspection = window.inspect.canvas, window.inspect.inspection
    assert inspection
    inspection.select(0)
    mark = inspection.marks[0]
    ours = {
        "drag a point": milliseconds(lambda s: inspection.drag_to(Point(mark.x + s, mark.y))),
        "pan": milliseconds(lambda s: canvas.pan_by(5 * s, 0)),
        "zoom": milliseconds(lambda s: canvas.zoom_by(1.1**s)),
    }
    window.hide()
    bare, box = pg.GraphicsView(), pg.ViewBox(lockAspect=True)
    bare.setCentralItem(box)
    box.addItem(pg.ImageItem(inspection.analysis.print.pixels, axisOrder="row-major"))
    bare.resize(canvas.size())
    bare.show()
    QTest.qWaitForWindowActive(bare)
    baseline = milliseconds(lambda s: box.translateBy(x=5 * s))
    print(f"bare repaint {baseline:.1f} ms")
    for name, spent in ours.items():
        print(f"{name} {spent:.1f} ms: {spent / baseline:.1f}x")
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1] if sys.argv[1:] else str(SAMPLES / "synthetic-LL-1-left-loop.png"), folder)
