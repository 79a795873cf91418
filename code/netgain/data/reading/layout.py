"""Cutting the table out of a grid, and saying what was left out."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netgain.base.errors import UserError
from netgain.base.fact import Fact
from netgain.base.phrases import counted, examples, quoted
from netgain.config.reading import ReadingConfig
from netgain.data.columns.text import matches
from netgain.data.reading.grid import Grid
from netgain.data.reading.header import VALUE, Top, find_header_of_new_rows, find_start

FOOTER_ROWS = 10
_TOTAL = re.compile(r"(?i)((grand |sub)?totals?( geral| general)?|sum|summe|soma|gesamt|average|mean)\s*:?")


def cut_table(
    grid: Grid, config: ReadingConfig, expected: Sequence[str], name: str, notes: list[Fact]
) -> tuple[list[str], list[pa.Array]]:
    """The column names, "" where the file gives none, and the columns."""
    grid = grid.keep(grid.lines > (config.skip or 0))
    is_empty = _empty_rows(grid, config, name)
    if empty_rows := (is_empty & (grid.fields > 1)).sum():
        notes.append(Fact.of("empty_rows", rows=empty_rows))
    grid = grid.keep(~is_empty)

    top = Top(grid)
    start = find_start(top, config, expected)
    if above := [row for row in range(start.data) if row != start.header]:
        notes.append(Fact.of("lines_above", count=len(above), examples=examples(_texts(grid, above))))
    end = len(grid) - (_footer_rows(grid, top, start.data) if config.footer is None else config.footer)
    if end <= start.data:
        raise UserError(
            f"{name} has column names but no rows. If line {grid.lines[0]} is data, set data.header to false."
        )
    if below := range(end, len(grid)):
        notes.append(Fact.of("lines_below", count=len(below), examples=examples(_texts(grid, below))))
    body = grid.slice(start.data, end)

    if start.header is None:
        names, width = [""] * len(grid.columns), int(np.bincount(body.fields).argmax())
        if config.header is None and config.columns is None:
            notes.append(Fact.of("no_header", line=body.lines[0]))
    else:
        names, width = grid.row(start.header), grid.fields[start.header]
        body = _without_repeated_names(body, names, notes)
        if config.header is None and not top.numeric.any() and not expected and not config.columns:
            notes.append(Fact.of("header_line", line=grid.lines[start.header]))
    _check_lengths(body, names, width, name)
    return _without_empty_columns(names, body.columns, config, start.header is not None, notes)


def cut_new_rows(
    grid: Grid, config: ReadingConfig, expected: Sequence[str], name: str, notes: list[Fact]
) -> tuple[list[str], list[pa.Array]]:
    """As `cut_table`, but an empty or odd row stays: without it, later predictions would be off by one."""
    is_empty = _empty_rows(grid, config, name)
    top = Top(grid.keep(~is_empty))
    header = find_header_of_new_rows(top, config, expected)
    names = [""] * len(grid.columns) if header is None else top.grid.row(header)
    width = top.fields if header is None else int(top.grid.fields[header])

    # Titles, remarks and blank lines have too few fields to be rows. In a single column, a blank line is an empty cell.
    header_line = 0 if header is None else top.grid.lines[header]
    is_below = grid.lines > header_line
    is_row = is_below & (grid.fields >= min(width, 2))
    if not is_row.any():
        raise UserError(f"{name} has column names but no rows.")
    position, rows = np.arange(len(grid)), np.flatnonzero(is_row)
    is_inside = is_below & (position <= rows[-1]) & ((position >= rows[0]) | (header is not None))
    is_kept = is_inside & (is_row | ~is_empty | (width == 1))
    if left_out := np.flatnonzero(~is_kept & ~is_empty & (grid.lines != header_line)).tolist():
        lines = f"{counted(len(left_out), 'line')} ({quoted(_texts(grid, left_out))})"
        notes.append(Fact.verbatim(f"Left out {lines} above or below the rows."))
    if empty_rows := (is_kept & is_empty).sum():
        notes.append(Fact.verbatim(f"Kept {counted(empty_rows, 'empty row')} in place, with every value missing."))

    if (is_kept & ~is_empty).any():
        _check_lengths(grid.keep(is_kept & ~is_empty), names, width, name)
    body = grid.keep(is_kept) if header is None else _without_repeated_names(grid.keep(is_kept), names, notes)
    return _without_empty_columns(names, body.columns, config, header is not None, notes)


def _empty_rows(grid: Grid, config: ReadingConfig, name: str) -> np.ndarray:
    is_empty = grid.count_equal([""] * len(grid.columns)) == len(grid.columns)
    if is_empty.all():
        raise UserError(f"{name} is empty" + (f" below line {config.skip} (data.skip)." if config.skip else "."))
    return is_empty


def _without_repeated_names(body: Grid, names: list[str], notes: list[Fact]) -> Grid:
    is_repeat = body.count_equal(names) == len(names)
    if not is_repeat.any() or is_repeat.all():
        return body
    notes.append(Fact.of("repeated_header", rows=is_repeat.sum()))
    return body.keep(~is_repeat)


def _texts(grid: Grid, rows: Sequence[int]) -> Iterator[str]:
    return (" ".join(filter(None, grid.row(row))) for row in rows)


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
    names: list[str], columns: list[pa.Array], config: ReadingConfig, has_header: bool, notes: list[Fact]
) -> tuple[list[str], list[pa.Array]]:
    """Without a header a column is known by its position, so only those at the end can go."""
    kept = [i for i, column in enumerate(columns) if names[i] or not _is_empty(column)]
    if not has_header:
        kept = list(range(min(len(columns), max(kept[-1] + 1, len(config.columns or ())))))
    if len(kept) < len(columns):
        notes.append(Fact.of("blank_columns", count=len(columns) - len(kept)))
    return [names[i] for i in kept], [columns[i] for i in kept]
