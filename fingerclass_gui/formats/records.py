"""Results as plain data, ready for JSON. docs/command-line.md lists the keys."""

from typing import Any

from fingerclass_gui import __version__
from fingerclass_gui.domain.fbi import NO_DETAILS, Details, side_of_print
from fingerclass_gui.domain.points import Kind, Mark, Point
from fingerclass_gui.domain.prints import Stored
from fingerclass_gui.domain.regions import Box
from fingerclass_gui.domain.trace import Step
from fingerclass_gui.domain.verdict import Result
from fingerclass_gui.provenance import verdict_digest

Record = dict[str, Any]

_SOURCE_KEYS = ("width", "height", "ppi", "ppi_source", "position", "impression")
_CLASS_KEYS = ("pattern", "primary", "secondary", "basic", "reference", "confidence")


def to_record(result: Result) -> Record:
    """Every key, with None where there is no value."""
    source, verdict = result.source, result.verdict
    return {
        "file": result.file,
        "index": source.index if source else result.index,
        **{key: getattr(source, key) if source else None for key in _SOURCE_KEYS},
        "record": source.region.record if source else result.record,
        "box": _box(source.region.box) if source and source.region.box else None,
        "mirrored": source.region.mirrored if source else None,
        "inverted": source.region.inverted if source else None,
        "stored": _stored(source.stored) if source else None,
        "notes": list(source.stored.notes) if source else [],
        "status": result.status,
        "reason": verdict.reason if verdict else result.error,
        "method": str(verdict.method) if verdict else None,
        **{key: getattr(verdict, key) if verdict else None for key in _CLASS_KEYS},
        "needs_review": verdict.needs_review if verdict else True,
        "doubts": list(verdict.doubts) if verdict else [],
        "probabilities": verdict.probabilities if verdict else None,
        "cores": [_mark(mark) for mark in verdict.cores] if verdict else [],
        "deltas": [_mark(mark) for mark in verdict.deltas] if verdict else [],
        "tfcp": _point(verdict.tfcp) if verdict and verdict.tfcp else None,
        "pedestrian": _point(verdict.pedestrian) if verdict and verdict.pedestrian else None,
        **_details(verdict.details if verdict else NO_DETAILS),
        "side": side_of_print(verdict.pattern, source) if verdict and source else None,
        "trace": [_step(step) for step in verdict.trace] if verdict else [],
        "thresholds": dict(vars(verdict.thresholds)) if verdict else None,
        "model_sha256": verdict.model_sha256 if verdict else None,
        "version": __version__,
        "digest": verdict_digest(verdict.method) if verdict else None,
    }


def _details(details: Details) -> Record:
    return {
        "subclass": details.subclass,
        "ridge_count": details.ridge_count,
        "tracing": details.tracing,
        "untold": list(details.untold),
        "detail_doubts": list(details.doubts),
        "detail_trace": [_step(step) for step in details.trace],
    }


def _box(box: Box) -> Record:
    return {key: round(value, 3) for key, value in vars(box).items()}


def _stored(stored: Stored) -> Record | None:
    fingers = {key: list(getattr(stored, key)) for key in ("amputated", "missing", "scarred")}
    if not (stored.marks or stored.patterns or any(fingers.values())):
        return None
    return {
        "cores": [_mark(mark) for mark in stored.marks if mark.kind is Kind.CORE],
        "deltas": [_mark(mark) for mark in stored.marks if mark.kind is Kind.DELTA],
        "patterns": list(stored.patterns),
        **fingers,
    }


def _point(point: Point) -> Record:
    return {"x": round(point.x, 3), "y": round(point.y, 3)}


def _mark(mark: Mark) -> Record:
    directions = [round(angle, 1) for angle in mark.directions]
    return {**_point(mark.point), "directions": directions, "strength": mark.strength}


def _step(step: Step) -> Record:
    geometry = [
        {"figure": shape.figure, "points": list(map(_point, shape.points)), "label": shape.label}
        for shape in step.geometry
    ]
    return {**vars(step), "geometry": geometry}
