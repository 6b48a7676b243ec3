"""From a key press to the next print on screen, against a bare pyqtgraph image swap, in one run.

    python benchmarks/labelling_speed.py [FOLDER_FOR_THE_CASES]

The time includes writing the label to that folder's disk. Keys come ten a second.
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pyqtgraph as pg
from PySide6.QtCore import QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from fingerclass_gui import api
from fingerclass_gui.domain.cases import Cut
from fingerclass_gui.ui import theme
from fingerclass_gui.ui.window import MainWindow

KEYS = 60
PAUSE_MS = 100


def make_case(path: Path, size: int) -> None:
    """A session on copies of the samples, each made distinct by bytes after its end."""
    pictures = [Path(file).read_bytes() for file in api.find_files(api.SAMPLES)]
    with api.Case.create(path) as case:
        with case.transaction():
            for n in range(size):
                case.prints.add(f"{n}.png", pictures[n % 10] + n.to_bytes(4), [(Cut(), None)])
        api.start_session(case, "Examiner A")


def milliseconds(change: Callable[[int], object]) -> list[float]:
    times = []
    for number in range(KEYS):
        pause = time.perf_counter() + PAUSE_MS / 1000
        while time.perf_counter() < pause:
            QApplication.processEvents()
            time.sleep(0.002)
        start = time.perf_counter()
        change(number)
        for _ in range(3):
            QApplication.processEvents()
        times.append((time.perf_counter() - start) * 1000)
    return times


def measure(folder: Path, size: int) -> None:
    make_case(path := folder / f"{size}.fpcase", size)
    memory = QSettings(str(folder / "ini"), QSettings.Format.IniFormat)
    window = MainWindow(api.Settings(), memory, folder)
    window.show()
    QTest.qWaitForWindowActive(window)
    window.open([str(path)])
    window.inspect.prints.queue.stop()  # a real case has its verdicts before a session starts
    window.label.start_page.resumers[0].click()
    labelling = window.label.labelling
    ours = milliseconds(lambda _: QTest.keyClick(labelling.canvas, Qt.Key.Key_W))
    assert labelling.sitting
    assert labelling.sitting.done == KEYS
    room = labelling.canvas.size()
    window.close()

    pictures = [api.read_prints(file)[0].pixels for file in api.find_files(api.SAMPLES)]
    bare, box, image = (
        pg.GraphicsView(),
        pg.ViewBox(lockAspect=True),
        pg.ImageItem(axisOrder="row-major"),
    )
    bare.setCentralItem(box)
    box.addItem(image)
    bare.resize(room)
    bare.show()
    QTest.qWaitForWindowActive(bare)
    baseline = statistics.median(
        milliseconds(lambda n: image.setImage(pictures[n % 10], autoLevels=False))
    )
    bare.close()
    usual, slow = statistics.median(ours), statistics.quantiles(ours, n=20)[-1]
    ratio = f"bare {baseline:.1f} ms: {usual / baseline:.1f}x"
    print(f"{size:,} prints: {usual:.1f} ms (95% within {slow:.1f}), {ratio}")


if __name__ == "__main__":
    theme.follow_system(application := QApplication([]))
    with tempfile.TemporaryDirectory(dir=sys.argv[1] if sys.argv[1:] else None) as scratch:
        for prints in (100, 10_000):
            measure(Path(scratch), prints)
