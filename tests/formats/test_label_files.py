import csv
import io
import json
import unicodedata
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fingerclass_gui.domain.classes import Basic, Pattern, Primary, Secondary
from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.label_rows import LabelRow
from fingerclass_gui.domain.labels import CLASS_LEVELS, Answer, Level, class_words, level_of
from fingerclass_gui.formats.exports import escape_formula, looks_like_formula, unescape_formula
from fingerclass_gui.formats.labels import tables, workbooks
from fingerclass_gui.formats.labels.matching import match_rows
from fingerclass_gui.formats.labels.read import read_labels
from fingerclass_gui.formats.limits import MAX_FILE_BYTES

PLAIN, TENTED, LEFT, RIGHT, WHORL = Pattern
CLEAN = "file,pattern,reference,index,finger\nMüller.png,left_loop,whorl,0,f1\n12,whorl,,1,\n"
EXPECTED = [
    ("Müller.png", 0, Answer(Level.PATTERN, LEFT, WHORL), "f1"),
    ("12", 1, Answer(Level.PATTERN, WHORL), None),
]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("labels") / "labels"

    def read(data):
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return read_labels(path)

    return read


def facts(result):
    rows, problems = result
    assert not problems
    return [(row.file, row.index, row.answer, row.finger) for row in rows]


def answer(class_, reference=None):
    return Answer(level_of(class_), class_, reference)


def column(heading, names):
    return f"file;{heading}\n" + "".join(f"{n}.png;{name}\n" for n, name in enumerate(names))


def workbook(**sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for cells in rows:
            sheet.append(cells)
        sheet["A3"].number_format = "0000" if title == "padded" else "General"
    book.save(data)
    return data.getvalue()


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        "sep=;\r\n" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
        "Labels, by Examiner A\n\n" + CLEAN.replace("\n", "\n,,,,\n\n"),
        "".join(f",{line},,\n" for line in CLEAN.splitlines()),
        CLEAN.replace(",", "\xa0, ").replace("file", "File Name").replace("pattern", "CLASS"),
        CLEAN.replace("\n12", "\nfile,pattern,reference,index,finger\n12").strip(),
    ],
)
def test_a_csv_reads_the_same_however_it_was_saved(read, text, encoding):
    assert facts(read(text.encode(encoding))) == EXPECTED


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Иванов", "utf-8"),
        ("José №", "utf-8"),
        ("Søren", "cp1252"),
        ("Weiß", "cp1252"),
        ("Příliš světlý", "cp1250"),
        ("Łukasz Wałęsa", "cp1250"),
        ("Иванов", "cp1251"),
        ("指紋が薄い", "cp932"),
        ("Müller", "utf-16-le"),
    ],
)
@pytest.mark.parametrize("before", [0, 10_000])
def test_one_foreign_name_in_a_short_or_long_file_is_kept(read, name, encoding, before):
    text = "file,pattern\n" + "scans/0123456789.png,whorl\n" * before + f"{name},whorl\n"
    assert read(text.encode(encoding))[0][-1].file == name


def test_a_workbook_is_read_from_every_sheet_that_has_a_header(read):
    header = [None, "Image", "Pattern", "Reference", "Index", "Finger"]
    data = workbook(
        about=[["Notes"]],
        first=[["Title"], [], header, [None, " Müller.png", "Left Loop", "W", 0, "f1", "a remark"]],
        second=[header, [None, 12.0, "whorl", None, 1.0]],
    )
    assert facts(read(data)) == EXPECTED
    assert read(data)[0][0].where == 'sheet "first", row 4'


def test_a_number_keeps_its_shown_zeros_and_a_hidden_sheet_is_reported(read):
    table = [["file", "pattern"], [7, "W"], [12, "W"]]
    rows, (problem,) = read(workbook(padded=table, hidden=table))
    assert [row.file for row in rows] == ["7", "0012"]
    assert "hidden" in problem.sentence


@pytest.mark.parametrize(
    ("heading", "names", "classes"),
    [
        ("class", "A T L R W", list(Pattern)),
        ("class", "a w", [Primary.A, Primary.CT]),
        ("class", "A L W", list(Basic)),
        ("pattern", "A L W", list(Basic)),
        ("class", "A T L W", [PLAIN, TENTED, Basic.LOOP, Basic.WHORL]),
        ("class", "A L R W", [Primary.A, Primary.LL, Primary.RL, Primary.CT]),
        ("class", "A T R U W", [PLAIN, TENTED, Basic.LOOP, Basic.LOOP, WHORL]),
        ("class", "As At Lu Lr Ws", [PLAIN, TENTED, Basic.LOOP, Basic.LOOP, WHORL]),
        ("class", "PA RL UL LS RS WN", [PLAIN, Basic.LOOP, Basic.LOOP, LEFT, RIGHT, WHORL]),
        ("class", "AU WU LS RS", list(Primary)),
        ("class", "Arches 2_Loops whirls", list(Basic)),
        ("class", "R left-loop", [RIGHT, LEFT]),
        ("class", "0 1 2 12", [None] * 4),
        ("class", "A CT LL RL", list(Primary)),
        ("class", "arch tented_arch whorl", [PLAIN, TENTED, WHORL]),
        ("class", "arch left-loop whorl", [Primary.A, Primary.LL, Primary.CT]),
        ("class", "ll1 Ct_2", [Secondary.LL_1, Secondary.CT_2]),
        ("pattern", "A RL", [Primary.A, RIGHT]),
        ("pattern", "A", [Primary.A]),
        ("pattern", "arch loop whorl", list(Basic)),
        ("pattern", "arch whorl", [Primary.A, WHORL]),
        ("primary", "A L W", [Primary.A, Primary.LL, Primary.CT]),
        ("secondary", "LL-2 LL", [Secondary.LL_2, LEFT]),
        ("basic", "ulnar radial", [Basic.LOOP, Basic.LOOP]),
        ("class", "A", [Primary.A]),
        ("class", "UL RL W", [Basic.LOOP, Basic.LOOP, WHORL]),
        ("class", "W? R/L LL-3 scar", [None] * 4),
    ],
)
def test_a_name_is_read_by_its_column_and_never_guessed(read, heading, names, classes):
    rows, problems = read(column(heading, names.split()))
    assert [row.answer for row in rows] == [answer(one) for one in classes if one]
    assert [one.where for one in problems] == [
        f"row {number}" for number, one in enumerate(classes, 2) if not one
    ]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("left loop,LL,LL-1,,", answer(Secondary.LL_1)),
        ("tented arch,A,,LL,", answer(TENTED, LEFT)),
        (",A,,whorl,", answer(Primary.A, Primary.CT)),
        ("whorl,,cannot classify,,", answer(WHORL)),
        ("Cannot Classify,,,,", Answer(Level.PATTERN, None)),
        ("whorl,LL,,,", "contradict"),
        ("plain arch,,A-2,,", "contradict"),
        ("cannot classify,,A-2,,", "contradict"),
        ("radial loop,,,,", answer(Basic.LOOP)),
        ("spiral,,,,", '"spiral" is not a known class'),
        ("whorl,,,spiral,", "reference"),
        ("whorl,,,,-1", "index"),
        (",,,,", "no class"),
        ("whorl,,,,,left loop", "more cells"),
    ],
)
def test_a_row_gives_its_finest_class_or_says_what_is_wrong(read, cells, expected):
    rows, problems = read(f"file,pattern,primary,secondary,reference,index\n\na.png,{cells}\n")
    (found,) = rows + problems
    assert found.where == "row 3"
    assert expected in found.sentence if isinstance(expected, str) else found.answer == expected


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "empty"),
        ("file,pattern\n", "no labels"),
        ("a.png,whorl\n", "No header"),
        ("file,pattern,Pattern\na,W,L\n", "could be the pattern column"),
        ('file,pattern,note\na,W,"open\nb,L,\n', "Row 2 opens a quotation mark"),
        ("Class      Sure  Review  File\n", "--format csv"),
        ('[{"file": "a"}]', "JSON lines"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"\xd0\xcf\x11\xe0", "XLS"),
        (b"\x89PNG\r\n", "image"),
        (b"\x81\x8d\x8f", "not text"),
    ],
)
def test_an_unusable_file_is_refused_with_its_cause(read, data, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(data)


def test_too_much_is_refused(read, tmp_path, monkeypatch):
    with pytest.raises(UnreadableError, match="limit of 500,000 rows"):
        read("file,pattern\n" + "a,W\n" * (tables.MAX_ROWS + 1))
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(UnreadableError, match="limit"):
        read_labels(tmp_path / "huge.csv")
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(UnreadableError, match="unpacked"):
        read(workbook(one=[]))


def with_part(name, old, new):
    """A small workbook, with some XML put in before a tag of one of its parts."""
    source = zipfile.ZipFile(io.BytesIO(workbook(one=[["file", "pattern"], ["a", "whorl"]])))
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as target:
        for part in source.namelist():
            xml = source.read(part)
            target.writestr(part, xml.replace(old, new + old, 1) if name in part else xml)
    return data.getvalue()


@pytest.mark.parametrize(
    ("part", "tag", "xml", "times", "cause"),
    [
        ("sheet1", b"</row>", b"<c/>", 5_000_000, "in one row"),
        ("sheet1", b"</sheetData>", b'<row r="999999999"/>', 1, "rows"),
        ("sheet1", b"><sheetPr", b" ", 6_000_000, "in a tag"),
        ("styles", b"</cellXfs>", b"<xf/>", 600_000, "styles"),
    ],
)
def test_a_small_workbook_that_unpacks_to_too_much_is_refused(read, part, tag, xml, times, cause):
    with pytest.raises(UnreadableError, match=f"limit of .*{cause}"):
        read(with_part(part, tag, xml * times))


def test_formatting_in_a_sheets_last_row_and_column_does_no_harm(read):
    far = b'<row r="1048576"><c r="XFD1048576"/></row>'
    assert len(facts(read(with_part("sheet1", b"</sheetData>", far)))) == 1


def test_a_missing_file_and_a_zip_of_something_else_are_refused(tmp_path):
    with pytest.raises(UnreadableError, match="cannot be read"):
        read_labels(tmp_path / "missing.csv")
    with zipfile.ZipFile(tmp_path / "labels.ods", "w") as archive:
        archive.writestr("content.xml", "")
    with pytest.raises(UnreadableError, match="not an XLSX"):
        read_labels(tmp_path / "labels.ods")


def test_what_classify_writes_is_read(read):
    shares = {"left_loop": 0.75, "whorl": 0.25}
    classes = {"secondary": "LL-1", "pattern": "left_loop", "primary": "LL", "basic": "loop"}
    records = [
        {"file": "a", "index": 0, "status": "classified", **classes, "reference": "whorl"},
        {"file": "b", "index": 1, "status": "unclassifiable", "secondary": None},
        {"file": "c", "index": 0, "status": "error"},
    ]
    table = io.StringIO()
    writer = csv.DictWriter(table, records[0])
    writer.writeheader()
    writer.writerows(records)
    answers = [answer(Secondary.LL_1, WHORL), *[Answer(Level.SECONDARY, None)] * 2]
    assert [row.answer for row in read(table.getvalue())[0]] == answers

    records[0]["probabilities"] = shares
    records.append({**records[0], "probabilities": {"whorl": 2}})
    rows, problems = read("\n".join(map(json.dumps, records)) + '\n{"file": "cut')
    assert rows[0].answer == Answer(Level.SECONDARY, Secondary.LL_1, WHORL, shares)
    assert [row.answer for row in rows[1:]] == answers[1:]
    assert [problem.where for problem in problems] == ["line 4", "line 5"]


def test_folders_named_for_classes(tmp_path):
    names = ["train/Arch/1.png", "train/tented_arch/1.png", "Whorl/CT-2/2.png", "other/3.png"]
    rows, (problem,) = read_labels(fill(tmp_path, dict.fromkeys([*names, "notes.txt"], "")))
    assert {row.file: row.answer.class_ for row in rows} == dict(
        zip(names, [PLAIN, TENTED, Secondary.CT_2], strict=False)
    )
    assert problem.where == "other/3.png"


@pytest.mark.parametrize(("name", "cause"), [("left/a.png", "hands"), ("x/a.png", "no images")])
def test_other_folders_are_refused(tmp_path, name, cause):
    with pytest.raises(UnreadableError, match=cause):
        read_labels(fill(tmp_path, {name: ""}))


def test_sd4_text_files(tmp_path):
    text = "Gender: M\nClass: {}\nHistory: x.pct {} a0591.pct\n".format
    files = {
        "figs_0/f0001_01.txt": text("T", "TL"),
        "figs_0/f0001_01.png": "",
        "figs_0/f0002_05.txt": text("S", "S"),
        "figs_0/f0003_05.txt": "",
        "figs_0/f0004_05.png": "",
        "figs_0/s0001_01.txt": text("A", "A"),
        "readme.txt": "About these prints",
    }
    rows, problems = read_labels(fill(tmp_path, files))
    assert facts((rows, [])) == [
        ("f0001_01", None, answer(TENTED, LEFT), "0001"),
        ("s0001_01", None, answer(PLAIN), "0001"),
    ]
    assert [problem.where for problem in problems] == list(files)[2:5]
    assert facts(read_labels(tmp_path / "figs_0/f0001_01.txt")) == facts((rows[:1], []))


@given(st.sampled_from([one for level in CLASS_LEVELS for one in level.classes]), st.data())
def test_every_class_is_read_as_code_or_words_in_any_case_and_spacing(read, class_, data):
    name = data.draw(st.sampled_from([str(class_), class_words(class_)]))
    gap = data.draw(st.sampled_from(["", " ", "_", "-", "\xa0", "–"]))
    name = data.draw(st.sampled_from([str.upper, str.lower, str.title]))(name)
    name = name.translate(dict.fromkeys(map(ord, " _-"), gap))
    assert facts(read(column(level_of(class_), [name])))[0][2] == answer(class_)


@given(st.lists(st.lists(st.text('ALWT1 ,;"\n=ü', max_size=4), min_size=3, max_size=3)))
def test_no_row_is_dropped(read, table):
    text = io.StringIO()
    csv.writer(text).writerows([["file", "class", "index"], ["a", "W", "0"], *table])
    rows, problems = read(text.getvalue())
    assert len(rows) + len(problems) == 1 + sum(bool("".join(row).strip()) for row in table)


@given(st.sampled_from([b"", CLEAN.encode(), b'{"file":', b"Class:", b"PK\x03\x04"]), st.binary())
def test_any_bytes_are_read_or_refused(read, start, rest):
    try:
        rows, problems = read(start + rest)
    except UnreadableError:
        return
    assert rows or problems


@given(st.text("'=+-@\t\r a"))
def test_a_guarded_cell_is_no_formula_and_reads_back(value):
    assert not looks_like_formula(escape_formula(value))
    assert unescape_formula(escape_formula(value)) == value


def row(file, class_=WHORL, index=None, **more):
    return LabelRow("row 2", file, index, answer(class_), **more)


@pytest.mark.parametrize(
    ("file", "index", "outcome"),
    [
        ("./x/a.png", None, 1),
        ("X\\A", None, 1),
        ("copy.png", 0, 1),
        (unicodedata.normalize("NFD", "Müller"), None, 3),
        ("b.png", None, 4),
        ("B.png", None, 5),
        ("card", 1, 7),
        ("a.png", None, "ambiguous"),
        ("b.PNG", None, "ambiguous"),
        ("card", None, "ambiguous"),
        ("card", 2, "unmatched"),
        ("ller.png", None, "unmatched"),
        ("x/a.tif", None, "unmatched"),
    ],
)
def test_a_row_matches_the_end_of_one_path(file, index, outcome):
    paths = ["/d/x/a.png", "C:\\y\\a.png", "Müller.tif", "b.png", "B.png", "card.tif"]
    targets = [(key, path, 0) for key, path in enumerate(paths, 1)]
    matching = match_rows(
        [row(file, index=index)], [*targets, (7, "card.tif", 1), (1, "copy.png", 0)]
    )
    if isinstance(outcome, int):
        assert (list(matching.rows), matching.problems) == ([outcome], [])
    else:
        assert not matching.rows
        assert len(matching.problems) == len(getattr(matching, outcome)) == 1


def test_rows_that_agree_count_once_and_rows_that_disagree_not_at_all():
    rows = [row("a"), row("a"), row("a.png", Secondary.CT_1), row("b"), row("b"), row("b", LEFT)]
    rows += [row("c", finger="1"), row("c", finger="2")]
    matching = match_rows(rows, [(name, f"{name}.png", 0) for name in "abc"])
    assert matching.rows == {"a": rows[2]}
    assert len(matching.conflicting) == 5


PATHS = st.lists(st.sampled_from(["a", "b", "ab"]), min_size=1, max_size=3).map("/".join)


@given(st.lists(PATHS, max_size=5), PATHS, st.sampled_from(["", ".png"]))
def test_matching_agrees_with_comparing_every_pair(paths, name, extension):
    keys = [key for key, path in enumerate(paths) if f"/{path}".endswith(f"/{name}")]
    matching = match_rows(
        [row(name + extension)], [(n, f"{p}.png", 0) for n, p in enumerate(paths)]
    )
    assert list(matching.rows) == (keys if len(keys) == 1 else [])
    assert (bool(matching.unmatched), bool(matching.ambiguous)) == (not keys, len(keys) > 1)


def test_many_files_of_one_name_are_told_apart():
    targets = [(n, f"/d/{n}/a.png", 0) for n in range(10_000)]
    matching = match_rows([row(name) for n, *_ in targets for name in (f"{n}/a", "a")], targets)
    assert len(matching.rows) == len(matching.ambiguous) == len(targets)
