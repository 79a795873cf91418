"""Rows to predict are all kept, in place."""

import random

import pandas as pd
import pytest

from netgain.base.errors import UserError
from netgain.config.reading import ReadingConfig
from netgain.data.reading import read_table

NAMES = ("city", "rooms", "price")
ODD = [
    ["", "", ""],
    ["Rio", "unknown", "unknown"],
    ["", "n.d.", "n.d."],
    ["-", "-", "-"],
    ["Total", "9", "9"],
    ["x", "", ""],
]


def rows_of(path, expected=NAMES, **keys):
    table = read_table(str(path), ReadingConfig(**keys), root=path.parent, expected=expected, every_row=True)
    return table.cells.fillna("").to_numpy().tolist()


@pytest.mark.parametrize("seed", range(24))
def test_every_row_is_kept_wherever_the_odd_ones_stand(tmp_path, seed):
    rng = random.Random(seed)
    rows = [["Rio", str(rng.randrange(9)), str(rng.randrange(99))] for _ in range(rng.randint(3, 9))]
    rows.insert(rng.randrange(len(rows)), rng.choice(ODD))
    rows = [ODD[seed % len(ODD)], *rows, rng.choice(ODD)]
    body = "".join(",".join(row) + "\n" for row in rows)
    path = tmp_path / "new.csv"
    path.write_text(
        rng.choice(["", "New flats\n\n"]) + "city,rooms,price\n" + body + rng.choice(["", "\nSource: us\n"])
    )
    assert rows_of(path) == rows
    path.write_text(body)
    assert rows_of(path, columns=NAMES) == rows


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("city\n\nRio\n\nLima\n\n", [[""], ["Rio"], [""], ["Lima"]]),
        ('city\nRio\n""\n', [["Rio"], [""]]),
        ("city,rooms\nRio,1\n\nLima,2\n", [["Rio", "1"], ["Lima", "2"]]),
        ("city,rooms\n,\n", [["", ""]]),
    ],
)
def test_a_blank_line_is_a_row_only_in_a_single_column(tmp_path, text, rows):
    (tmp_path / "new.csv").write_text(text)
    assert rows_of(tmp_path / "new.csv") == rows


def test_a_workbook_keeps_its_empty_rows(tmp_path):
    rows = [ODD[1], ODD[0], ["Lima", "2", "3"]]
    pd.DataFrame(rows, columns=NAMES).to_excel(tmp_path / "new.xlsx", index=False)
    assert rows_of(tmp_path / "new.xlsx") == rows


def test_names_that_the_config_replaces_are_no_row(tmp_path):
    (tmp_path / "new.csv").write_text("Cidade,Quartos,Valor\nRio,1,2\nRio,3,4\n")
    assert rows_of(tmp_path / "new.csv", columns=NAMES) == [["Rio", "1", "2"], ["Rio", "3", "4"]]


@pytest.mark.parametrize(("body", "message"), [("Rio\nLima,1,2\n", "line 2: 1 field"), ("", "no rows")])
def test_a_short_row_or_none_is_refused(tmp_path, body, message):
    (tmp_path / "new.csv").write_text("city,rooms,price\n" + body)
    with pytest.raises(UserError, match=message):
        rows_of(tmp_path / "new.csv")
