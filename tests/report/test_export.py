"""Every export reads back as the evaluation, keeps text as text, and destroys nothing."""

import csv
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import openpyxl
import pikepdf
import pytest
from PIL import Image

from fingerclass_gui import __version__
from fingerclass_gui.domain.cases import VerdictSummary
from fingerclass_gui.domain.classes import Pattern, Secondary
from fingerclass_gui.domain.labels import Level
from fingerclass_gui.domain.settings import Thresholds
from fingerclass_gui.evaluation.agreement import agreement
from fingerclass_gui.evaluation.classification import AnswerPair, evaluate
from fingerclass_gui.report.evaluation import Report
from fingerclass_gui.report.export import FORMATS, export
from fingerclass_gui.report.wording import percent
from fingerclass_gui.store.case import Case
from tests.evaluation.test_evaluation import PAPER, PAPER_ROWS, answer, columns_of, sweeps_of
from tests.support.pdfs import NAMES, pages_of, text_of

AWKWARD = "<b>x $x$ $\\nope{$ 指\x07\udcff"


def paper_briefs():
    """The paper's predictions, with made-up probabilities and Δx."""
    random = np.random.default_rng(0)
    spans = {"A-3": (0, 0.7), "A-2": (0.8, 1.5), "LL-1": (1.6, 5), "RL-1": (1.6, 5)}
    briefs = {}
    for n, (_, given) in enumerate(PAPER_ROWS, 1):
        shares = random.dirichlet([6 if p is given.pattern else 0.5 for p in Pattern]).tolist()
        dx = float(random.uniform(*spans[given])) if given in spans else None
        loop = Secondary.RL_1 if given is Secondary.RL_1 else Secondary.LL_1
        briefs[n] = VerdictSummary(
            given, None, 0.9, False, dict(zip(Pattern, shares, strict=True)), dx, loop
        )
    return briefs


@pytest.fixture(scope="module")
def report():
    briefs, level = paper_briefs(), Level.SECONDARY
    pairs = [
        AnswerPair(n, answer(true), briefs[n].answer) for n, (true, _) in enumerate(PAPER_ROWS, 1)
    ]
    raters = {"=1+1": {p.key: p.truth for p in pairs}, AWKWARD: {p.key: p.predicted for p in pairs}}
    return Report(
        evaluate([*pairs, AnswerPair(0, answer(None), answer(None))], level),
        truth="=1+1",
        predictions=AWKWARD,
        method="published",
        method_version="1.2",
        settings={"dx_upper_mm": 1.524},
        hashes={"case history": "ab" * 32},
        set_aside={"with an assisted label": 3, "with no verdict": 0},
        sweeps=sweeps_of(pairs, briefs, level, Thresholds()),
        agreement=agreement(columns_of(raters), level),
    )


def test_csv_is_the_matrix_with_its_totals(report, tmp_path):
    export(replace(report, predictions="=2+2", truth=AWKWARD), tmp_path / "a.CSV")
    head, *rows, totals = csv.reader((tmp_path / "a.CSV").read_text("utf-8-sig").splitlines())
    assert head[0].startswith("'=2+2 against <b>x")
    assert head[-3:] == ["RL-2 Right loop, delta not visible", "Unclassifiable", "Total"]
    assert [list(map(int, row[1:])) for row in rows] == [[*row, 0, sum(row)] for row in PAPER]
    assert totals[-1] == "946"


def test_json_records_how_the_figures_came_about(report, tmp_path):
    export(report, tmp_path / "a.json")
    record = json.loads((tmp_path / "a.json").read_text("utf-8"))
    assert (record["matrix"], record["accuracy"]) == (PAPER, 727 / 946)
    assert (record["truth"], record["predictions"]) == ("=1+1", AWKWARD)
    assert (record["method"], record["version"]) == ("published", __version__)
    assert (record["settings"], record["hashes"]) == (report.settings, report.hashes)
    assert sorted(record["left_out"].values()) == [1, 3]
    assert record["per_class"]["CT-1"]["recall"] is None
    assert set(record["probabilities"]["roc"]) == set(Pattern)


def test_a_workbook_holds_numbers_and_text_but_no_formula(report, tmp_path):
    export(report, tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert [[cell.value for cell in row] for row in book["Matrix"]["B2:K11"]] == PAPER
    assert book["Figures"]["B2"].value == pytest.approx(727 / 946)
    facts = set(book["Record"].values)
    assert {("Truth", "=1+1"), ("Left out", "3 with an assisted label")} <= facts
    assert {("Case history hash", "ab" * 32), ("Settings", "dx_upper_mm 1.524")} <= facts
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}


def test_a_picture_replaces_an_earlier_one(report, tmp_path):
    export(replace(report, evaluation=evaluate([], Level.BASIC)), tmp_path / "a.png")
    export(report, tmp_path / "a.png")
    with Image.open(tmp_path / "a.png") as image:
        assert "=1+1" in image.info["Title"]
        assert 1000 < image.width < image.height < 3000
        inked = np.flatnonzero(np.asarray(image.convert("L")).min(axis=1) < 128)
        assert 100 < image.height - inked[-1] < 250  # it ends a margin below the record


def test_a_pdf_has_the_figures_and_charts_as_text_on_numbered_pages(report, tmp_path):
    export(report, tmp_path / "a.pdf")
    first, *_, last = pages = pages_of(tmp_path / "a.pdf")
    assert "Accuracy 76.8% 727 of 946" in first
    assert " ".join(map(str, [*PAPER[0], 0, sum(PAPER[0])])) in first
    assert f"Page {len(pages)} of {len(pages)}" in last
    for words in ("Plain arch, AUC 0.850", "Upper threshold: arch or loop", "Conflicts open: 0"):
        assert words in " ".join(pages)


def test_a_pdf_has_names_in_any_script_and_no_layers(report, tmp_path):
    export(replace(report, truth="山田 김민준", notes=NAMES), tmp_path / "a.pdf")
    text = text_of(tmp_path / "a.pdf")
    assert [name for name in (*NAMES, "against 山田 김민준") if name not in text] == []
    with pikepdf.open(tmp_path / "a.pdf") as pdf:
        assert pdf.check_pdf_syntax() == []
        assert not any(
            isinstance(o, pikepdf.Dictionary) and o.get("/Type") == "/OCG" for o in pdf.objects
        )


def test_long_text_runs_on_to_further_pages_and_is_not_markup(report, tmp_path):
    export(replace(report, notes=("**$x$** " * 2000,)), tmp_path / "a.pdf")
    counts = [page.count("**$x$**") for page in pages_of(tmp_path / "a.pdf")]
    assert max(counts) < sum(counts) == 2000


@pytest.mark.parametrize("ending", FORMATS)
@pytest.mark.parametrize("what", ["an image", "a case"])
def test_an_original_or_a_case_is_never_replaced(report, tmp_path, ending, what):
    path = tmp_path / f"precious{ending}"
    if what == "a case":
        Case.create(path).close()
    else:
        Image.new("L", (8, 8)).save(path, "PNG")
    before = path.read_bytes()
    with pytest.raises(PermissionError, match=what):
        export(report, path)
    assert path.read_bytes() == before


def test_nearly_all_is_not_rounded_to_all():
    assert list(map(percent, (0.99999, 1, 1e-9, 0))) == ["99.9%", "100.0%", "0.1%", "0.0%"]


def test_the_heavy_libraries_wait_until_they_are_needed():
    code = (
        "import sys, fingerclass_gui.report.export, fingerclass_gui.report.label_files\n"
        "assert not {'fpdf', 'matplotlib', 'openpyxl', 'pypdfium2'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
