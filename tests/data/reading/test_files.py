"""Each kind of file that people bring gives the table of its clean twin, or a message."""

import bz2
import gzip
import io
import lzma
import zipfile

import openpyxl
import pandas as pd
import pytest

from netgain.base.errors import UserError
from netgain.config.reading import ReadingConfig
from netgain.data import limits
from netgain.data.reading import read_table, table_from_frame

CLEAN = "city,rooms,price\nSão Paulo,2,10.5\nMarço,3,\nSão Paulo,-1,7\n"
ROWS = [["São Paulo", "2", "10.5"], ["Março", "3", None], ["São Paulo", "-1", "7"]]
ARFF = """% houses
@relation 'some houses'
@attribute\tcity { 'São Paulo' , Março, ?}
@ATTRIBUTE 'rooms' integer
@attribute price INTEGER
@data
'São Paulo',2,10.5
% a comment
Março, 3, ?
"São Paulo",-1,7
"""


@pytest.fixture
def read(tmp_path):
    def read(content, expected=(), **keys):
        (tmp_path / "table").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table("table", ReadingConfig(path="table", **keys), root=tmp_path, expected=expected)

    return read


def rows(table):
    return table.cells.to_numpy(object, na_value=None).tolist()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def workbook(**sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for title, content in sheets.items():
        sheet = book.create_sheet(title)
        for row in content:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


TYPED = [["city", "rooms", "price"], ["São Paulo", 2.0, 10.5], ["Março", 3.0, None], ["São Paulo", -1.0, 7.0]]
HEADER, BODY = CLEAN.split("\n", 1)
TWINS = {
    "semicolon": CLEAN.replace(",", ";"),
    "tab": CLEAN.replace(",", "\t"),
    "bar": CLEAN.replace(",", "|"),
    "spaces and quotes": CLEAN.replace(",", ", ").replace("10.5", '"10.5" '),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")},
    **{module.__name__: module.compress(CLEAN.encode()) for module in (gzip, bz2, lzma)},
    "zip": zipped({"a/houses.csv": CLEAN, "__MACOSX/._houses.csv": CLEAN, "README": "Hi"}),
    "arff": ARFF,
    "arff without a relation": ARFF.replace("@relation 'some houses'", ""),
    "arff with tabs": ARFF.replace(",2,", "\t2\t").replace(",-1,", " -1 ").replace(" , Março,", "\tMarço\t"),
    "arff with comments": ARFF.replace("?}", "?} % it's {odd}")
    .replace("10.5", "10.5 % Bo's")
    .replace("ta\n", "ta %\n"),
    "arff with weights": ARFF.replace("10.5", "10.5, {0.5}").replace(",7", ",7 {2} % twice"),
    "xlsx": workbook(houses=TYPED),
    "xlsx with a title": workbook(houses=[[], [None, "Houses"], [], *([None, *row] for row in TYPED)]),
    "parquet": pd.DataFrame(TYPED[1:], columns=TYPED[0]).to_parquet(),
    "junk line": "|1x3 Cross validator\n" + CLEAN,
    "padded title": "Houses,,\n,,\n" + CLEAN,
    "export details": "Report,Houses\nExported,2024-01-31\n\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "codes above": "X1,X2,Y\n" + CLEAN,
    "groups above": "Place,Size,\n" + CLEAN,
    "units below": f"{HEADER}\n,count,EUR\n{BODY}",
    "dashes below": f"{HEADER}\n,-,---\n{BODY}",
    "totals": CLEAN + "Total,4,17.5\n",
    "remark": CLEAN + "\nSource: a survey\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "empty rows and columns": CLEAN.replace("\n", ",,\n") + ",,,,\n,,,,\n",
    "separator after the rows only": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "header repeated": CLEAN.replace("Março", f"{HEADER}\nMarço"),
}


@pytest.mark.parametrize("twin", TWINS)
def test_twin_reads_as_the_clean_file(read, twin):
    table = read(TWINS[twin])
    assert list(table.cells.columns) == ["city", "rooms", "price"]
    assert rows(table) == ROWS
    assert list(table.cells.index) == [0, 1, 2]


@pytest.mark.parametrize(
    ("twin", "words"),
    [("junk line", "Cross"), ("totals", "Total"), ("units below", "EUR"), ("empty rows and columns", "2 empty rows")],
)
def test_what_is_left_out_is_stated(read, twin, words):
    assert words in " ".join(map(str, read(TWINS[twin]).notes))
    assert read(CLEAN).notes == ()


@pytest.mark.parametrize(
    ("text", "names", "count"),
    [
        (BODY, "column_1 column_2 column_3", 3),
        ("|junk\n" + BODY, "column_1 column_2 column_3", 3),
        ("1,5;2,5\n3,5;4,5\n", "column_1 column_2", 2),
        ("  1.5   2  3\n 10.5  20  1\n", "column_1 column_2 column_3", 2),
        ("y,n\nn,n\ny,y\nn,y\ny,n\n", "column_1 column_2", 5),
        ("a,b\nn,n\ny,y\nn,y\ny,n\n", "a b", 4),
        ("unknown,2,a\n5,3,a\n6,2,b\n7,1,a\n", "column_1 column_2 column_3", 4),
        ("name,age\nAnn,unknown\nBob,3\nCy,4\n", "name age", 3),
        ("a,b,c,d\n1,,,\n2,3,4,5\n6,7,8,9\n3,,,\n", "a b c d", 4),
        ("firm,kind,size\nShell,oil,3\nBP,oil,2\nTotal,oil,4\n", "firm kind size", 3),
        ("land,2019,2020\nPeru,1.5,2\nChad,3,4\n", "land 2019 2020", 2),
        ("0,1,2\n5,3,1\n4,4,2\n", "0 1 2", 2),
        (",a,b\n0,1,2\n1,3,4\n", "column_1 a b", 2),
        ("size\n1\n2\n", "size", 2),
        ('a,b\n"two\nlines",1\n"it\'s, ""so""",2\n', "a b", 2),
    ],
)
def test_header_is_told_from_data(read, text, names, count):
    cells = read(text).cells
    assert (list(cells.columns), len(cells)) == (names.split(), count)


def test_keys_settle_the_layout(read):
    assert list(read("7,3\n1,2\n", header=True).cells.columns) == ["7", "3"]
    assert len(read("a,b\nc,d\n", header=False).cells) == 2
    assert rows(read('x,"y,z\na:b\n1:2\n3:4\n', skip=1, footer=1, separator=":")) == [["1", "2"]]
    assert len(read(TWINS["totals"], footer=0).cells) == 4
    assert rows(read("a,b\nŁódź,1\n".encode("cp1250"), encoding="cp1250")) == [["Łódź", "1"]]
    for text in (BODY, CLEAN):
        table = read(text, columns=("a", "b", "c"))
        assert (list(table.cells.columns), rows(table)) == (["a", "b", "c"], ROWS)
    assert rows(read(workbook(other=[["a"], [1]] * 2, houses=TYPED), sheet="Houses")) == ROWS


def test_expected_names_find_the_header_of_a_tiny_file(read):
    assert rows(read("New,rows\nColour,shape\nred,round\n", expected=["colour", "shape"])) == [["red", "round"]]
    assert rows(read("7,30\n1,\n", expected=["7", "30"])) == [["1", None]]
    assert rows(read("red,,round\n", expected=["column_1", "column_2", "column_3"])) == [["red", None, "round"]]
    assert rows(read("a,b,c\nunknown,,\n", expected=["a", "b", "c"])) == [["unknown", None, None]]


@pytest.mark.parametrize(
    ("content", "keys", "message"),
    [
        ("", {}, "is empty"),
        ("a,b\n", {}, "no rows"),
        ("a,b,a\n1,2,3\n", {}, "columns 1 and 3 share the name 'a'"),
        ("a,b\n1,2\n\n3,4,5\n6,7\n", {}, "line 4: 3 fields where the table has 2"),
        ("a,b\n1,2,3\n", {}, "line 2: 3 fields"),
        ("a,b,c\n1,2,3\n4,5,6\n7,8", {}, "line 4: 2 fields"),
        ('a,b\n1,"x\n2,y\n3,z\n', {}, "line 2: a quotation mark"),
        ('a,b\n1,2\n"x, "y" z",3\n', {}, "line 3: a quotation mark"),
        (ARFF + "Rio,1,2\n", {}, "line 11.*does not declare"),
        (ARFF.replace("@attribute price", "@attributes price"), {}, "line 5: '@attributes price"),
        (ARFF + "Março,1\n", {}, "line 11.*3 values"),
        (gzip.compress(CLEAN.encode())[:-9], {}, "cannot be read"),
        (TWINS["parquet"][:-9], {}, "Parquet"),
        (workbook(one=TYPED, two=TYPED), {}, "'one' and 'two'. Name one in data.sheet"),
        (zipped({"train.csv": CLEAN, "test.csv": CLEAN}), {}, "data.sheet"),
        ("<!DOCTYPE html><html>", {}, "not a table"),
        (CLEAN.encode("cp1252"), {"encoding": "utf-8"}, "data.encoding"),
        (BODY, {"columns": ("a",)}, "data.columns gives 1 name"),
        (CLEAN, {"types": {"prise": "number"}}, "data.types.*Did you mean 'price'"),
        (CLEAN, {"digest": "abc"}, "data.digest"),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else None,
)
def test_a_fault_is_named(read, content, keys, message):
    with pytest.raises(UserError, match=message):
        read(content, **keys)


@pytest.mark.parametrize(
    ("written", "value"),
    [('"a "b" c"', 'a "b" c'), ('"Big" Jo', '"Big" Jo'), ('"12" pan"', '12" pan'), ('5" nail', '5" nail')],
)
@pytest.mark.parametrize("separator", ",\t|")
def test_quotes_inside_a_value_are_kept(read, written, value, separator):
    text = f'name;n\n"x;""y"" z";1\n{written};2\n'.replace(";", separator)
    assert rows(read(text)) == [[f'x{separator}"y" z', "1"], [value, "2"]]


def test_arff_keeps_percent_signs_and_says_that_weights_are_left_out(read):
    table = read("@attribute a string\n@attribute b real\n@data\n'5 % {1}',12%\n{0 x, 1 2}, {3}\n")
    assert rows(table) == [["5 % {1}", "12%"], ["x", "2"]]
    assert (table.notes[0].kind, table.notes[0].values) == ("instance_weights", {"rows": 1})


def test_sparse_arff_and_dates(read):
    text = "@relation r\n@attribute n real\n@attribute c {x,y}\n@attribute d date yyyy-MM-dd\n@data\n"
    assert rows(read(text + "{2 2024-01-31}\n{0 5, 1 y, 2 ?}\n")) == [["0", "x", "2024-01-31"], ["5", "y", None]]


def test_missing_markers_match_any_spelling_and_leave_the_digest(read):
    text = "a;b;c\n-200,0;-200;Unknown\n1,5;0;x\n0;?;x\n"
    table = read(text, missing=("-200", "unknown"), missing_in={"B": "0"})
    assert rows(table) == [[None, None, None], ["1,5", None, "x"], ["0", None, "x"]]
    assert table.notes[0].values["count"] == 4
    assert table.digest == read(text).digest


def test_labels_keep_their_spelling_in_typed_formats(read):
    frame = pd.DataFrame({"flag": [True, False], "sign": [-1.0, 1.0], "kind": pd.Categorical([2, 4])}, index=[7, 3])
    tables = (
        read(frame.to_parquet()),
        read(workbook(s=[list(frame), [True, -1, 2], [False, 1, 4]])),
        table_from_frame(frame, ReadingConfig(), name="frame"),
    )
    for table in tables:
        assert rows(table) == [["True", "-1", "2"], ["False", "1", "4"]]


@pytest.mark.parametrize("form", ["semicolon", "junk line", "gzip", "zip", "arff", "xlsx", "parquet"])
@pytest.mark.parametrize(("limit", "value"), [("MAX_ROWS", 2), ("MAX_COLUMNS", 2), ("MAX_CELLS", 8), ("MAX_BYTES", 40)])
def test_limits_hold_in_every_format(read, monkeypatch, form, limit, value):
    monkeypatch.setattr(limits, "_SPARE_LINES", 0)
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(UserError, match="netgain reads"):
        read(TWINS[form])


def test_a_small_archive_of_too_many_rows_is_refused(read):
    with pytest.raises(UserError, match="more than 2,000,000 rows"):
        read(gzip.compress(b"1,2\n" * 3_000_000, 1))
