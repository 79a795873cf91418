"""Each column's type and spelling, fixed on the training rows and applied to every later row."""

from collections.abc import Iterable
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.extensions import ExtensionArray
from pydantic import Field

from netgain.base.errors import UserError
from netgain.base.fact import Fact, StoredFact
from netgain.base.phrases import counted, examples, quoted, yaml_list
from netgain.base.record import Record
from netgain.data.columns.dates import ISO, NO_DATE, parse_dates, parse_loosely, parse_times, respelled
from netgain.data.columns.durations import parse_durations
from netgain.data.columns.months import in_english
from netgain.data.columns.numbers import ACCOUNTING_ZERO, Mark, WrittenNumbers, plain_numbers
from netgain.data.columns.scale import MIN_NEW_VALUES, Scale
from netgain.data.columns.text import MISSING_WORDS, STRING, Distinct, as_arrow, fold, match_column, matches
from netgain.data.columns.zones import Clock

Kind = Literal["number", "category", "date", "time", "duration", "text"]
LARGEST = float(np.finfo(np.float32).max)  # models compute in float32


class Column(Record):
    name: str
    kind: Kind  # a time of day is parsed to a number of hours
    decimal: Mark = "."
    grouped: bool = False  # points separate thousands
    unit: str = ""  # written beside each number; for a time or a duration, what it is counted in
    suffixes: bool = False  # K, M and B multiply
    endings: dict[str, int] = {}  # other units and spellings, each with the power of ten that converts it to `unit`
    dash_is_zero: bool = False  # `R$ -`
    scale: Scale | None = None
    date_format: str = ISO
    months: dict[str, int] = {}  # their names, if not English
    last_year: int | None = None  # the latest that a two-digit year stands for
    clock: Clock | None = None  # without one, times with an offset become UTC
    levels: tuple[str, ...] = ()  # sorted, each in its commonest spelling
    match_case: bool = False  # `Cm7` and `CM7` are two levels
    padded: bool = False  # the levels are codes with leading zeros, which a spreadsheet may strip

    def parse(self, cells: pd.Series) -> tuple[np.ndarray | ExtensionArray, list[Fact]]:
        values = as_arrow(cells)
        notes: list[Fact] = []
        if self.kind == "text":
            return cells.astype(STRING).array, notes
        if self.kind == "category":
            return self._levels(Distinct.of(values), notes), notes
        if self.kind == "number":
            return self._numbers(values, notes), notes
        distinct = Distinct.of(values)
        parsed = self._dates(distinct.values) if self.kind == "date" else self._lengths_of_time(distinct.values)
        self._note_unread(distinct, pd.isna(parsed), notes)
        return distinct.spread(parsed, NO_DATE if self.kind == "date" else np.nan), notes

    def written(self, values: pa.Array) -> WrittenNumbers:
        if self.dash_is_zero:
            values = pc.replace_substring_regex(values, ACCOUNTING_ZERO, "0")
        return WrittenNumbers(values, self.unit, suffixes=self.suffixes, endings=self.endings)

    def with_scale(self, training_cells: pd.Series) -> "Column":
        values = as_arrow(training_cells)
        scale = Scale.of(self._numbers(values, [], check_mark=False), percent=_are_percentages(values))
        return self.model_copy(update={"scale": scale})

    def check_new_rows(self, cells: pd.Series, parsed: np.ndarray | ExtensionArray) -> list[Fact]:
        """Stop if these rows are in another unit or time zone than the training rows. Odd values get a note."""
        values = as_arrow(cells)
        if self.scale or self.clock:
            unread = values.filter(pd.isna(parsed) & matches(values, r"\d"))
            if len(unread) > (len(values) - values.null_count) / 2 and len(unread.unique()) >= MIN_NEW_VALUES:
                raise UserError(
                    f"Column {self.name!r} holds {quoted(unread.unique().to_pylist())}, which is not how the training "
                    f"rows wrote a {self.kind}. Write it as they did, in the same unit."
                )
        if self.clock and (mismatch := self.clock.mismatch(Distinct.of(respelled(values)))):
            raise UserError(f"Column {self.name!r} {mismatch}")
        if self.scale is None:
            return []
        numbers = np.asarray(parsed)
        if mismatch := self.scale.mismatch(numbers, percent=_are_percentages(values)):
            raise UserError(
                f"Column {self.name!r} {mismatch} If the values are right, set data.any_scale: "
                f"{yaml_list([self.name])} and run the study again."
            )
        if far := self.scale.count_far_above(numbers):
            values_far = f"{counted(far, 'value')} far beyond any in training"
            return [Fact.verbatim(f"Column {self.name!r}: {values_far}. Check the unit.")]
        return []

    def _dates(self, values: pa.Array) -> np.ndarray:
        if self.clock is None:  # as a table's digest reads them
            return parse_dates(values, self.date_format)
        values = respelled(values)
        return self.clock.local(
            values, parse_loosely(in_english(values, self.months), self.date_format, self.last_year)
        )

    def _lengths_of_time(self, values: pa.Array) -> np.ndarray:
        if self.kind == "duration":
            return parse_durations(values, "minutes" if self.unit == "minutes" else "hours")
        hours = parse_times(values)
        if self.unit and (unread := np.isnan(hours)).any():  # short durations pass for times until a 25:10 comes
            hours[unread] = parse_durations(values.filter(unread), "hours")
        return hours

    def _numbers(self, values: pa.Array, notes: list[Fact], *, check_mark: bool = True) -> np.ndarray:
        numbers = None if self.decimal == "," else plain_numbers(values)
        if numbers is None:
            distinct = Distinct.of(values)
            written = self.written(distinct.values)
            if check_mark:
                self._check_mark(distinct, written)
            self._note_unread(distinct, ~written.is_number, notes)
            # Among numbers such as 850,5 a later 1.200 has a thousands mark, though no training row had one.
            too_small = np.abs(written.with_point) < (self.scale.least / 10 if self.scale else 0)
            numbers = distinct.spread(written.read(self.decimal, grouped=self.grouped | too_small), np.nan)
        too_large = np.abs(numbers) > LARGEST
        if too_large.any():
            notes.append(Fact.of("too_large", column=self.name, count=too_large.sum()))
        return np.where(too_large, np.nan, numbers)

    def _check_mark(self, distinct: Distinct, written: WrittenNumbers) -> None:
        """Rows written with the other decimal mark must not have some of their values read 1,000 times too large."""
        own, other = written.needs_point, written.needs_comma
        at_risk = written.either_way & ~written.has_point
        if self.decimal == ",":
            own, other, at_risk = other, own, written.either_way & written.has_point & self.grouped
        if at_risk.any() and distinct.count(other) > distinct.count(own):
            raise UserError(
                f"Column {self.name!r} has {self.decimal!r} as its decimal mark, but holds "
                f"{quoted(distinct.examples(other))}, so it is unclear what {quoted(distinct.examples(at_risk))} "
                f"means. Write these rows with {self.decimal!r}, or correct data.decimal."
            )

    def _note_unread(self, distinct: Distinct, unread: np.ndarray, notes: list[Fact]) -> None:
        if unread.any():
            strays = unread & ~matches(distinct.values, MISSING_WORDS)
            notes.append(
                Fact.of(
                    "unreadable",
                    column=self.name,
                    count=distinct.count(unread),
                    expected=self.kind,
                    examples=distinct.examples(unread),
                    may_mean_something=strays.any(),
                )
            )

    def _levels(self, distinct: Distinct, notes: list[Fact]) -> pd.Categorical:
        """A level that training never saw becomes a further category, after the known ones."""
        spellings = distinct.values.to_pylist()
        known = set(self.levels)
        others = [spelling for spelling in spellings if spelling not in known]
        by_key = {self.level_key(level): level for level in self.levels} if others else {}
        merged = {spelling: level for spelling in others if (level := by_key.get(self.level_key(spelling))) is not None}
        categories = pd.Index([*self.levels, *sorted(set(others) - merged.keys())], dtype=STRING)
        if merged:
            count = distinct.count(np.array([spelling in merged for spelling in spellings]))
            written = examples(merged)
            levels = examples(dict.fromkeys(list(merged.values())[: len(written)]))
            notes.append(Fact.of("merged_spellings", column=self.name, count=count, examples=written, levels=levels))
        codes = categories.get_indexer(
            pd.Index([merged.get(spelling, spelling) for spelling in spellings], dtype=STRING)
        )
        return pd.Categorical.from_codes(distinct.spread(codes, -1), categories)

    def level_key(self, spelling: str) -> str:
        """What all the spellings of one level have in common."""
        key = fold(spelling, match_case=self.match_case)
        return (key.lstrip("0") or "0") if self.padded else key


def _are_percentages(values: pa.Array) -> bool:
    return bool(pc.sum(pc.ends_with(values, "%"), min_count=0).as_py() > (len(values) - values.null_count) / 2)


class Schema(Record):
    format: Literal[1] = 1
    columns: tuple[Column, ...]
    notes: tuple[StoredFact, ...] = ()  # what was decided where the values left a doubt
    # A study's own rows are never refused, however they drift. A schema that is read from its file is for new rows.
    for_new_rows: bool = Field(default=True, exclude=True)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def __getitem__(self, name: str) -> Column:
        return self.columns[self.names.index(name)]

    def select(self, names: Iterable[str]) -> "Schema":
        by_name = dict(zip(self.names, self.columns, strict=True))
        return Schema(columns=tuple(by_name[name] for name in names), for_new_rows=self.for_new_rows)

    def parse(self, cells: pd.DataFrame) -> tuple[pd.DataFrame, tuple[Fact, ...]]:
        """The schema's columns, found by name, as float64, category, datetime64 or str, and notes on what changed.

        No value's reading depends on another row, but new rows in another unit or time zone are refused.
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
            if self.for_new_rows:
                notes += column.check_new_rows(cells[found[column.name]], typed[column.name])
        return pd.DataFrame(typed, index=cells.index), tuple(notes)

    def unseen(self, typed: pd.DataFrame) -> dict[str, int]:
        """For each column of a parsed table that has any, the number of cells whose level training never saw."""
        counts = {
            column.name: int((typed[column.name].cat.codes >= len(column.levels)).sum())
            for column in self.columns
            if column.kind == "category"
        }
        return {name: count for name, count in counts.items() if count}
