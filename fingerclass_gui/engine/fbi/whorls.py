"""A whorl's kind and its tracing, which both stand on its two deltas."""

from dataclasses import replace

from fingerclass_gui.domain.fbi import Details, Tracing
from fingerclass_gui.domain.points import Kind, Mark
from fingerclass_gui.domain.trace import Figure, Shape, Step
from fingerclass_gui.engine.fbi.counting import doubt_on, ridges_cut
from fingerclass_gui.engine.fbi.kinds import kind_of
from fingerclass_gui.engine.fbi.pocket import pocket_delta
from fingerclass_gui.engine.fbi.points import faint_points
from fingerclass_gui.engine.fbi.rules import DELTAS, POCKET, TRACING, TRACING_RIDGES
from fingerclass_gui.engine.fbi.section import section
from fingerclass_gui.engine.fbi.tracing import ridge_from
from fingerclass_gui.engine.grid import CELL_MM
from fingerclass_gui.engine.measures import Measurement, counted
from fingerclass_gui.engine.scene import Scene
from fingerclass_gui.engine.walk import apply

NARROW = 0.5  # ridges: two impressions of one finger often differ by this much
FURTHEST_MM = 16.0  # from a delta to the nearest core: 99 in 100 whorls have under 14.5

UNTOLD = "The kind of whorl and its tracing can’t be told: {} marked."
LEAVES = "The tracing can’t be told: the ridge from the left delta leaves the print."
IN_A_POCKET = "The second delta lies in a very small pocket, so check that it is one."
STRAY = "A delta far from every core is taken to be another finger’s, and left out."
FEW_CORES = "Fewer than two cores are marked, so a double loop can’t be ruled out."
BORDERLINE = "The kind of whorl is within half a ridge of another."
NEARLY = "The tracing is within one ridge of another."
UNCLEAR = "The ridges are unclear where the tracing is counted."


def whorl_details(scene: Scene) -> Details:
    deltas, steps = _own_deltas(scene), []
    strays = (STRAY,) * (deltas != scene.deltas)
    # A closer look must not bring back a point that an examiner deleted.
    if len(scene.cores) == len(deltas) == 1 and not any(map(scene.lacks, Kind)):
        inner = (delta,) if (delta := pocket_delta(scene)) else ()
        steps.append(apply(POCKET, counted(inner)))
        deltas += inner
    steps.append(apply(DELTAS, counted(deltas)))
    if len(deltas) < 2:
        why = "only one delta is" if deltas else "no delta is"
        return Details(untold=(UNTOLD.format(why),), trace=tuple(steps))
    subclass, asked = kind_of(scene, deltas)
    doubts = strays + faint_points(scene.marks) + (BORDERLINE,) * any(map(_is_narrow, asked))
    if len(deltas) > len(scene.deltas):
        doubts += (IN_A_POCKET,)
    elif len(scene.cores) < 2:
        doubts += (FEW_CORES,)
    left, *_, right = sorted(deltas, key=lambda mark: mark.x)
    traced = _traced(scene, left, right)
    trace = (*steps, *asked, *traced.trace)
    return replace(traced, subclass=subclass, doubts=doubts + traced.doubts, trace=trace)


def _own_deltas(scene: Scene) -> tuple[Mark, ...]:
    """Less any surplus one that was detected on the next finger, as where a card's prints touch."""

    def own(delta: Mark) -> bool:
        gaps = (abs(scene.place(delta) - scene.place(core)) for core in scene.cores)
        return delta.strength is None or min(gaps, default=0) * CELL_MM <= FURTHEST_MM

    kept = tuple(filter(own, scene.deltas))
    return kept if len(kept) >= 2 else scene.deltas


def _traced(scene: Scene, left: Mark, right: Mark) -> Details:
    if (ridge := ridge_from(scene, left, right)) is None:
        return Details(untold=(LEAVES,))
    end, goal = ridge[-1], scene.place(right)
    cut = section(scene.analysis, end, goal)
    ticks, followed = scene.shown(ridges_cut(cut, from_ridges=True)), scene.shown(ridge)
    # The pattern lies to the left of the way that the ridge runs, so a delta on its right is out.
    inside = ((goal - end) * (end - ridge[max(-4, -len(ridge))]).conjugate()).imag > 0
    shapes = (
        Shape(Figure.PATH, followed),
        Shape(Figure.LINE, (followed[-1], right.point), f"{len(ticks)} between"),
        *(Shape(Figure.SPOTS, ticks),) * bool(ticks),
    )
    step = apply(TRACING, Measurement(len(ticks) if inside else -len(ticks), shapes))
    doubts = (NEARLY,) * (len(ticks) in (TRACING_RIDGES - 1, TRACING_RIDGES))
    return Details(
        tracing=(Tracing.INNER, Tracing.OUTER, Tracing.MEETING)[step.branch],
        followed=followed,
        doubts=doubts + (UNCLEAR,) * bool(doubt_on(cut)),
        trace=(step,),
    )


def _is_narrow(step: Step) -> bool:
    return step.margin is not None and step.margin < NARROW
