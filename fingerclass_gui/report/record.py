"""A report as plain data, ready for JSON. docs/evaluate.md lists the keys."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from fingerclass_gui import __version__
from fingerclass_gui.domain.labels import DETAILS
from fingerclass_gui.evaluation.counts import MARGINS, Counts
from fingerclass_gui.evaluation.probabilities import Probabilities
from fingerclass_gui.evaluation.thresholds import Sweep
from fingerclass_gui.report.results import Report

Record = dict[str, Any]


def to_record(report: Report) -> Record:
    """`matrix` is square, so "unclassifiable" or "none" is a last class wherever something was."""
    evaluation, gap, agreement = report.evaluation, report.evaluation.gap, report.agreement
    strict, lenient = evaluation.accuracy, evaluation.accuracy_with_reference
    counts, last = evaluation.counts, "none" if evaluation.level in DETAILS else "unclassifiable"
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


def _square(classes: Iterable[object], rows: list[list[int]], last: str) -> Record:
    names = [str(class_) for class_ in classes]
    if any(row[-1] for row in rows):
        return {"classes": [*names, last], "matrix": [*rows, [0] * (len(names) + 1)]}
    return {"classes": names, "matrix": [row[:-1] for row in rows]}


def _nearness(counts: Counts) -> Record:
    record = dict(vars(counts.overall))
    for margin, share in zip(MARGINS, record.pop("within"), strict=True):
        name = f"within_{margin}" if margin else "exact"
        record |= {name: share.value, f"{name}_interval": [share.low, share.high]}
    return record


def _probabilities(shares: Probabilities) -> Record:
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


def _sweep(sweep: Sweep) -> Record:
    curves = ("mm", "accuracy", "accuracy_with_reference")
    facts = {"n": sweep.n, "decided": sweep.decided, "now_mm": sweep.now_mm}
    return facts | {name: getattr(sweep, name).tolist() for name in curves}
