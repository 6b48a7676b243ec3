"""The pictures on a card, each made once."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QTransform

from fingerclass_gui.casework.loading import load_print
from fingerclass_gui.domain.cases import UNEDITED, CasePrint
from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.regions import Region
from fingerclass_gui.session.roster import Job
from fingerclass_gui.store.case import Case

LONGEST = 800  # px: a box on a dense screen is no larger
_Look = tuple[Region, float]  # a print's region, and its turn


class Pictures:
    """`ready` holds those of the prints last asked for, by id. `told` hears of each new one."""

    def __init__(self, case: Case, told: Callable[[], None]) -> None:
        self._case, self._told = case, told
        self.ready: dict[int, QImage] = {}
        self._looks: dict[int, _Look] = {}

    def jobs(self, prints: Iterable[CasePrint]) -> list[Job]:
        state, prints, before = self._case.state, list(prints), self._looks
        self._looks = {p.id: (p.cut.region, state.edits.get(p.id, UNEDITED).turn) for p in prints}
        self.ready = {n: one for n, one in self.ready.items() if self._looks.get(n) == before[n]}
        lacking = (one for one in prints if one.id not in self.ready)
        return [partial(self._make, p, self._looks[p.id][1], state.settings.ppi) for p in lacking]

    def _make(self, print_: CasePrint, turn: float, ppi: float | None) -> Callable[[], None]:
        image, smooth = QImage(), Qt.TransformationMode.SmoothTransformation
        with suppress(UnreadableError):  # its box stays empty, and Inspect gives the reason
            loaded = load_print(self._case, print_, ppi)
            size = loaded.width, loaded.height, loaded.width
            image = QImage(loaded.pixels.tobytes(), *size, QImage.Format.Format_Grayscale8).copy()
            if max(size) > LONGEST:
                image = image.scaled(LONGEST, LONGEST, Qt.AspectRatioMode.KeepAspectRatio, smooth)
            image = image.transformed(QTransform().rotate(-turn), smooth)
        return partial(self._keep, print_.id, image)

    def _keep(self, number: int, image: QImage) -> None:
        self.ready[number] = image
        self._told()
