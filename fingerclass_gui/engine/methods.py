"""REWRITE THIS DOCSTRING.

The verdict of a method that is rules alone.

The verdict of a model alone, and of `auto`: its model and the flow rules together.

What a model says of a print, as steps of a trace.
"""

from dataclasses import replace
from weakref import WeakKeyDictionary

from fingerclass_gui.domain.classes import Pattern, Secondary
from fingerclass_gui.domain.points import Kind
from fingerclass_gui.domain.rules import DECISION_STEP, MODEL_STEP, Refusal, Rule, Step
from fingerclass_gui.domain.settings import AnyMethod, Method, Settings, Thresholds, methods_of
from fingerclass_gui.domain.verdict import Verdict, confidence_words
from fingerclass_gui.engine.analysis import Analysis
from fingerclass_gui.engine.models.ensemble import Ensemble, Prediction, StagePrediction
from fingerclass_gui.engine.models.files import model_of
from fingerclass_gui.engine.rules.checks import check_tree, run_checks
from fingerclass_gui.engine.rules.doubts import (
    CLEAR_STRENGTH,
    FLOW_CONFIDENCE,
    PUBLISHED_CONFIDENCE,
    flow_doubts,
    published_doubts,
)
from fingerclass_gui.engine.rules.flow import flow_tree
from fingerclass_gui.engine.rules.landmarks import Landmarks, landmarks_of
from fingerclass_gui.engine.rules.published import published_tree, secondary_for
from fingerclass_gui.engine.rules.walk import walk

RULE_METHODS = (Method.PUBLISHED, Method.FLOW)

# No model looks at the points, so dragging one must not ask it again.
_predictions: WeakKeyDictionary[Analysis, dict[tuple[str, int, float], Prediction]] = (
    WeakKeyDictionary()
)


def by_method(scene: Landmarks, settings: Settings) -> Verdict:
    match settings.method:
        case Method.AUTO:
            return by_auto(scene, settings.thresholds)
        case Method.PUBLISHED | Method.FLOW as method:
            return by_rules(scene, method, settings.thresholds)
        case method:
            return by_model(scene, method, settings.thresholds)


def tree_of(verdict: Verdict) -> Rule:
    """The rules that the first steps of a verdict's trace walked."""
    match verdict.method:
        case Method.AUTO | Method.PUBLISHED | Method.FLOW as method:
            return _tree_for(method, verdict.thresholds)
    return check_tree(has_points=bool(verdict.cores or verdict.deltas))


def _tree_for(method: Method, thresholds: Thresholds) -> Rule:
    return published_tree(thresholds) if method is Method.PUBLISHED else flow_tree()


def by_rules(scene: Landmarks, method: Method, thresholds: Thresholds) -> Verdict:
    leaf, trace = walk(_tree_for(method, thresholds), scene)
    if isinstance(leaf, Pattern):
        leaf = secondary_for(leaf, scene, thresholds)
    if not isinstance(leaf, Secondary):
        return _without_class(scene, method, thresholds, leaf, trace)
    if method is Method.PUBLISHED:
        found, undoubted = published_doubts(scene, leaf, trace), PUBLISHED_CONFIDENCE
    else:
        found, undoubted = flow_doubts(scene, leaf, trace), FLOW_CONFIDENCE
    confidence = min((doubt.share_right for doubt in found), default=undoubted)
    return replace(
        _without_class(scene, method, thresholds, None, trace),
        secondary=leaf,
        reference=next((doubt.reference for doubt in found if doubt.reference), None),
        # The shares behind it were measured on detected points, and say nothing of a person's.
        confidence=None if scene.edited else confidence,
        doubts=tuple(doubt.sentence for doubt in found),
    )


def _without_class(
    scene: Landmarks,
    method: AnyMethod,
    thresholds: Thresholds,
    refusal: Refusal | None,
    trace: tuple[Step, ...],
) -> Verdict:
    """A verdict that holds the scene and the steps so far."""
    return Verdict(
        method=method,
        thresholds=thresholds,
        secondary=None,
        reason=refusal.reason if refusal else None,
        reference=None,
        confidence=None,
        doubts=(),
        cores=scene.cores,
        deltas=scene.deltas,
        tfcp=scene.tfcp,
        pedestrian=scene.pedestrian,
        trace=trace,
    )


def by_model(scene: Landmarks, method: AnyMethod, thresholds: Thresholds) -> Verdict:
    refusal, trace = run_checks(scene)
    checked = _without_class(scene, method, thresholds, refusal, trace)
    if refusal:
        return checked
    judged = _with_prediction(scene, checked)
    blind_to_edits = ("This method does not see your points. Flow and auto do.",) * scene.edited
    return _with_decision_step(
        replace(judged, doubts=judged.doubts + blind_to_edits), "The model decides."
    )


def by_auto(scene: Landmarks, thresholds: Thresholds) -> Verdict:
    ruled = replace(by_rules(scene, Method.FLOW, thresholds), method=Method.AUTO)
    if ruled.pattern is None:
        return ruled
    judged = _with_prediction(scene, ruled)
    assert judged.pattern
    if scene.edited:
        return _on_edited_points(scene, ruled, judged)
    theirs, ours = judged.pattern.words.lower(), ruled.pattern.words.lower()
    if judged.pattern is ruled.pattern:
        return _with_decision_step(judged, "The model decides, and the rules agree.")
    if _is_plainly_a_whorl(scene):
        doubts = (*ruled.doubts, f"The model says {theirs}, against two clear cores and deltas.")
        own = replace(ruled, trace=judged.trace, model_sha256=judged.model_sha256)
        own = replace(own, doubts=doubts, reference=judged.pattern)
        return _with_decision_step(
            own, "The rules decide: two clear cores and deltas make a whorl."
        )
    # Otherwise the rules never mended the model's class in cross-validation, but find its errors.
    if judged.primary is not ruled.primary and not ruled.doubts:
        doubts = (*judged.doubts, f"The rules say {ours}, and raise no doubt of their own.")
        judged = replace(judged, doubts=doubts, reference=ruled.pattern)
    unsuspected = judged.primary is not ruled.primary and not judged.doubts
    if unsuspected and _agrees_once_turned(scene, ruled.pattern):
        doubts = (*judged.doubts, f"Turned, it looks like a {ours}. Is the print upright?")
        judged = replace(judged, doubts=doubts, reference=ruled.pattern)
    return _with_decision_step(judged, f"The model decides, against the rules’ {ours}.")


def _on_edited_points(scene: Landmarks, ruled: Verdict, judged: Verdict) -> Verdict:
    """The choice between the rules' verdict and the model's. Any disagreement is a doubt."""
    assert ruled.pattern
    assert judged.pattern
    own = replace(ruled, trace=judged.trace, model_sha256=judged.model_sha256)
    if judged.pattern is ruled.pattern:
        return _with_decision_step(
            own, "The rules decide on the edited points, and the model agrees."
        )
    theirs, ours = judged.pattern.words.lower(), ruled.pattern.words.lower()
    if _leaves_the_model_deciding(scene, ruled, judged.pattern):
        doubts = (*judged.doubts, f"The rules say {ours}, on your points as on the detected ones.")
        kept = replace(judged, doubts=doubts, reference=ruled.pattern, confidence=None)
        return _with_decision_step(kept, f"The model still decides, against the rules’ {ours}.")
    doubts = (*own.doubts, f"The model, which does not see your points, says {theirs}.")
    own = replace(own, doubts=doubts, reference=judged.pattern)
    return _with_decision_step(own, "The rules decide on the edited points; the model disagrees.")


def _leaves_the_model_deciding(scene: Landmarks, ruled: Verdict, pattern: Pattern) -> bool:
    """Whether an edit adds nothing to the rules' case, which the model's `pattern` had outweighed.

    The rules must give the pattern that they gave before, and either the points were only nudged
    or the rules themselves name the model's pattern as their reference.
    """
    if _is_plainly_a_whorl(scene) or not (scene.only_nudged or ruled.reference is pattern):
        return False
    unedited = landmarks_of(scene.analysis, scene.analysis.marks, scene.frame.turn)
    return by_rules(unedited, Method.FLOW, ruled.thresholds).pattern is ruled.pattern


def _is_plainly_a_whorl(scene: Landmarks) -> bool:
    """Two loops side by side are too rare for the model to have learnt that they are a whorl."""
    clear = [m.kind for m in map(scene.in_flow, scene.marks) if (m.strength or 0) >= CLEAR_STRENGTH]
    return all(clear.count(kind) >= 2 for kind in Kind)


def _agrees_once_turned(scene: Landmarks, pattern: Pattern) -> bool:
    """The rules hardly care which way is up, and the model does. Its first look is enough."""
    model = model_of(Method.AUTO)
    quick = replace(model, stages=model.stages[:1])
    turned = (
        cached_prediction(quick, scene.analysis, scene.frame.turn + turn) for turn in (90, 180, -90)
    )
    return any(one.pattern.primary is pattern.primary and not one.doubtful for one in turned)


def _with_prediction(scene: Landmarks, so_far: Verdict) -> Verdict:
    """A verdict with its class, doubts and further steps from its method's model."""
    model = model_of(so_far.method)
    judgement = cached_prediction(model, scene.analysis, scene.frame.turn)
    probabilities = _rounded(judgement.probabilities)
    confidence = probabilities[judgement.pattern]
    return replace(
        so_far,
        secondary=secondary_for(judgement.pattern, scene, so_far.thresholds),
        reason=None,
        reference=judgement.reference,
        confidence=confidence,
        doubts=(f"The model is only {confidence_words(confidence)} sure.",) * judgement.doubtful,
        trace=(*so_far.trace, *map(_stage_step, judgement.looks)),
        probabilities=probabilities,
        model_sha256=model.sha256,
    )


def _with_decision_step(verdict: Verdict, outcome: str) -> Verdict:
    """With a last step that says which decided. Its value is the model's share for the class."""
    shares: dict[Pattern, float] = verdict.trace[-1].probabilities or {}
    assert verdict.pattern
    value = shares[verdict.pattern]
    step = Step(DECISION_STEP, None, "Which decides?", value, "", 0, None, outcome, 0, ())
    return replace(verdict, trace=(*verdict.trace, step))


def cached_prediction(model: Ensemble, analysis: Analysis, turn: float) -> Prediction:
    known = _predictions.setdefault(analysis, {})
    if (key := (model.sha256, len(model.stages), turn)) not in known:
        known[key] = model.judge(analysis, turn)
    return known[key]


def predict_ahead(analysis: Analysis, settings: Settings) -> None:
    """Ask every model now, so that its verdict is at hand later. Safe on any thread."""
    for method in methods_of(settings):
        if method not in RULE_METHODS:
            cached_prediction(model_of(method), analysis, 0.0)


def _rounded(probabilities: dict[Pattern, float]) -> dict[Pattern, float]:
    return {pattern: round(share, 6) for pattern, share in probabilities.items()}


def _stage_step(look: StagePrediction) -> Step:
    value, threshold = round(look.confidence, 6), round(look.threshold, 6)
    return Step(
        rule=MODEL_STEP,
        algorithm=None,
        question=f"{look.name}. Which pattern does it see, and how surely?",
        value=value,
        unit="",
        threshold=threshold,
        margin=round(abs(value - threshold), 6),
        outcome=f"{look.name.partition(':')[0]}: {look.pattern.words.lower()}",
        branch=int(not look.settled),
        geometry=(),
        probabilities=_rounded(look.probabilities),
    )
