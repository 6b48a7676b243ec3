"""The secondary class that follows from a pattern and the visible points. See docs/flow.md."""

from fingerclass_gui.domain.classes import Pattern, Secondary
from fingerclass_gui.domain.settings import Thresholds
from fingerclass_gui.engine.measures import dx_mm
from fingerclass_gui.engine.scene import Scene

_BY_DELTAS = {
    Pattern.PLAIN_ARCH: (Secondary.A_1,),
    Pattern.LEFT_LOOP: (Secondary.LL_2, Secondary.LL_1),
    Pattern.RIGHT_LOOP: (Secondary.RL_2, Secondary.RL_1),
    Pattern.WHORL: (Secondary.CT_3, Secondary.CT_2, Secondary.CT_1),
}


def secondary_for(pattern: Pattern, scene: Scene, thresholds: Thresholds) -> Secondary:
    """The class of `pattern` that the points fit best. The points never change the pattern.

    Loops and whorls go by their deltas alone, and surplus deltas count as the most that the paper
    knows. A tented arch goes by the Δx of its closest core and delta: it is A-2 however far aside
    the delta is, and A-3 if either point is missing, since nothing is then aside.
    """
    if classes := _BY_DELTAS.get(pattern):
        return classes[min(len(scene.deltas), len(classes) - 1)]
    pairs = [(core, delta) for core in scene.cores for delta in scene.deltas]
    if not pairs:
        return Secondary.A_3
    core, delta = min(pairs, key=lambda p: (p[0].x - p[1].x) ** 2 + (p[0].y - p[1].y) ** 2)
    return Secondary.A_3 if dx_mm(scene, core, delta) < thresholds.dx_lower_mm else Secondary.A_2
