"""What a model says of a print, as steps of a trace."""

import os
from pathlib import Path
from weakref import WeakKeyDictionary

from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.settings import AnyMethod, Method, ModelFile, Settings, methods_of
from fingerclass_gui.domain.trace import MODEL, Step
from fingerclass_gui.engine.analysis import Analysis
from fingerclass_gui.engine.models import Judgement, Look, Model, load_model
from fingerclass_gui.engine.models.files import from_bytes

RULES_ALONE = (Method.PUBLISHED, Method.FLOW)
_MEND = "Choose a method again, in Case Settings (Ctrl+,) or with --method."

# No model looks at the points, so dragging one must not ask it again.
_judged: WeakKeyDictionary[Analysis, dict[tuple[str, int, float], Judgement]] = WeakKeyDictionary()
_lent: dict[str, Model] = {}


def model_file(path: str | os.PathLike[str]) -> ModelFile:
    """A trained model's file as a method. Raises UnreadableError."""
    absolute = str(Path(path).absolute())
    return ModelFile(absolute, load_model(absolute).sha256)


def lend(method: ModelFile, content: bytes) -> None:
    """Give a process that does not see a model's file its content. Raises UnreadableError."""
    if method.sha256 not in _lent:
        if (model := from_bytes(content, str(method))).sha256 != method.sha256:
            raise UnreadableError(f"The model {method.path} has changed. {_MEND}")
        _lent[method.sha256] = model


def model_of(method: AnyMethod) -> Model:
    if isinstance(method, Method):
        return load_model(method)
    if method.sha256 in _lent:
        return _lent[method.sha256]
    if not Path(method.path).is_file():
        raise UnreadableError(f"The model {method.path} is missing. {_MEND}")
    if (model := load_model(method.path)).sha256 != method.sha256:
        raise UnreadableError(f"The model {method.path} has changed. {_MEND}")
    return model


def judge(model: Model, analysis: Analysis, turn: float) -> Judgement:
    known = _judged.setdefault(analysis, {})
    if (key := (model.sha256, len(model.stages), turn)) not in known:
        known[key] = model.judge(analysis, turn)
    return known[key]


def consult(analysis: Analysis, settings: Settings) -> None:
    """Ask every model now, so that its verdict is at hand later. Safe on any thread."""
    for method in methods_of(settings):
        if method not in RULES_ALONE:
            judge(model_of(method), analysis, 0.0)


def rounded(probabilities: dict[Pattern, float]) -> dict[Pattern, float]:
    return {pattern: round(share, 6) for pattern, share in probabilities.items()}


def step_of(look: Look) -> Step:
    value, threshold = round(look.confidence, 6), round(look.threshold, 6)
    return Step(
        rule=MODEL,
        algorithm=None,
        question=f"{look.name}. Which pattern does it see, and how surely?",
        value=value,
        unit="",
        threshold=threshold,
        margin=round(abs(value - threshold), 6),
        outcome=f"{look.name.partition(':')[0]}: {look.pattern.words.lower()}",
        branch=int(not look.settled),
        geometry=(),
        probabilities=rounded(look.probabilities),
    )
