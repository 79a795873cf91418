"""A small file of a huge table is refused before the table is made."""

import io
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from netgain.base.errors import UserError
from netgain.data import limits
from netgain.data.reading.unpacked_size import check_parquet, check_workbook

LONG = pa.array(["x" * 1000] * 2000)


@pytest.mark.parametrize(
    ("column", "options"),
    [
        (LONG, {}),
        (LONG.dictionary_encode(), {}),
        (LONG.cast(pa.binary(1000)), {}),
        (LONG, {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}),
        (pa.ListArray.from_arrays([0, 2000], LONG), {}),
        (pa.StructArray.from_arrays([LONG], ["inner"]), {}),
        (pa.array([[0] * 250_000]), {}),
    ],
    ids=["text", "categories", "fixed width", "prefixes", "list", "record", "list of numbers"],
)
def test_parquet_is_measured_as_it_would_be_in_memory(monkeypatch, column, options):
    file = io.BytesIO()
    pq.write_table(pa.table({"a": column}), file, **options)
    monkeypatch.setattr(limits, "MAX_BYTES", 2_100_000)
    check_parquet(file.getvalue(), "t")
    monkeypatch.setattr(limits, "MAX_BYTES", 1_900_000)
    with pytest.raises(UserError, match="holds more than"):
        check_parquet(file.getvalue(), "t")


def test_a_workbook_counts_a_shared_text_each_time_that_it_is_used(monkeypatch):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as book:
        book.writestr("xl/sharedStrings.xml", f"<sst><si><t>a</t></si><si><t>{'x' * 30_000}</t></si></sst>")
        book.writestr("xl/worksheets/sheet1.xml", "".join(f'<c r="A{i}" t="s"><v>1</v></c>' for i in range(1, 100)))
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    with pytest.raises(UserError, match="holds more than"):
        check_workbook(file.getvalue(), "t")


def test_a_far_cell_of_a_workbook_counts_only_if_it_holds_a_value():
    book, formatted, filled = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.active["A1"], book.active["ALL1000000"].number_format = 1, "0.00"
    book.save(formatted)
    check_workbook(formatted.getvalue(), "t")
    book.active["ALL1000000"] = 1
    book.save(filled)
    with pytest.raises(UserError, match="1,000,000 rows of 1,000 columns"):
        check_workbook(filled.getvalue(), "t")
