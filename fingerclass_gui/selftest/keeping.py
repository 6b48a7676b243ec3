"""What goes into a case, a report or a transaction comes out again."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pikepdf

from fingerclass_gui import api
from fingerclass_gui.casework.efs_export import write_efs
from fingerclass_gui.casework.loading import load_print
from fingerclass_gui.casework.reports import write_report
from fingerclass_gui.domain.prints import Pixels
from fingerclass_gui.selftest.checks import Check, Found, sample
from fingerclass_gui.selftest.prints import NEAR, POINTS

CODE, EXAMINER = "LL-1", "Self-test Ødegård"
LABEL = api.Pattern.WHORL  # not the print's class, so that no verdict can pass for it
_SAME = "the same pixels"


def checks(scratch: Path) -> Iterator[Check]:
    case = scratch / "round-trip.fpcase"
    yield Check(
        "A case, labelled, closed and opened again",
        f"the same pixels, {LABEL} by {EXAMINER}, 0 faults",
        lambda: _case(case),
    )
    yield Check("Its PDF report, read back", "the same pixels, 0 faults", lambda: _pdf(case))
    yield Check(
        "Its ANSI/NIST EFS transaction, read back",
        f"the same pixels, {LABEL}, core and delta within {NEAR} px",
        lambda: _efs(case),
    )


def _case(path: Path) -> str:
    with api.Case.create(path) as case:
        list(api.add_files(case, [sample(CODE)]))
        api.Sitting(case, api.start_session(case, EXAMINER, api.Level.PATTERN)).label(LABEL)
    with api.Case(path, writable=False) as case:
        pixels = load_print(case, case.state.prints[1]).pixels
        given = case.state.labels.given.values()
    labels = [f"{one.answer.class_} by {one.rater.name}" for one in given]
    return ", ".join([_pixels(pixels), *labels, f"{len(api.verify(path).faults)} faults"])


def _pdf(path: Path) -> str:
    with api.Case(path, writable=False) as case:
        write_report(case, report := path.with_suffix(".pdf"), 1)
    with pikepdf.open(report) as pdf:
        streams = (one for one in pdf.objects if isinstance(one, pikepdf.Stream))
        images = (pikepdf.PdfImage(one) for one in streams if one.get("/Subtype") == "/Image")
        pictures = [np.asarray(image.as_pil_image().convert("L")) for image in images]
        return f"{_pixels(*pictures)}, {len(pdf.check_pdf_syntax())} faults"


def _efs(path: Path) -> Found:
    with api.Case(path, writable=False) as case:
        write_efs(case, transaction := path.with_suffix(".an2"), 1)
    (read,) = api.read_prints(transaction)
    (core,), (delta,) = POINTS[CODE]
    true = {api.Kind.CORE: core, api.Kind.DELTA: delta}
    misses = {
        mark.kind: abs(complex(mark.x, mark.y) - true[mark.kind]) for mark in read.stored.marks
    }
    worst, pixels = math.ceil(max(misses[kind] for kind in true)), _pixels(read.pixels)
    words = f"{pixels}, {' '.join(read.stored.patterns)}, core and delta within {worst} px"
    return Found(words, pixels == _SAME and read.stored.patterns == (LABEL,) and worst <= NEAR)


def _pixels(*pictures: Pixels) -> str:
    """Whether the sample is among these."""
    (original,) = api.read_prints(sample(CODE))
    return (
        _SAME if any(np.array_equal(original.pixels, one) for one in pictures) else "other pixels"
    )
