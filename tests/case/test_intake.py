"""Adding files to a case."""

import cv2
import numpy as np
import pytest
from PIL import Image

from fingerclass_gui import api
from fingerclass_gui.case.prints import load_print
from fingerclass_gui.engine.splitting.split import WAY_UP_UNSURE
from tests.support.cases import verdicts_of
from tests.support.plates import GAP
from tests.support.prints import save, synthetic
from tests.support.transactions import finger, tagged, transaction


def test_lifting_an_override_gives_each_print_of_a_coarse_plate_its_own_scale(tmp_path):
    page = np.full((520, 900), 255, np.uint8)
    for left, code, shrink in ((30, "LL-1", 0.4), (30 + 3 * GAP, "CT-1", 0.5)):
        small = cv2.resize(synthetic(code).pixels, None, fx=shrink, fy=shrink, interpolation=3)
        page[GAP : GAP + small.shape[0], left : left + small.shape[1]] = small
    Image.fromarray(page).save(file := tmp_path / "plate.png")
    own = [print_.ppi for print_ in api.read_prints(file)]
    assert len(set(own)) == 2
    with api.Case.create(tmp_path / "case.fpcase") as case:
        case.set_settings(api.Settings(ppi=230))
        list(api.add_files(case, file))
        assert [print_.cut.ppi for print_ in case.prints.values()] == own


def test_worker_processes_add_what_one_process_adds(tmp_path):
    files = [save(tmp_path / f"{n}.png", code) for n, code in enumerate(("LL-1", "CT-1", "LL-1"))]
    (tmp_path / "3.png").write_text("no")
    outcomes = []
    for jobs in (1, 2):
        with api.Case.create(tmp_path / f"{jobs}.fpcase") as case:
            added = list(api.add_files(case, [*files, tmp_path / "3.png"], jobs))
            classes = [brief.secondary for brief in verdicts_of(case, case.settings).values()]
            outcomes.append((added, classes))
    assert outcomes[0] == outcomes[1]
    assert (classes, added[2].same_as, bool(added[3].error)) == (
        ["LL-1", "CT-1"],
        str(files[0]),
        True,
    )


@pytest.mark.parametrize(
    ("stored", "position", "code", "level"),
    [
        ({307: "AU"}, 1, "A-3", "primary"),
        ({17: "AU"}, 1, "A-1", "primary"),
        ({307: "AU|TA"}, 1, "A-3", "pattern"),
        ({17: "UL"}, 0, "LL-1", "basic"),
        ({17: "UL"}, 7, "LL-1", "pattern"),
    ],
)
def test_a_stored_class_counts_as_finely_as_it_is_stated(tmp_path, stored, position, code, level):
    records = tagged(9, 1, stored), finger(1, synthetic(code).pixels, fields={13: position})
    (file := tmp_path / "a.an2").write_bytes(transaction(*records))
    with api.Case.create(tmp_path / "case.fpcase") as case:
        list(api.add_files(case, file))
        report = api.compare(case, api.Method.AUTO, *case.labels.raters(api.Role.IMPORT))
    assert (report.evaluation.level, report.evaluation.accuracy.right) == (level, 1)


def test_a_case_keeps_why_a_slaps_fingers_are_not_named(tmp_path):
    thumb = np.pad(synthetic("LL-1").pixels, 40, constant_values=245)
    file = tmp_path / "thumbs.an2"
    file.write_bytes(transaction(finger(15, np.hstack([thumb, thumb[::-1, ::-1]]))))
    with api.Case.create(tmp_path / "case.fpcase") as case:
        list(api.add_files(case, file))
    with api.Case(tmp_path / "case.fpcase") as case:
        prints = [load_print(case, one) for one in case.prints.values()]
    assert [(one.position, one.stored.notes) for one in prints] == [(None, (WAY_UP_UNSURE,))] * 2
