"""What is stored is keyed by the code and models that made it. Changed programs are real copies."""

import json
import shutil
import subprocess
import sys

import grimp
import pytest

from fingerclass_gui import api, provenance
from fingerclass_gui.__main__ import main
from tests.support import ROOT
from tests.support.cases import TRUE, label_all, make_case
from tests.support.prints import save

DIGESTS = "print(json.dumps([verdict_digest('auto'), template_digest(), index_digest()]))"
MATRIX = """
with api.Case(sys.argv[1]) as case:
    kept = sum(bool(case.verdicts.summary(n, api.Settings())) for n in case.prints)
    api.classify_case(case, api.Settings())
    report = api.compare(case, api.Method.AUTO, api.Rater(api.Role.EXAMINER, "Examiner A"))
assert report.method_digest == verdict_digest("auto")
print(json.dumps([kept, report.evaluation.n, report.evaluation.accuracy.right]))
"""
SEARCH = """
with api.Gallery(sys.argv[1], writable=sys.argv[2] == "writable") as gallery:
    found = api.query(gallery, gallery.load(1), "primary")
    print(json.dumps([found.compared, len(gallery.stale(template_digest()))]))
"""


def run(program, code, *arguments):
    """What the code prints as JSON, when it is run with the package in the folder `program`."""
    start = "import json, sys\nfrom fingerclass_gui.provenance import *\n"
    if "api." in code:
        start += "from fingerclass_gui import api\n"
    command = [sys.executable, "-B", "-c", start + code, *map(str, arguments)]
    return json.loads(subprocess.check_output(command, cwd=program))


def digests():
    return [
        provenance.verdict_digest(api.Method.AUTO),
        provenance.template_digest(),
        provenance.index_digest(),
    ]


@pytest.fixture
def copy(tmp_path):
    """A folder with a copy of the program, of the same version."""
    for part in ("fingerclass_gui", "resources/models"):
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / part, tmp_path / "copy" / part, ignore=ignore)
    return tmp_path / "copy"


def refuse_every_print(copy):
    """Raise the least area of clear ridges past that of any finger."""
    path = copy / "fingerclass_gui/engine/ridges/field.py"
    source = path.read_text("utf-8")
    constant = "\nMIN_RIDGE_AREA_MM2 = "
    assert constant in source
    path.write_text(source.replace(constant, f"{constant}1000 * "), "utf-8")


def swap_model(copy):
    shutil.copy(copy / "resources/models/cnn.fcmodel", copy / "resources/models/auto.fcmodel")


@pytest.mark.parametrize(("change", "right"), [(refuse_every_print, 0), (swap_model, 4)])
def test_a_changed_engine_or_model_leaves_no_old_verdict_in_a_matrix(tmp_path, copy, change, right):
    with make_case(tmp_path) as case:
        label_all(case, "Examiner A", TRUE)
    assert run(copy, MATRIX, case.path) == [4, 4, 4]
    change(copy)
    assert run(copy, MATRIX, case.path) == [0, 4, right]
    with api.Case(case.path) as case:
        entries = [json.loads(one.body) for one in case.history() if one.kind == "verdict"]
    assert [one["digest"] for one in entries] == [digests()[0]] * 4 + [run(copy, DIGESTS)[0]] * 4


@pytest.mark.parametrize(("access", "stale"), [("writable", 0), ("read-only", 3)])
def test_a_changed_engine_renews_a_gallerys_classes(tmp_path, copy, access, stale):
    with api.Gallery.create(tmp_path / "lab.fpgallery") as gallery:
        for code in ("LL-1", "RL-1", "CT-1"):
            api.enrol_files(gallery, save(tmp_path / f"{code}.png", code), api.Finger(code))
    assert run(copy, SEARCH, gallery.path, access) == [1, 0]
    refuse_every_print(copy)
    classes = "from fingerclass_gui.gallery.templates import stored_templates\n"
    classes += "with api.Gallery(sys.argv[1], writable=False) as gallery:\n"
    classes += "  print(json.dumps([t.secondary for t in stored_templates(gallery, [1, 2, 3])]))"
    assert run(copy, SEARCH, gallery.path, access) == [3, stale]
    assert run(copy, classes, gallery.path) == [None] * 3


@pytest.mark.parametrize(
    ("file", "changes"),
    [
        ("fingerclass_gui/ui/window.py", [False, False, False]),
        ("fingerclass_gui/report/evaluation.py", [False, False, False]),
        ("fingerclass_gui/engine/fbi/new.py", [True, True, False]),
        ("fingerclass_gui/matching/template.py", [False, True, False]),
        ("fingerclass_gui/store/state.py", [True, True, True]),
        ("fingerclass_gui/store/.#state.py", [False, False, False]),
        ("resources/models/auto.fcmodel", [True, True, False]),
        ("resources/models/matcher.fcmodel", [False, True, False]),
        ("resources/models/svm.fcmodel", [False, False, False]),
    ],
)
def test_a_digest_follows_only_what_it_depends_on(copy, file, changes):
    with (copy / file).open("a") as stream:
        stream.write("\n# changed\n")
    assert [a != b for a, b in zip(run(copy, DIGESTS), digests(), strict=True)] == changes


def test_a_wheels_layout_and_windows_line_endings_give_the_same_digests(copy):
    (copy / "resources").rename(copy / "fingerclass_gui/resources")
    for path in copy.rglob("*.py"):
        path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    assert run(copy, DIGESTS) == digests()


@pytest.fixture(scope="module")
def imports():
    return grimp.build_graph("fingerclass_gui", cache_dir=None)


@pytest.mark.parametrize(
    ("digested", "makers"),
    [
        (provenance.VERDICT_CODE, ["case.verdicts", "batch.classify"]),
        (provenance.TEMPLATE_CODE, ["batch.templates", "store.gallery"]),
        (provenance.INDEX_CODE, ["store.case"]),
    ],
)
def test_all_that_the_work_imports_is_digested(imports, digested, makers):
    names = [f"fingerclass_gui.{one.removesuffix('.py').replace('/', '.')}." for one in digested]
    used = {f"fingerclass_gui.{one}" for one in makers}
    used = used.union(*map(imports.find_upstream_modules, used))
    outside = {module for module in used if not f"{module}.".startswith(tuple(names))}
    assert outside <= {"fingerclass_gui", "fingerclass_gui.provenance"}


@pytest.mark.parametrize(
    ("work", "digest"),
    [
        *(
            (f"api.classify(print_, api.Settings('{name}'))", f"verdict_digest('{name}')")
            for name in ("auto", "flow", "svm")
        ),
        ("api.template_of(print_)", "template_digest()"),
    ],
)
def test_the_resources_that_the_work_reads_are_those_digested(tmp_path, work, digest):
    code = f"""
(print_,), steps = api.read_prints(sys.argv[1]), [set()]
sys.addaudithook(lambda event, details: event == "open" and steps[-1].add(str(details[0])))
{work}
api.analyse(api.Print(print_.pixels // 255))  # no clean print, so the ridge network reads it
steps.append(set())
{digest}
print(json.dumps([sorted(one for one in each if str(MODELS.parent) in one) for each in steps]))
"""
    used, digested = run(ROOT, code, save(tmp_path / "a.png", "LL-1"))
    assert used == digested


def test_a_batchs_record_names_the_digest(tmp_path, capsys):
    main(["classify", str(save(tmp_path / "a.png", "LL-1")), "--format", "jsonl"])
    assert json.loads(capsys.readouterr().out)["digest"] == digests()[0]
