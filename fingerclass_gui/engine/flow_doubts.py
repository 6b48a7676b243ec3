"""Why a verdict of the `flow` rules needs review. Doubts never change the class.

Each share is of five patterns, with reference. docs/flow.md gives the counts behind them.
"""

from collections.abc import Iterator, Mapping, Sequence

from fingerclass_gui.domain.classes import Pattern, Secondary
from fingerclass_gui.domain.points import Kind
from fingerclass_gui.domain.trace import Step
from fingerclass_gui.engine.axis import turn_between
from fingerclass_gui.engine.doubts import SHALLOW_SUMMIT_MM, WEAK_STRENGTH, Doubt, weak_points
from fingerclass_gui.engine.flow_lines import STEP
from fingerclass_gui.engine.flow_rules import CLOSE_RIDGES, LOOP_RIDGES
from fingerclass_gui.engine.grid import CELL_MM
from fingerclass_gui.engine.scene import Scene

CLOSE_KINK = 5.0  # degrees per mm: two impressions of one arch differ by about this
CLOSE_COURSE = 20.0  # degrees: a usual tilt
NEARLY_CURLED = 110.0  # degrees from the core's opening
SHORT_AXIS_MM = 4.0  # most whorls have their second core further down than this
CLEAR_SHARE = 0.45  # of the foreground: with less, a small loop is easily lost
CLEAR_POINT = 0.4  # in strength: every SD4 training print with four such points is a whorl

UNDOUBTED = 0.96  # the share right of training prints that raise no doubt

_LEFT, _RIGHT = Pattern.LEFT_LOOP, Pattern.RIGHT_LOOP
_OTHER_LOOP = {_LEFT: _RIGHT, _RIGHT: _LEFT}


def find_doubts(scene: Scene, secondary: Secondary, trace: Sequence[Step]) -> list[Doubt]:
    """Every reason to distrust a class, the gravest first."""
    steps, pattern = {step.rule: step for step in trace}, secondary.pattern
    doubts = list(_points(scene))
    if "kink" in steps:
        doubts += _no_points(scene, pattern, steps)
    if "curl" in steps:
        doubts += _curl(scene, pattern, steps["curl"])
    if "course" in steps:
        doubts += _core_only(scene, pattern, steps["course"])
    if "between" in steps and round(abs(steps["between"].value - LOOP_RIDGES), 9) < CLOSE_RIDGES:
        other = Pattern.TENTED_ARCH if pattern in _OTHER_LOOP else _loop(scene)
        doubts.append(Doubt(0.65, "It is within a ridge of the line between arch and loop.", other))
    if scene.edited:
        doubts += _against_the_flow(scene)
    return sorted(doubts, key=lambda doubt: doubt.share_right)


def _points(scene: Scene) -> Iterator[Doubt]:
    cores, deltas = len(scene.cores), len(scene.deltas)
    if (cores, deltas) == (0, 1):
        yield Doubt(0.1, "There is a delta but no core: a loop’s core may be hidden.")
    if cores < 2 <= deltas:
        loop = _loop(scene) if cores else None
        yield Doubt(0.6, "Two deltas make it a whorl, but its cores were not both found.", loop)
    if max(cores, deltas) > 2:
        yield Doubt(0.8, "There are more points than a common pattern has.")
    yield from weak_points(scene, 0.85)


def _no_points(scene: Scene, pattern: Pattern, steps: Mapping[str, Step]) -> Iterator[Doubt]:
    kink, foreground = steps["kink"], scene.analysis.foreground
    if pattern is Pattern.TENTED_ARCH:
        sentence = "The ridges kink, but show no core or delta."
        yield Doubt(0.6, sentence, Pattern.PLAIN_ARCH)
    elif kink.value > kink.threshold - CLOSE_KINK:
        yield Doubt(0.8, "The ridges kink much as in a tent.", Pattern.TENTED_ARCH)
    if foreground.clear_mm2 < CLEAR_SHARE * foreground.area_mm2:
        sentence = "Most of the print is smudged or faint, and may hide a tent or a small loop."
        yield Doubt(0.8, sentence, Pattern.TENTED_ARCH if pattern is Pattern.PLAIN_ARCH else None)
    if steps["summit"].value < SHALLOW_SUMMIT_MM:
        yield Doubt(0.85, "The ridges bend most near the edge: the pattern may lie beyond it.")


def _curl(scene: Scene, pattern: Pattern, curl: Step) -> Iterator[Doubt]:
    if pattern is Pattern.WHORL:
        yield Doubt(0.75, "The axis turns back, but no second core was found.", _loop(scene))
    elif curl.value > NEARLY_CURLED:
        yield Doubt(0.3, "The axis curls much as in a whorl.", Pattern.WHORL)


def _core_only(scene: Scene, pattern: Pattern, course: Step) -> Iterator[Doubt]:
    if len(scene.axis.line) * STEP * CELL_MM < SHORT_AXIS_MM:
        yield Doubt(0.7, "Little of the print shows below the core.", Pattern.WHORL)
    if abs(course.value) < CLOSE_COURSE:
        sentence = "The axis runs almost straight down, so a tilt could change its side."
        yield Doubt(0.7, sentence, _OTHER_LOOP[pattern])


def _against_the_flow(scene: Scene) -> Iterator[Doubt]:
    """Where a person's points and the ridges disagree. Such a verdict needs no measured share."""
    added = [mark for mark in scene.marks if not scene.same_point(mark, scene.detected)]
    dropped = [mark for mark in scene.detected if not scene.same_point(mark, scene.marks)]
    unseen = {m.kind for m in added if (scene.in_flow(m).strength or 0) < WEAK_STRENGTH}
    unmarked = {mark.kind for mark in dropped if (mark.strength or 0) >= CLEAR_POINT}
    for kind in Kind:
        if kind in unseen:
            yield Doubt(0, f"The ridge flow shows no {kind} where one is marked.")
        elif kind in unmarked:
            yield Doubt(0, f"The ridge flow shows a clear {kind} that is not marked.")


def _loop(scene: Scene) -> Pattern:
    """The loop that the print would be, by its best delta or else by the swing of its axis."""
    if scene.deltas:
        delta = max(scene.deltas, key=lambda mark: mark.strength or 1)
        return _LEFT if scene.axis.beside(scene.place(delta))[1] else _RIGHT
    return _LEFT if turn_between(scene.axis.opening, scene.axis.ending) < 0 else _RIGHT
