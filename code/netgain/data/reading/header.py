"""Finding where a table starts: titles, a row of codes, the column names, a row of units."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netgain.config.reading import ReadingConfig
from netgain.data.columns.text import MISSING_WORDS, fold, matches
from netgain.data.reading.grid import Grid

TOP_ROWS = 100
# A number, date or time in any spelling, as opposed to a name.
VALUE = r"^[-+−(]?([A-Z]{0,2}\p{Sc} ?)?-?[.,]?\d[-+\d \xa0\x{202f}.,:/'eETZ]*(%|\p{Sc}|\)|[AP]M)?$|^(?i:[-+]?inf)$"


@dataclass(frozen=True)
class Start:
    header: int | None  # the row that holds the names
    data: int  # the first row of data


class Top:
    """The first rows of a grid. Every mask is (rows, columns)."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.height = min(len(grid), TOP_ROWS)
        cells = pa.concat_arrays([column[: self.height] for column in grid.columns])
        self.cells = cells.to_numpy(zero_copy_only=False).reshape(-1, self.height).T
        self.filled = self.cells != ""
        self.width = int(self.filled.any(0).sum())
        self.values = matches(cells, VALUE).reshape(-1, self.height).T
        self.words = self.filled & ~self.values & ~matches(cells, MISSING_WORDS).reshape(-1, self.height).T
        lower = slice(self.height // 2, None)
        self.numeric = self.values[lower].sum(0) > self.words[lower].sum(0)  # (columns,)
        self.fields = int(np.median(grid.fields[: self.height][lower]))

    def is_half_empty(self, row: int) -> bool:
        return bool(2 * self.filled[row].sum() <= self.width)

    def is_sparse(self, row: int) -> bool:
        """As a title or a `key,value` line is."""
        return self.is_title(row) or self.is_half_empty(row) or bool(self.filled[row].sum() == 2 < self.width)

    def is_title(self, row: int) -> bool:
        """Too short to be names or data, a comment, or a lone text that a spreadsheet has padded with empty cells."""
        fields = self.grid.fields[row]
        return bool(
            (fields < self.fields and self.is_half_empty(row))
            or (fields != self.fields and self.cells[row, 0].startswith("#"))
            or (self.filled[row].sum() == 1 and self.width > 2 and self.is_labels(row))
        )

    def is_labels(self, row: int) -> bool:
        """Words stand where the data has numbers."""
        return bool(self.words[row, self.numeric].any() and not self.values[row, self.numeric].any())

    def recurring(self, row: int) -> np.ndarray:
        """(columns,) whether the row's cell appears again below, other than in a copy of the whole row."""
        below = self.grid.slice(row + 1, row + 5000)
        below = below.keep(below.count_equal(self.cells[row]) < len(self.grid.columns))
        pairs = zip(below.columns, self.cells[row], strict=True)
        return np.array([bool(cell) and pc.index(column, cell).as_py() >= 0 for column, cell in pairs])


def find_start(top: Top, config: ReadingConfig, expected: Sequence[str]) -> Start:
    if config.skip is not None and config.header is not None:
        return Start(0, 1) if config.header else Start(None, 0)
    first = 0
    while config.skip is None and first < top.height - 1 and top.is_title(first):
        first += 1
    if config.header is False:
        return Start(None, first)

    end = first  # rows before this one may stand above the data
    while end < top.height - 1 and (top.is_sparse(end) or top.is_labels(end)):
        end += 1
    labels = [row for row in range(first, end) if top.is_labels(row) and not _is_odd_data(top, row)]
    candidates = range(top.height if config.skip is None else 1)
    header = _row_naming(top, [*expected, *(config.columns or ())], candidates)
    if header is None:
        header = max((row for row in labels if row in candidates), key=lambda row: _merit(top, row), default=None)
        if header is None or (top.is_sparse(header) and top.words[end].any()):
            names_are_known = config.columns is not None or _are_numbered(expected)
            rows = (row for row in (end, first) if row in candidates)
            header = next((row for row in rows if _looks_like_names(top, row, in_doubt=not names_are_known)), header)
    if header is None:
        return Start(first, first + 1) if config.header else Start(None, first)
    data = header + 1
    while (data in labels and top.grid.fields[data] == top.grid.fields[header]) or _is_rule(top, data):
        data += 1  # a row of units, or of dashes
    return Start(header, data)


def find_header_of_new_rows(top: Top, config: ReadingConfig, expected: Sequence[str]) -> int | None:
    """In rows to predict, an odd first row is data unless it has the expected names, or could be other names."""
    header = find_start(top, config, expected).header
    if (
        header is None
        or config.header
        or _row_naming(top, [*expected, *(config.columns or ())], range(top.height)) is not None
    ):
        return header
    words = top.cells[header, top.words[header] & top.numeric]
    is_data = top.recurring(header).any() or top.values[header].any() or len(set(words)) == 1 < len(words)
    names_are_known = config.columns is not None or _are_numbered(expected)
    return None if is_data and names_are_known else header


def _are_numbered(names: Sequence[str]) -> bool:
    return any(re.fullmatch(r"column_\d+", name) for name in names)


def _is_rule(top: Top, row: int) -> bool:
    return row < top.height - 1 and top.width > 1 and not "".join(top.cells[row]).strip("-=:")


def _row_naming(top: Top, names: Sequence[str], rows: range) -> int | None:
    """The first row with the most of these names, if it has a good part of them."""
    keys = set(map(fold, names))
    hits = [len(keys.intersection(map(fold, top.cells[row]))) for row in rows] if keys else [0]
    best = int(np.argmax(hits))
    return best if hits[best] and 2 * hits[best] >= min(len(keys), top.width) else None


def _is_odd_data(top: Top, row: int) -> bool:
    """A row of data can have a word such as `unknown` for its numbers, but its other cells are like those below."""
    follows_names = row > 0 and top.is_labels(row - 1) and not top.is_sparse(row - 1)
    one_word_among_text = top.words[row, top.numeric].sum() == 1 and top.words[row, ~top.numeric].any()
    return bool((follows_names and one_word_among_text) or 2 * top.recurring(row).sum() > top.filled[row].sum())


def _merit(top: Top, row: int) -> tuple[int, bool]:
    """Names are all there and all differ, unlike units and group titles; and they beat codes such as X1, X2."""
    names = set(top.cells[row]) - {""}
    codes = sum(bool(re.fullmatch(r"[A-Za-z]{1,3}_?\d+", name)) for name in names)
    return len(names), 2 * codes < len(names)


def _looks_like_names(top: Top, row: int, *, in_doubt: bool) -> bool:
    """Each column votes: a name differs from the cells below it, and a value is like them."""
    if top.is_half_empty(row):
        return False
    recurring = top.recurring(row)
    below = top.cells[row + 1 :]
    has_levels = np.array([0 < 2 * len(set(column)) <= len(column) for column in below.T]) & ~top.numeric
    for_names = (top.words[row] & ~recurring & (top.numeric | has_levels)).sum()
    for_data = (recurring & ~top.values[row]).sum()
    if _counts_up(top, row) and row + 1 < top.height and not _counts_up(top, row + 1):
        for_names += 1
    else:
        for_data += top.values[row].sum()
    return bool(for_names > for_data) if for_names or for_data else in_doubt


def _counts_up(top: Top, row: int) -> bool:
    """Years can be names, and so can the 0, 1, 2 that pandas gives to unnamed columns."""
    cells = top.cells[row, top.values[row]]
    if len(cells) < 2 or not all(re.fullmatch("[0-9]{1,4}", cell) for cell in cells):
        return False
    numbers = cells.astype(int)
    steps = set(np.diff(numbers))
    are_years = numbers[0] >= 1900 and numbers[-1] <= 2100 and min(steps) > 0
    return bool(are_years or (steps == {1} and len(numbers) >= (3 if numbers[0] == 0 else 5)))
