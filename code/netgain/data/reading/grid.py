"""A file's cells as text, before anything is known about its header."""

import datetime
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from netgain.data.columns.text import STRING
from netgain.data.limits import check_bytes, check_shape

TEXT = pa.large_string()
_PADDING = " \t\r\n\v\f\0\u00a0\u2007\u2009\u200b\u202f\u3000\ufeff"


@dataclass(frozen=True)
class Grid:
    columns: list[pa.Array]  # stripped text, "" where a cell is empty
    lines: np.ndarray  # (rows,) the line of the file where each row starts, from 1
    fields: np.ndarray  # (rows,) how many fields each row had before it was padded

    def __len__(self) -> int:
        return len(self.lines)

    def keep(self, chosen: np.ndarray) -> "Grid":
        if chosen.all():
            return self
        return Grid([column.filter(chosen) for column in self.columns], self.lines[chosen], self.fields[chosen])

    def slice(self, start: int, stop: int | None = None) -> "Grid":
        return Grid([column[start:stop] for column in self.columns], self.lines[start:stop], self.fields[start:stop])

    def row(self, position: int) -> list[str]:
        return [column[position].as_py() for column in self.columns]

    def count_equal(self, row: Sequence[str]) -> np.ndarray:
        """(rows,) in how many cells each row agrees with this one."""
        counts = np.zeros(len(self), np.int32)
        for column, cell in zip(self.columns, row, strict=True):
            counts += pc.equal(column, cell).to_numpy(zero_copy_only=False)
        return counts


def stripped(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    column = pc.utf8_trim(column.cast(TEXT).fill_null(""), _PADDING)
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column


def grid_from_rows(rows: Iterable[tuple[int, Sequence[str]]], name: str) -> Grid:
    """Pack numbered rows of any length, a batch at a time: Python's strings take ten times the memory."""
    rows = iter(rows)
    batches: list[tuple[int, list[pa.Array]]] = []
    lines: list[int] = []
    fields: list[int] = []
    width = size = 0
    while batch := list(islice(rows, 2000)):
        lines += [line for line, _ in batch]
        fields += [len(row) for _, row in batch]
        width = max(width, *fields[-len(batch) :])
        check_shape(len(lines), width, name)
        batches.append((len(batch), [pa.array(cells, TEXT) for cells in zip_longest(*(row for _, row in batch))]))
        size += sum(column.nbytes - 8 * len(column) for column in batches[-1][1])  # less the cells' offsets
        check_bytes(size, name)
    columns = [
        stripped(pa.chunked_array([part[i] if i < len(part) else pa.nulls(count, TEXT) for count, part in batches]))
        for i in range(width)
    ]
    return Grid(columns, np.array(lines, int), np.array(fields, int))


def cell_text(value: object) -> str:
    """A typed value as a CSV file would spell it: `2`, not `2.0`."""
    if isinstance(value, str):
        return value
    if value is None or value is pd.NA or value is pd.NaT or (isinstance(value, float) and np.isnan(value)):
        return ""
    if isinstance(value, float | np.floating):
        return str(value).removesuffix(".0")
    if isinstance(value, datetime.timedelta):
        return cell_text(value.total_seconds() / 3600)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return str(value)


def column_text(column: pd.Series) -> pa.Array:
    if isinstance(column.dtype, pd.StringDtype) or column.dtype.kind in "iu" or column.dtype in ("float32", "float64"):
        return stripped(pa.array(column))
    if column.dtype.kind in "Mb":
        return stripped(pa.array(column.astype(STRING)))
    return stripped(pa.array([cell_text(value) for value in column], TEXT))
