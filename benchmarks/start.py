"""Start-up, from the start of the process: the window against a bare pyqtgraph window, and each
--help against a bare Python.

python -m benchmarks.start [ROUNDS]
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from fingerclass_gui.formats.bundled import SAMPLES

COMMANDS = "classify", "case", "evaluate", "report", "search", "selftest", "train"
BYTECODE = tempfile.TemporaryDirectory()  # filled by a first round, as an installer would fill it
OURS = "import sys\nfrom fingerclass_gui.__main__ import main\nsys.exit(main())"
BARE = """
import numpy, pyqtgraph
application = pyqtgraph.mkQApp()
window = pyqtgraph.GraphicsLayoutWidget(size=(1366, 768))
window.addViewBox().addItem(pyqtgraph.ImageItem(numpy.zeros((512, 512), numpy.uint8)))
window.show()
application.exec()
"""
# Goes before either program, and ends the process as soon as its window has been painted.
UNTIL_PAINTED = """
import os
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication

class Watch(QObject):
    def eventFilter(self, window, event):
        if event.type() == QEvent.Type.Expose and window.isExposed():
            window.removeEventFilter(self)
            QApplication.sendEvent(window, event)  # which paints it
            os._exit(0)
        return False

def watch(loop=QApplication.exec):
    for window in QApplication.topLevelWindows():
        window.installEventFilter(Watch(window))
    loop()

QApplication.exec = staticmethod(watch)
"""


def seconds(code: str, *words: str) -> float:
    """Each run is a first start, with no settings and no cases."""
    with tempfile.TemporaryDirectory() as home:
        places = {f"XDG_{kind}_HOME": home for kind in ("CONFIG", "DATA", "STATE")}
        places |= {"PYTHONPYCACHEPREFIX": BYTECODE.name, "PYTHONDONTWRITEBYTECODE": ""}
        command, start = [sys.executable, "-c", code, *words], time.perf_counter()
        subprocess.run(command, env=os.environ | places, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start


def compare(runs: dict[str, list[str]], rounds: int) -> None:
    """The first is the baseline. They take turns, so that a busy spell slows them all."""
    times = [[seconds(*run) for run in runs.values()] for _ in range(rounds + 1)][1:]
    columns = [(statistics.median(each), min(each)) for each in zip(*times, strict=True)]
    print(f"{'':28} {'median':>15} {'best':>15}")
    for name, column in zip(runs, columns, strict=True):
        pairs = zip(column, columns[0], strict=True)
        print(f"{name:28}", *(f"{ours * 1000:5.0f} ms {ours / bare:5.2f}x" for ours, bare in pairs))


def main(rounds: int) -> None:
    helps = {f"{command} --help".strip(): command.split() for command in ("", *COMMANDS)}
    ours = {name: [OURS, *words, "--help"] for name, words in helps.items()}
    compare({"a bare Python": ["pass"], **ours}, rounds)
    window, print_ = UNTIL_PAINTED + OURS, str(SAMPLES / "synthetic-LL-1-left-loop.png")
    bare = {"a bare pyqtgraph window": [UNTIL_PAINTED + BARE]}
    compare({**bare, "the window": [window], "the window, given a print": [window, print_]}, rounds)


if __name__ == "__main__":
    with BYTECODE:
        main(int(sys.argv[1]) if sys.argv[1:] else 9)
