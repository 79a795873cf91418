"""A table of text, from a file or from a frame."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from netgain.base.errors import UserError
from netgain.base.fact import Fact
from netgain.base.phrases import counted, examples
from netgain.config.reading import ReadingConfig
from netgain.data.columns.numbers import WrittenNumbers, plain_numbers
from netgain.data.columns.text import STRING, Distinct, find_column, fold, match_column
from netgain.data.limits import check_shape
from netgain.data.reading.digest import content_digest
from netgain.data.reading.formats import read_file
from netgain.data.reading.grid import TEXT, cell_text, column_text
from netgain.data.reading.layout import cut_new_rows, cut_table
from netgain.data.source import file_name, is_url, locate

ALWAYS_MISSING = ("", "?")


@dataclass(frozen=True)
class Table:
    cells: pd.DataFrame  # stripped text, NA where missing; indexed 0..n-1 in file order
    notes: tuple[Fact, ...]  # what was left out or changed
    name: str
    as_written: pd.DataFrame | None = field(default=None, repr=False)  # before `data.missing` blanked any cell
    config: ReadingConfig = field(default_factory=ReadingConfig, repr=False)

    @cached_property
    def digest(self) -> str:
        """The same for the same table in any format; `data.missing` and `data.types` do not change it."""
        return content_digest(self.cells if self.as_written is None else self.as_written, self.config)


def read_table(
    source: str, config: ReadingConfig, *, root: Path, expected: Sequence[str] = (), every_row: bool = False
) -> Table:
    """Read a path from `root`, or a URL. Names that the caller `expected` help to find the header.

    With `every_row`, as for predictions, no row is left out for being empty or looking like units or totals.
    """
    path, name = locate(source, root), file_name(source)
    notes: list[Fact] = []
    content = read_file(path, config, name, notes)
    if isinstance(content, pd.DataFrame):
        names, columns = _frame_text(content, name)
    else:
        names, columns = (cut_new_rows if every_row else cut_table)(content, config, expected, name, notes)
    if config.columns is not None and not (any(names) and _already_named(names, config.columns)):
        if len(config.columns) != len(names):
            raise UserError(f"data.columns gives {counted(len(config.columns), 'name')}, but {name} has {len(names)}.")
        if any(names):
            notes.append(Fact.of("renamed_columns", examples=examples(names)))
        names = list(config.columns)
    table = _table(names, columns, config, name, notes)

    if source == config.path:
        for key, named in (("data.types", config.types), ("data.missing_in", config.missing_in)):
            for column in named:
                find_column(table.cells.columns, column, key=key)
        if config.digest is not None and config.digest.lower() != table.digest:
            again = f"Delete {path} to download it again" if is_url(source) else "Restore the file"
            raise UserError(
                f"{name} is not the table that the config describes: its digest is {table.digest}, and data.digest "
                f"is {config.digest}. {again}, or correct data.digest if the change is meant."
            )
    return table


def table_from_frame(frame: pd.DataFrame, config: ReadingConfig, *, name: str) -> Table:
    """Every row is kept, in order; the frame's index is not."""
    return _table(*_frame_text(frame, name), config, name, [])


def _already_named(names: list[str], wanted: Sequence[str]) -> bool:
    """A file that already uses these names, in whatever order, keeps its header."""
    return set(map(fold, names)) <= set(map(fold, wanted)) or set(map(fold, wanted)) <= set(map(fold, names))


def _frame_text(frame: pd.DataFrame, name: str) -> tuple[list[str], list[pa.Array]]:
    if frame.empty:
        raise UserError(
            f"{name} is empty: it has {counted(len(frame), 'row')} and {counted(frame.shape[1], 'column')}."
        )
    check_shape(len(frame), len(frame.columns), name)
    return [cell_text(label).strip() for label in frame.columns], [column_text(cells) for _, cells in frame.items()]


def _table(names: list[str], columns: list[pa.Array], config: ReadingConfig, name: str, notes: list[Fact]) -> Table:
    unnamed = [f"column_{i}" for i, given in enumerate(names, start=1) if not given]
    if 0 < len(unnamed) < len(names):
        notes.append(Fact.of("unnamed_columns", columns=unnamed))
    names = [given or f"column_{i}" for i, given in enumerate(names, start=1)]
    for repeated, count in Counter(names).items():
        if count > 1:
            places = " and ".join(str(i) for i, given in enumerate(names, start=1) if given == repeated)
            raise UserError(
                f"{name}: columns {places} share the name {repeated!r}. Rename them in the file or with data.columns. "
                "If that line is not the header, set data.skip or data.header."
            )

    columns = [_blank(column, pc.is_in(column, pa.array(ALWAYS_MISSING, TEXT))) for column in columns]
    as_written = _frame(names, columns)
    own_markers = {match_column(names, wanted): markers for wanted, markers in config.missing_in.items()}
    blanked = {}
    for i, column_name in enumerate(names):
        if markers := (*config.missing, *own_markers.get(column_name, ())):
            is_marker = _is_marker(columns[i], markers, config)
            if is_marker.any():
                columns[i], blanked[column_name] = _blank(columns[i], is_marker), int(is_marker.sum())
    if blanked:
        notes.append(Fact.of("missing_markers", count=sum(blanked.values()), columns=list(blanked)))
    return Table(_frame(names, columns) if blanked else as_written, tuple(notes), name, as_written, config)


def _is_marker(column: pa.Array, markers: Sequence[str], config: ReadingConfig) -> np.ndarray:
    """(rows,) A marker matches in any case, and one that is a number in any spelling: `-200` matches `-200,0`."""
    decimal = config.decimal or "."
    wanted = WrittenNumbers(pa.array(markers, TEXT)).read(".", grouped=False)
    if decimal == "." and (numbers := plain_numbers(column)) is not None:
        return np.isin(numbers, wanted)
    distinct = Distinct.of(column)
    same_number = np.isin(WrittenNumbers(distinct.values).read(decimal, grouped=True), wanted)
    same_text = pc.is_in(pc.utf8_lower(distinct.values), pc.utf8_lower(pa.array(markers, TEXT)))
    return distinct.spread(same_number | same_text.to_numpy(zero_copy_only=False), False)


def _blank(column: pa.Array, where: pa.Array | np.ndarray) -> pa.Array:
    # An array of nulls, as with a null scalar pyarrow 18 garbles the text of a sliced column.
    return pc.if_else(where, pa.nulls(len(column), TEXT), column) if pc.any(where).as_py() else column


def _frame(names: list[str], columns: list[pa.Array]) -> pd.DataFrame:
    return pd.DataFrame({name: pd.array(column, STRING) for name, column in zip(names, columns, strict=True)})
