"""Seeded: a table reads the same however it is written, and a damaged file gives a table or a message."""

import csv
import hashlib
import io
import json
import random
import struct
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

from netgain.base.errors import UserError
from netgain.config.reading import ReadingConfig
from netgain.data.columns import infer_schema
from netgain.data.reading import read_table

CONFIG = ReadingConfig()
WORDS = ["Março", "None", "NA", "a, b", "x;y", "it's", 'the "best"', "p|q", "two\nlines", "<b>"]
NUMBER_SPELLINGS = [
    repr,
    "{:.4f}".format,
    "{:.8e}".format,
    "${:,.2f}".format,
    lambda number: f"{number:.2f}".replace(".", ","),
    lambda number: f"{number:,.2f}".translate(str.maketrans(",.", ".,")),
]
DATE_SPELLINGS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%d/%m/%y", "%d-%b-%y"]


def random_frame(rng):
    size = rng.randint(3, 80)
    days = [date(2023, 1, 31), *(date(2020, 1, 1) + timedelta(rng.randrange(2000)) for _ in range(size - 1))]
    frame = pd.DataFrame(
        {
            "amount": [rng.randint(-(10**7), 10**7) / 100 for _ in range(size)],
            "count": [float(rng.randrange(50)) if row != 1 else np.nan for row in range(size)],
            "day": pd.to_datetime(days).as_unit("us"),
            "word": rng.choices(WORDS, k=size),
        }
    )
    return frame[rng.sample(list(frame), 4)]


def random_file(frame, rng):
    if rng.random() < 0.15:
        buffer = io.BytesIO()
        rng.choice([frame.to_parquet, frame.to_excel])(buffer, index=False)
        return buffer.getvalue()
    missing, whole = rng.choice(["", "?", " ", "NA", "null"]), rng.choice(["{:.0f}", "{:.1f}"])
    text = frame.assign(
        amount=frame["amount"].map(rng.choice(NUMBER_SPELLINGS)),
        count=[missing if np.isnan(count) else whole.format(count) for count in frame["count"]],
        day=frame["day"].dt.strftime(rng.choice(DATE_SPELLINGS)),
    ).to_csv(index=False, sep=rng.choice(",;\t|"), quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    text = rng.choice(["", "", "Sales by day\n\n"]) + text + rng.choice(["", "\n\n", "\nSource: the till\n"])
    return text.replace("\n", rng.choice(["\n", "\r\n"])).encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


def read(folder, content):
    (folder / "table").write_bytes(content)
    table = read_table("table", CONFIG, root=folder)
    return table, infer_schema(table.cells, CONFIG).parse(table.cells)[0]


@pytest.mark.parametrize("seed", range(15))
def test_a_table_reads_the_same_however_it_is_written(tmp_path, seed):
    rng = random.Random(seed)
    frame = random_frame(rng)
    digests = set()
    for _ in range(3):
        table, typed = read(tmp_path, random_file(frame, rng))
        pd.testing.assert_frame_equal(typed.astype({"word": "str"}), frame, check_exact=True)
        digests.add(table.digest)
    assert len(digests) == 1


def test_any_change_of_content_changes_the_digest(tmp_path):
    texts = [
        "a,b\n1,x\n2,y\n",
        "a,b\n2,y\n1,x\n",
        "a,b\n1,x\n2.01,y\n",
        "a,b\n1,x\n2,z\n",
        "a,b\n1,x\n,y\n",
        "a,c\n1,x\n2,y\n",
    ]
    assert len({read(tmp_path, text.encode())[0].digest for text in texts}) == len(texts)


def test_the_digest_is_of_bytes_that_no_library_decides(tmp_path):
    number = json.dumps(["a", "number", 2, []]).encode() + b"\x40" + struct.pack("<d", 1.5)
    category = json.dumps(["b", "category", 2, ["y", "x"]]).encode() + b"\x00" + struct.pack("<2d", 0, 1)
    assert read(tmp_path, b"a,b\n1.5,Y\n,x\n")[0].digest == hashlib.sha256(number + category).hexdigest()[:32]


ORIGINALS = [
    b'id,name,when,at,cost\n1,"Lee, Jo",31/01/2024,18:30,"1,200.5"\n2,Al,01/02/2024,6:05,12%\n3,?,02/02/2024,7:00,$3\n',
    b"1,5;a;2024-01-31T10:00+01:00\n2,5;b;2024-02-01T11:00Z\n;;\n",
    b"@relation r\n@attribute 'a b' real\n@attribute c {x,'y z'}\n@attribute d date\n"
    b"@data\n1,x,2024-01-31\n{0 2,1 'y z'}\n",
]
PIECES = [
    *(bytes([byte]) for byte in b"\",;\t|\n\r '\\{}%@?-.:/0e9\0\xff"),
    b"\xff\xfe",
    b"1e999",
    b"\xef\xbc\x91",
    b"9" * 30,
]


def mutate(content, rng):
    for _ in range(rng.randint(1, 6)):
        start = rng.randrange(len(content) + 1)
        stop = start + rng.choice([0, 0, 1, 1, 5, 40])
        content = (
            content[:start] + rng.choice([b"", content[start:stop] * 2, *rng.choices(PIECES, k=3)]) + content[stop:]
        )
    return content


@pytest.mark.parametrize("original", range(len(ORIGINALS)))
def test_a_damaged_file_gives_a_table_or_a_message(tmp_path, original):
    rng = random.Random(original)
    outcomes = set()
    for _ in range(50):
        try:
            table, typed = read(tmp_path, mutate(ORIGINALS[original], rng))
        except UserError:
            outcomes.add("message")
        else:
            assert typed.shape == table.cells.shape
            assert not typed.empty
            outcomes.add("table")
    assert outcomes == {"table", "message"}
