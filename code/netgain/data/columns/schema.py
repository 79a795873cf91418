"""Each column's type and spelling, fixed on the training rows and applied to every later row."""

from collections.abc import Iterable
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from netgain.data.columns.dates import ISO, NO_DATE, parse_dates, parse_times
from netgain.data.columns.numbers import Mark, WrittenNumbers, plain_numbers
from netgain.data.columns.text import MISSING_WORDS, Distinct, as_arrow, fold, match_column, matches
from netgain.errors import UserError
from netgain.phrases import counted, quoted
from netgain.record import Record

Kind = Literal["number", "category", "date", "time"]
LARGEST = float(np.finfo(np.float32).max)  # models compute in float32


class Column(Record):
    name: str
    kind: Kind  # a time of day is parsed to a number of hours
    decimal: Mark = "."
    grouped: bool = False  # points separate thousands
    unit: str = ""  # written after each number
    date_format: str = ISO
    levels: tuple[str, ...] = ()  # sorted, each in its commonest spelling

    def parse(self, cells: pd.Series) -> tuple[np.ndarray | pd.Categorical, list[str]]:
        values = as_arrow(cells)
        notes: list[str] = []
        if self.kind == "category":
            return self._levels(Distinct.of(values), notes), notes
        if self.kind == "number":
            return self._numbers(values, notes), notes
        distinct = Distinct.of(values)
        is_date = self.kind == "date"
        parsed = parse_dates(distinct.values, self.date_format) if is_date else parse_times(distinct.values)
        self._note_unread(distinct, pd.isna(parsed), notes)
        return distinct.spread(parsed, NO_DATE if is_date else np.nan), notes

    def _numbers(self, values: pa.Array, notes: list[str]) -> np.ndarray:
        numbers = None if self.decimal == "," else plain_numbers(values)
        if numbers is None:
            distinct = Distinct.of(values)
            written = WrittenNumbers(distinct.values, self.unit)
            self._check_mark(distinct, written)
            self._note_unread(distinct, ~written.is_number, notes)
            numbers = distinct.spread(written.read(self.decimal, grouped=self.grouped), np.nan)
        too_large = np.abs(numbers) > LARGEST
        if too_large.any():
            notes.append(
                f"Column {self.name!r}: {counted(too_large.sum(), 'value')} read as missing for being infinite or "
                f"beyond ±{LARGEST:.1e}."
            )
        return np.where(too_large, np.nan, numbers)

    def _check_mark(self, distinct: Distinct, written: WrittenNumbers) -> None:
        """Rows written with the other decimal mark must not have some of their values read 1,000 times too large."""
        own, other = written.needs_point, written.needs_comma
        at_risk = written.either_way & ~written.has_point
        if self.decimal == ",":
            own, other, at_risk = other, own, written.either_way & written.has_point & self.grouped
        if at_risk.any() and distinct.count(other) > distinct.count(own):
            raise UserError(
                f"Column {self.name!r} has {self.decimal!r} as its decimal mark, but holds {distinct.examples(other)}, "
                f"so it is unclear what {distinct.examples(at_risk)} means. Write these rows with {self.decimal!r}, "
                "or correct data.decimal."
            )

    def _note_unread(self, distinct: Distinct, unread: np.ndarray, notes: list[str]) -> None:
        if unread.any():
            strays = unread & ~matches(distinct.values, MISSING_WORDS)
            advice = " If they mean something, correct them or set data.types." if strays.any() else ""
            notes.append(
                f"Column {self.name!r}: {counted(distinct.count(unread), 'value')} read as missing for not being a "
                f"{self.kind} ({distinct.examples(unread)}).{advice}"
            )

    def _levels(self, distinct: Distinct, notes: list[str]) -> pd.Categorical:
        """A level that training never saw becomes a further category, after the known ones."""
        spellings = distinct.values.to_pylist()
        known = set(self.levels)
        others = [spelling for spelling in spellings if spelling not in known]
        by_key = {fold(level): level for level in self.levels} if others else {}
        merged = {spelling: level for spelling in others if (level := by_key.get(fold(spelling))) is not None}
        categories = pd.Index([*self.levels, *sorted(set(others) - merged.keys())], dtype="str")
        if merged:
            count = distinct.count(np.array([spelling in merged for spelling in spellings]))
            notes.append(
                f"Column {self.name!r}: {counted(count, 'value')} merged with another spelling of the same level "
                f"({quoted(merged)} read as {quoted(dict.fromkeys(merged.values()))})."
            )
        codes = categories.get_indexer(
            pd.Index([merged.get(spelling, spelling) for spelling in spellings], dtype="str")
        )
        return pd.Categorical.from_codes(distinct.spread(codes, -1), categories)


class Schema(Record):
    format: Literal[1] = 1
    columns: tuple[Column, ...]
    notes: tuple[str, ...] = ()  # what was decided where the values left a doubt

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def __getitem__(self, name: str) -> Column:
        return self.columns[self.names.index(name)]

    def select(self, names: Iterable[str]) -> "Schema":
        by_name = dict(zip(self.names, self.columns, strict=True))
        return Schema(columns=tuple(by_name[name] for name in names))

    def parse(self, cells: pd.DataFrame) -> tuple[pd.DataFrame, tuple[str, ...]]:
        """The schema's columns, found by name, as float64, category or datetime64, and notes on what was changed.

        No value's reading depends on another row.
        """
        own = set(self.names)
        spare = [name for name in cells.columns if name not in own]
        found = {name: name if name in cells.columns else match_column(spare, name) for name in self.names}
        if absent := [name for name, match in found.items() if match is None]:
            raise UserError(
                f"The table lacks {counted(len(absent), 'column')} that the training rows had: {quoted(absent, 10)}. "
                f"It has {quoted(cells.columns, 10)}."
            )
        typed, notes = {}, []
        for column in self.columns:
            typed[column.name], column_notes = column.parse(cells[found[column.name]])
            notes += column_notes
        return pd.DataFrame(typed, index=cells.index), tuple(notes)

    def unseen(self, typed: pd.DataFrame) -> dict[str, int]:
        """For each column of a parsed table that has any, the number of cells whose level training never saw."""
        counts = {
            column.name: int((typed[column.name].cat.codes >= len(column.levels)).sum())
            for column in self.columns
            if column.kind == "category"
        }
        return {name: count for name, count in counts.items() if count}
