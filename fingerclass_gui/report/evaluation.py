"""REWRITE THIS DOCSTRING.

An evaluation together with what a reviewer must know of how it came about.

A report as plain data, ready for JSON. docs/evaluate.md lists the keys.
"""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from itertools import zip_longest
from typing import Any

from fingerclass_gui import __version__
from fingerclass_gui.domain.labels import DETAIL_LEVELS, class_words
from fingerclass_gui.evaluation.agreement import Agreement
from fingerclass_gui.evaluation.classification import (
    MARGINS,
    Evaluation,
    ProbabilityScores,
    RidgeCountScores,
)
from fingerclass_gui.evaluation.thresholds import ThresholdSweep
from fingerclass_gui.report.tables import (
    AXES,
    align_columns,
    class_table,
    format_table,
    matrix_table,
)
from fingerclass_gui.report.wording import column_heads, counting_rule, decimal, headlines

# Why a print is set aside.
HIDDEN, ASSISTED = "hidden until labelled", "with an assisted label"
OWN_TRUTH = "whose truth the scored labels helped to make"
# Which labels were counted.
BLIND, MIXED, ASSISTED_ONLY = "Blind labels", "Blind and assisted labels", "Assisted labels only"

_Json = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Report:
    """`truth` and `predictions` name the two sides, and `labels` says which labels were counted.

    `method`, its version and digest, and `settings` are those of the verdicts, where known.
    `hashes` fix the inputs. `set_aside` counts, by reason, the prints that never made a pair.
    """

    evaluation: Evaluation
    truth: str
    predictions: str
    labels: str = ""
    method: str | None = None
    method_version: str | None = None
    settings: dict[str, Any] | None = None
    hashes: dict[str, str] = field(default_factory=dict)
    set_aside: dict[str, int] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    sweeps: tuple[ThresholdSweep, ...] = ()
    agreement: Agreement | None = None
    conflicts: int = 0
    method_digest: str | None = None

    @property
    def title(self) -> str:
        return f"{self.predictions} against {self.truth}"

    @property
    def subtitle(self) -> str:
        n = self.evaluation.n
        parts = f"{self.evaluation.level.title_words} level", f"{n:,} print{'s' * (n != 1)}"
        return " · ".join(filter(None, (*parts, self.labels)))

    @property
    def left_out(self) -> dict[str, int]:
        """Every print that is in no figure, by reason."""
        return dict(Counter(self.set_aside) + Counter(self.evaluation.left_out))

    @property
    def facts(self) -> list[tuple[str, str]]:
        """How the figures came about, as (heading, text)."""
        settings = (f"{k} {v}" for k, v in (self.settings or {}).items() if v is not None)
        left_out = [f"{count:,} {reason}" for reason, count in self.left_out.items()]
        facts = [
            ("Truth", self.truth),
            ("Predictions", self.predictions),
            ("Labels", self.labels),
            ("Counted", counting_rule(self.evaluation.level)),
            ("Method", self.method),
            ("Method version", self.method_version),
            ("Method digest", self.method_digest),
            ("Settings", ", ".join(settings)),
            *((f"{name.capitalize()} hash", digest) for name, digest in self.hashes.items()),
            *(("Left out", line) for line in left_out or ["Nothing"]),
            *(("Note", note) for note in self.notes),
            ("Evaluated by", f"FingerClass {__version__}"),
        ]
        return [(heading, text) for heading, text in facts if text]


def to_text(report: Report) -> str:
    evaluation = report.evaluation
    figures = [[h.name, h.value, h.detail.replace("\n", "; ")] for h in headlines(evaluation)]
    if shares := evaluation.probabilities:
        figures += [
            ["AUC", decimal(curve.auc), class_words(curve.class_)] for curve in shares.curves
        ]
    heads = [[AXES], *column_heads(evaluation.level), ["Total"]]
    matrix = [*zip_longest(*heads, fillvalue=""), *format_table(matrix_table(evaluation))[1:]]
    parts = (
        align_columns([[report.title], [report.subtitle]], str.ljust),
        align_columns(figures, str.ljust),
        align_columns(matrix, str.rjust),
        align_columns(format_table(class_table(evaluation)), str.rjust),
        align_columns(report.facts, str.ljust),
    )
    return "\n\n".join(parts) + "\n"


def to_record(report: Report) -> _Json:
    """`matrix` is square, so "unclassifiable" or "none" is a last class wherever something was."""
    evaluation, gap, agreement = report.evaluation, report.evaluation.gap, report.agreement
    strict, lenient = evaluation.accuracy, evaluation.accuracy_with_reference
    counts, last = (
        evaluation.counts,
        "none" if evaluation.level in DETAIL_LEVELS else "unclassifiable",
    )
    square = _square(evaluation.classes, evaluation.matrix.tolist(), last)
    return {
        "level": evaluation.level,
        "n": evaluation.n,
        "accuracy": strict.value,
        "accuracy_interval": [strict.low, strict.high],
        "accuracy_with_reference": lenient.value,
        "accuracy_with_reference_interval": [lenient.low, lenient.high],
        "fingers": evaluation.fingers,
        "kappa": evaluation.kappa,
        **(_square(counts.values, counts.matrix[:-1].tolist(), last) if counts else square),
        "counts": counts and {**_nearness(counts), "bands": square},
        "per_class": {
            score.class_: {
                key: getattr(score, key)
                for key in ("true", "predicted", "right", "precision", "recall", "f1")
            }
            for score in evaluation.scores
        },
        "gap": gap and {**asdict(gap), "value": gap.value},
        "probabilities": evaluation.probabilities and _probabilities(evaluation.probabilities),
        "dx_thresholds": {sweep.threshold: _sweep(sweep) for sweep in report.sweeps} or None,
        "agreement": agreement and {**asdict(agreement), "conflicts": report.conflicts},
        "truth": report.truth,
        "predictions": report.predictions,
        "labels": report.labels or None,
        "method": report.method,
        "method_version": report.method_version,
        "method_digest": report.method_digest,
        "settings": report.settings,
        "hashes": report.hashes,
        "left_out": report.left_out,
        "notes": list(report.notes),
        "version": __version__,
    }


def to_json(report: Report) -> str:
    return json.dumps(to_record(report), indent=2) + "\n"


def _square(classes: Iterable[object], rows: list[list[int]], last: str) -> _Json:
    names = [str(class_) for class_ in classes]
    if any(row[-1] for row in rows):
        return {"classes": [*names, last], "matrix": [*rows, [0] * (len(names) + 1)]}
    return {"classes": names, "matrix": [row[:-1] for row in rows]}


def _nearness(counts: RidgeCountScores) -> _Json:
    record = dict(vars(counts.overall))
    for margin, share in zip(MARGINS, record.pop("within"), strict=True):
        name = f"within_{margin}" if margin else "exact"
        record |= {name: share.value, f"{name}_interval": [share.low, share.high]}
    return record


def _probabilities(shares: ProbabilityScores) -> _Json:
    return {
        "level": shares.level,
        "n": shares.n,
        "mean_squared_error": shares.mean_squared_error,
        "roc": {
            curve.class_: {
                "auc": curve.auc,
                "false_positive_rate": curve.false_rate.tolist(),
                "true_positive_rate": curve.true_rate.tolist(),
            }
            for curve in shares.curves
        },
    }


def _sweep(sweep: ThresholdSweep) -> _Json:
    curves = ("mm", "accuracy", "accuracy_with_reference")
    facts = {"n": sweep.n, "decided": sweep.decided, "now_mm": sweep.now_mm}
    return facts | {name: getattr(sweep, name).tolist() for name in curves}
