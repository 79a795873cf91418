"""Cutting the table out of a grid, and saying what was left out."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netgain.config.reading import ReadingConfig
from netgain.data.columns.text import matches
from netgain.data.reading.grid import Grid
from netgain.data.reading.header import VALUE, Top, find_start
from netgain.errors import UserError
from netgain.phrases import counted, quoted

FOOTER_ROWS = 10
_TOTAL = re.compile(r"(?i)((grand |sub)?totals?( geral| general)?|sum|summe|soma|gesamt|average|mean)\s*:?")


def cut_table(
    grid: Grid, config: ReadingConfig, expected: Sequence[str], name: str, notes: list[str]
) -> tuple[list[str], list[pa.Array]]:
    """The column names, "" where the file gives none, and the columns."""
    grid = grid.keep(grid.lines > (config.skip or 0))
    is_empty = grid.count_equal([""] * len(grid.columns)) == len(grid.columns)
    if is_empty.all():
        raise UserError(f"{name} is empty" + (f" below line {config.skip} (data.skip)." if config.skip else "."))
    if empty_rows := (is_empty & (grid.fields > 1)).sum():
        notes.append(f"Left out {counted(empty_rows, 'empty row')}.")
    grid = grid.keep(~is_empty)

    top = Top(grid)
    start = find_start(top, config, expected)
    if above := [row for row in range(start.data) if row != start.header]:
        notes.append(
            f"Left out {_describe(grid, above)} above the data. If that is wrong, set data.skip and data.header."
        )
    end = len(grid) - (_footer_rows(grid, top, start.data) if config.footer is None else config.footer)
    if end <= start.data:
        raise UserError(
            f"{name} has column names but no rows. If line {grid.lines[0]} is data, set data.header to false."
        )
    if end < len(grid):
        notes.append(
            f"Left out {_describe(grid, range(end, len(grid)))} below the data. If that is wrong, set data.footer."
        )
    body = grid.slice(start.data, end)

    if start.header is None:
        names, width = [""] * len(grid.columns), int(np.bincount(body.fields).argmax())
        if config.header is None and config.columns is None:
            notes.append(
                f"Line {body.lines[0]} looks like data, so the columns are named column_1, column_2 and so on. "
                "Give them names in data.columns, or set data.header to true if that line holds them."
            )
    else:
        names, width = grid.row(start.header), grid.fields[start.header]
        is_repeat = body.count_equal(names) == len(names)
        if is_repeat.any() and not is_repeat.all():
            notes.append(f"Left out {counted(is_repeat.sum(), 'row')} repeating the column names.")
            body = body.keep(~is_repeat)
        if config.header is None and not top.numeric.any() and not expected and not config.columns:
            notes.append(f"Line {grid.lines[start.header]} is taken as the column names (see data.header).")
    _check_lengths(body, names, width, name)
    return _without_empty_columns(names, body.columns, config, start.header is not None, notes)


def _describe(grid: Grid, rows: Sequence[int]) -> str:
    texts = (" ".join(filter(None, grid.row(row))) for row in rows)
    return f"{counted(len(rows), 'line')} ({quoted(texts)})"


def _footer_rows(grid: Grid, top: Top, first: int) -> int:
    """Remarks and totals at the end. A remark is one cell of text, in a line unlike the rows or set apart from them."""
    count = 0
    for row in range(len(grid) - 1, max(first, len(grid) - 1 - FOOTER_ROWS), -1):
        cells = np.array(grid.row(row), object)
        filled = cells != ""
        words = filled & ~matches(pa.array(cells), VALUE)
        place = int(filled.argmax())
        if words.sum() != 1 or not words[place]:
            break
        is_new = pc.index(grid.columns[place][first:row], cells[place]).as_py() < 0
        is_total = _TOTAL.fullmatch(cells[place]) and is_new and filled.sum() > 1
        if not is_total and (filled.sum() > 1 or top.fields == 1):
            break
        is_apart = grid.lines[row] > grid.lines[row - 1] + 1
        is_misplaced = top.numeric[place] and is_new and top.fields > 2
        if is_total or is_apart or is_misplaced or grid.fields[row] < top.fields:
            count = len(grid) - row
    return count


def _check_lengths(body: Grid, names: list[str], width: int, name: str) -> None:
    """A row of another length has its values under the wrong names, unless only trailing separators differ."""
    if (body.fields == body.fields[0]).all():
        surplus = body.columns[width:]
        if not any(names[body.fields[0] :]) and all(map(_is_empty, surplus)):
            return
    odd = np.flatnonzero(body.fields != width)
    if len(odd):
        found = body.fields[odd[0]]
        fix = "Put quotes around a value that holds the separator" if found > width else "Complete or remove the line"
        others = f" ({len(odd):,} lines differ in all)" if len(odd) > 1 else ""
        raise UserError(
            f"{name}, line {body.lines[odd[0]]}: {counted(found, 'field')} where the table has {width}{others}. "
            f"{fix}. If the table starts further down or has another separator, set data.skip or "
            "data.separator."
        )


def _is_empty(column: pa.Array) -> bool:
    return column[0].as_py() == "" and not pc.max(pc.binary_length(column)).as_py()


def _without_empty_columns(
    names: list[str], columns: list[pa.Array], config: ReadingConfig, has_header: bool, notes: list[str]
) -> tuple[list[str], list[pa.Array]]:
    """Without a header a column is known by its position, so only those at the end can go."""
    kept = [i for i, column in enumerate(columns) if names[i] or not _is_empty(column)]
    if not has_header:
        kept = list(range(min(len(columns), max(kept[-1] + 1, len(config.columns or ())))))
    if len(kept) < len(columns):
        notes.append(f"Left out {counted(len(columns) - len(kept), 'column')} with no name and no values.")
    return [names[i] for i in kept], [columns[i] for i in kept]
