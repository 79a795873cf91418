"""Deciding each column's type from its values."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from netgain.config.reading import ReadingConfig
from netgain.data.columns.dates import COMPACT_DATE, LOOKS_LIKE_DATE, best_formats, parse_dates, parse_times
from netgain.data.columns.numbers import EITHER_WAY, Mark, WrittenNumbers, plain_numbers
from netgain.data.columns.schema import Column, Kind, Schema
from netgain.data.columns.text import MISSING_WORDS, Distinct, as_arrow, fold, match_column, matches
from netgain.errors import UserError

MOST = 0.9  # the share of a column that must fit a type; the rest is read as missing, and reported
FEW_LEVELS = 12  # so few numbers beside a word, as in 1, 2, 3, 4+, lose nothing by being levels
FEW_WORDS = 5  # so few words among many numbers are reasons why the number is missing
_DIGIT = r"[0-9\x{ff10}-\x{ff19}]"
_NUMBER_AND_UNIT = re.compile(r"[-+]?[\d.,]+ ?([^\W\d][^\d]{0,11}|°[CF]?)")


@dataclass(frozen=True)
class _Finding:
    column: Column
    mark: Mark | None = None  # the decimal mark that the values prove
    unclear_number: str = ""  # a value such as 1,234
    point_is_likely: bool = True  # as the decimal mark, if no value proves it
    unclear_point: bool = False  # some value is like 1.234
    unclear_date: str = ""
    note: str = ""


def infer_schema(
    cells: pd.DataFrame, config: ReadingConfig, *, names: Collection[str] | None = None, strict: bool = True
) -> Schema:
    """The schema of the columns in `names`, or of all. The others may still tell the table's decimal mark.

    Dates or numbers that could mean two things stop it, or if not `strict` are read one way with a note.
    """
    chosen = set(cells.columns if names is None else names)
    wanted = {match_column(cells.columns, name): kind for name, kind in config.types.items()}
    wanted = {name: kind for name, kind in wanted.items() if name in chosen}
    findings = [_examine(name, as_arrow(cells[name]), wanted.get(name), config) for name in cells.columns]
    marks = {finding.mark for finding in findings if finding.mark}
    table_mark = marks.pop() if len(marks) == 1 else None

    columns, notes = [], []
    for finding in findings:
        column, doubt = finding.column, ""
        if column.name not in chosen:
            continue
        mark = config.decimal or finding.mark or table_mark
        if column.kind == "number" and mark == ",":
            column = column.model_copy(update={"decimal": ",", "grouped": finding.unclear_point})
        if finding.unclear_number and not (mark or finding.point_is_likely):
            doubt = (
                f"Column {column.name!r}: no number tells whether the mark in {finding.unclear_number!r} comes before "
                'decimals or thousands. Set data.decimal to "." or ",", whichever the table writes before decimals.'
            )
        elif finding.unclear_number and not (config.decimal or finding.mark or table_mark == "."):
            notes.append(
                f"Column {column.name!r}: values such as {finding.unclear_number!r} are read with "
                f"{column.decimal!r} as the decimal mark. If that is wrong, set data.decimal."
            )
        if finding.unclear_date:
            doubt = (
                f"Column {column.name!r}: no date tells whether the day or the month comes first in "
                f"{finding.unclear_date!r}. Set data.day_first to true or false."
            )
        if doubt and strict:
            raise UserError(doubt)
        if doubt:
            notes.append(doubt)
        if finding.note:
            notes.append(f"Column {column.name!r}: {finding.note}")
        columns.append(column)
    return Schema(columns=tuple(columns), notes=tuple(notes))


def _examine(name: str, values: pa.Array, kind: Kind | None, config: ReadingConfig) -> _Finding:
    values = values.drop_null()
    if kind is None and len(values) and matches(values[:200], r"^-?\d{16,}$").mean() > 0.5:
        kind = "category"  # codes with more digits than a float keeps
    if kind is None and _all_match(values, COMPACT_DATE):
        kind = "date"
    if kind in (None, "number") and plain_numbers(values) is not None:
        return _plain_number(name, values)
    distinct = Distinct.of(values)
    if kind == "category" or (kind is None and not matches(distinct.values, _DIGIT).any()):
        return _category(name, distinct)
    filled = Distinct.of(values.filter(~distinct.spread(matches(distinct.values, MISSING_WORDS), False)))
    if not len(filled.values):
        return _Finding(Column(name=name, kind=kind)) if kind else _category(name, distinct)

    finding = None
    if kind in (None, "number"):
        finding = _number(name, filled, distinct, forced=kind is not None)
    if finding is None and kind in (None, "time") and _fits(filled, ~np.isnan(parse_times(filled.values)), kind):
        finding = _Finding(Column(name=name, kind="time"))
    if finding is None and kind in (None, "date"):
        finding = _date(name, filled, distinct, kind, config.day_first)
    if finding is None and kind:
        raise UserError(
            f"data.types says that column {name!r} is a {kind}, but none of its values reads as one "
            f"(it holds {filled.values[0].as_py()!r}). Correct data.types."
        )
    return finding or _category(name, distinct)


def _all_match(values: pa.Array, pattern: str) -> bool:
    return len(values) > 0 and all(matches(part, pattern).all() for part in (values[:20], values))


def _fits(distinct: Distinct, readable: np.ndarray, forced: Kind | None = None) -> bool:
    return bool(readable.any()) if forced else distinct.count(readable) >= MOST * len(distinct.codes)


def _plain_number(name: str, values: pa.Array) -> _Finding:
    column = Column(name=name, kind="number")
    with_point = values.filter(pc.match_substring(values, "."))
    if not len(with_point):
        return _Finding(column)
    if _all_match(with_point, EITHER_WAY):
        likely = _point_is_likely(values, with_point)
        return _Finding(column, unclear_number=with_point[0].as_py(), point_is_likely=likely, unclear_point=True)
    return _Finding(column, mark=".")


def _point_is_likely(numbers: pa.Array, unclear: pa.Array) -> bool:
    """Decimals are either padded, and then `850` is `850.000`, or they are not, and then none ends in 0."""
    beside_whole_numbers = matches(numbers, r"^[^.,]*[1-9][^.,]*$").any()
    if matches(unclear, ",").any():
        return bool(beside_whole_numbers and matches(unclear, r",\d\d0").any())
    return not beside_whole_numbers


def _number(name: str, filled: Distinct, whole: Distinct, *, forced: bool) -> _Finding | None:
    unit = _shared_unit(filled) if forced or len(filled.values) > FEW_LEVELS else ""
    written = WrittenNumbers(filled.values, unit)
    is_number = written.is_number
    share = filled.count(is_number) / len(filled.codes)
    many_numbers = is_number.sum() > FEW_LEVELS
    few_words = (~is_number).sum() <= (FEW_WORDS if share > 0.5 else 1)
    if not (share >= 0.99 or (many_numbers and (share >= MOST or few_words)) or (forced and share > 0)):
        if share <= 0.5 or (share < 0.8 and (~is_number).sum() > FEW_LEVELS):  # codes, such as ticket numbers
            return None
        note = (
            f"{share:.0%} of the values are numbers, but it is read as a category because of "
            f"{filled.examples(~is_number)}. To read those as missing, set its type to number in data.types."
        )
        return _category(name, whole, note)

    points, commas = filled.count(written.needs_point), filled.count(written.needs_comma)
    unclear = filled.values.filter(written.either_way)
    return _Finding(
        Column(name=name, kind="number", unit=unit),
        mark="," if commas > points else "." if points else None,
        unclear_number=unclear[0].as_py() if len(unclear) else "",
        point_is_likely=_point_is_likely(filled.values.filter(is_number), unclear),
        unclear_point=bool((written.has_point & ~np.isnan(written.with_comma)).any()),
        note=f"read as numbers, without the unit {unit!r}." if unit else "",
    )


def _shared_unit(filled: Distinct) -> str:
    """`kg` if nearly every value ends in it. In `5k` beside `500` the letter is no unit."""
    found = _NUMBER_AND_UNIT.fullmatch(filled.values[int(filled.counts.argmax())].as_py())
    if found and _fits(filled, pc.ends_with(filled.values, found[1]).to_numpy(zero_copy_only=False)):
        return found[1]
    return ""


def _date(name: str, filled: Distinct, whole: Distinct, forced: Kind | None, day_first: bool | None) -> _Finding | None:
    if not (forced or _fits(filled, matches(filled.values, LOOKS_LIKE_DATE))):
        return None
    formats = best_formats(filled.values)
    date_format = formats[-1] if day_first is False else formats[0]
    unread = np.isnat(parse_dates(filled.values, date_format))
    if not _fits(filled, ~unread, forced):
        note = (
            f"read as a category, as no one date format fits it ({filled.examples(unread)}). Write dates as 2024-01-31."
        )
        return None if forced else _category(name, whole, note if len(filled.values) > FEW_LEVELS else "")
    unclear = filled.values[0].as_py() if len(formats) > 1 and day_first is None else ""
    return _Finding(Column(name=name, kind="date", date_format=date_format), unclear_date=unclear)


def _category(name: str, distinct: Distinct, note: str = "") -> _Finding:
    commonest: dict[str, str] = {}
    for _, spelling in sorted(zip((-distinct.counts).tolist(), distinct.values.to_pylist(), strict=True)):
        commonest.setdefault(fold(spelling), spelling)
    return _Finding(Column(name=name, kind="category", levels=tuple(sorted(commonest.values()))), note=note)
