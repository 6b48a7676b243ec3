"""The verdict of a model alone, and of `auto`: its model and the flow rules together."""

from dataclasses import replace

from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.points import Kind
from fingerclass_gui.domain.settings import AnyMethod, Method, Thresholds
from fingerclass_gui.domain.trace import DECISION, Step
from fingerclass_gui.domain.verdict import Verdict, percent
from fingerclass_gui.engine.checks import check
from fingerclass_gui.engine.evidence import judge, model_of, rounded, step_of
from fingerclass_gui.engine.flow_doubts import CLEAR_POINT
from fingerclass_gui.engine.ruling import by_rules, without_class
from fingerclass_gui.engine.scene import Scene, stage
from fingerclass_gui.engine.secondary import secondary_for


def by_model(scene: Scene, method: AnyMethod, thresholds: Thresholds) -> Verdict:
    refusal, trace = check(scene)
    checked = without_class(scene, method, thresholds, refusal, trace)
    if refusal:
        return checked
    judged = _ask(scene, checked)
    blind_to_edits = ("This method does not see your points. Flow and auto do.",) * scene.edited
    return _decided(replace(judged, doubts=judged.doubts + blind_to_edits), "The model decides.")


def by_both(scene: Scene, thresholds: Thresholds) -> Verdict:
    ruled = replace(by_rules(scene, Method.FLOW, thresholds), method=Method.AUTO)
    if ruled.pattern is None:
        return ruled
    judged = _ask(scene, ruled)
    assert judged.pattern
    if scene.edited:
        return _on_edited_points(scene, ruled, judged)
    theirs, ours = judged.pattern.words.lower(), ruled.pattern.words.lower()
    if judged.pattern is ruled.pattern:
        return _decided(judged, "The model decides, and the rules agree.")
    if _is_plainly_a_whorl(scene):
        doubts = (*ruled.doubts, f"The model says {theirs}, against two clear cores and deltas.")
        own = replace(ruled, trace=judged.trace, model_sha256=judged.model_sha256)
        own = replace(own, doubts=doubts, reference=judged.pattern)
        return _decided(own, "The rules decide: two clear cores and deltas make a whorl.")
    # Otherwise the rules never mended the model's class in cross-validation, but find its errors.
    if judged.primary is not ruled.primary and not ruled.doubts:
        doubts = (*judged.doubts, f"The rules say {ours}, and raise no doubt of their own.")
        judged = replace(judged, doubts=doubts, reference=ruled.pattern)
    unsuspected = judged.primary is not ruled.primary and not judged.doubts
    if unsuspected and _agrees_once_turned(scene, ruled.pattern):
        doubts = (*judged.doubts, f"Turned, it looks like a {ours}. Is the print upright?")
        judged = replace(judged, doubts=doubts, reference=ruled.pattern)
    return _decided(judged, f"The model decides, against the rules’ {ours}.")


def _on_edited_points(scene: Scene, ruled: Verdict, judged: Verdict) -> Verdict:
    """The choice between the rules' verdict and the model's. Any disagreement is a doubt."""
    assert ruled.pattern
    assert judged.pattern
    own = replace(ruled, trace=judged.trace, model_sha256=judged.model_sha256)
    if judged.pattern is ruled.pattern:
        return _decided(own, "The rules decide on the edited points, and the model agrees.")
    theirs, ours = judged.pattern.words.lower(), ruled.pattern.words.lower()
    if _leaves_the_model_deciding(scene, ruled, judged.pattern):
        doubts = (*judged.doubts, f"The rules say {ours}, on your points as on the detected ones.")
        kept = replace(judged, doubts=doubts, reference=ruled.pattern, confidence=None)
        return _decided(kept, f"The model still decides, against the rules’ {ours}.")
    doubts = (*own.doubts, f"The model, which does not see your points, says {theirs}.")
    own = replace(own, doubts=doubts, reference=judged.pattern)
    return _decided(own, "The rules decide on the edited points; the model disagrees.")


def _leaves_the_model_deciding(scene: Scene, ruled: Verdict, pattern: Pattern) -> bool:
    """Whether an edit adds nothing to the rules' case, which the model's `pattern` had outweighed.

    The rules must give the pattern that they gave before, and either the points were only nudged
    or the rules themselves name the model's pattern as their reference.
    """
    if _is_plainly_a_whorl(scene) or not (scene.only_nudged or ruled.reference is pattern):
        return False
    unedited = stage(scene.analysis, scene.analysis.marks, scene.frame.turn)
    return by_rules(unedited, Method.FLOW, ruled.thresholds).pattern is ruled.pattern


def _is_plainly_a_whorl(scene: Scene) -> bool:
    """Two loops side by side are too rare for the model to have learnt that they are a whorl."""
    clear = [m.kind for m in map(scene.in_flow, scene.marks) if (m.strength or 0) >= CLEAR_POINT]
    return all(clear.count(kind) >= 2 for kind in Kind)


def _agrees_once_turned(scene: Scene, pattern: Pattern) -> bool:
    """The rules hardly care which way is up, and the model does. Its first look is enough."""
    model = model_of(Method.AUTO)
    quick = replace(model, stages=model.stages[:1])
    turned = (judge(quick, scene.analysis, scene.frame.turn + turn) for turn in (90, 180, -90))
    return any(one.pattern.primary is pattern.primary and not one.doubtful for one in turned)


def _ask(scene: Scene, so_far: Verdict) -> Verdict:
    """A verdict with its class, doubts and further steps from its method's model."""
    model = model_of(so_far.method)
    judgement = judge(model, scene.analysis, scene.frame.turn)
    probabilities = rounded(judgement.probabilities)
    confidence = probabilities[judgement.pattern]
    return replace(
        so_far,
        secondary=secondary_for(judgement.pattern, scene, so_far.thresholds),
        reason=None,
        reference=judgement.reference,
        confidence=confidence,
        doubts=(f"The model is only {percent(confidence)} sure.",) * judgement.doubtful,
        trace=(*so_far.trace, *map(step_of, judgement.looks)),
        probabilities=probabilities,
        model_sha256=model.sha256,
    )


def _decided(verdict: Verdict, outcome: str) -> Verdict:
    """With a last step that says which decided. Its value is the model's share for the class."""
    shares: dict[Pattern, float] = verdict.trace[-1].probabilities or {}
    assert verdict.pattern
    value = shares[verdict.pattern]
    step = Step(DECISION, None, "Which decides?", value, "", 0, None, outcome, 0, ())
    return replace(verdict, trace=(*verdict.trace, step))
