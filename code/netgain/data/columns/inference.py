"""Deciding each column's type from its values."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from netgain.base.errors import UserError
from netgain.base.fact import Fact
from netgain.base.phrases import examples
from netgain.config.reading import ReadingConfig
from netgain.data.columns.date_inference import DISGUISED, as_date, as_disguised_date
from netgain.data.columns.dates import COMPACT_DATE, parse_times
from netgain.data.columns.durations import duration_unit, fits_a_clock, looks_like_duration, parse_durations
from netgain.data.columns.finding import FEW_LEVELS, Finding, as_category, fits
from netgain.data.columns.free_text import is_free_text
from netgain.data.columns.letter_case import case_clashes, is_deliberate
from netgain.data.columns.number_inference import (
    are_codes,
    as_plain_number,
    as_written_number,
    has_leading_zeros,
)
from netgain.data.columns.numbers import plain_numbers
from netgain.data.columns.schema import Column, Kind, Schema
from netgain.data.columns.text import (
    MISSING_WORDS,
    Distinct,
    all_match,
    as_arrow,
    match_column,
    matches,
    setting_for,
)
from netgain.data.columns.units import mixed_units

_DIGIT = r"[0-9\x{ff10}-\x{ff19}]"


def infer_schema(
    cells: pd.DataFrame,
    config: ReadingConfig,
    *,
    names: Collection[str] | None = None,
    strict: bool = True,
    basic: bool = False,
    with_text: bool = False,
) -> Schema:
    """The schema of the columns in `names`, or of all. The others may still tell the table's decimal mark.

    Dates or numbers that could mean two things stop it, or if not `strict` are read one way with a note.
    Free text is a category like any other, unless `with_text`.

    `basic` knows only numbers with marks and units, English dates, times of day and levels. A table's digest rests on
    it, and configs and ledgers store digests, so what it finds must never change.
    """
    chosen = set(cells.columns if names is None else names)
    wanted = {match_column(cells.columns, name): kind for name, kind in config.types.items()}
    wanted = {name: kind for name, kind in wanted.items() if name in chosen}
    kinds: dict[str | None, Kind] = {name: "category" if kind == "text" else kind for name, kind in wanted.items()}
    findings = [_examine(name, as_arrow(cells[name]), kinds.get(name), config, basic) for name in cells.columns]
    marks = {finding.mark for finding in findings if finding.mark}
    table_mark = marks.pop() if len(marks) == 1 else None

    columns, notes = [], []
    for finding in findings:
        column, doubt = finding.column, ""
        if column.name not in chosen:
            continue
        if with_text and _is_text(column, cells[column.name], wanted.get(column.name)):
            columns.append(Column(name=column.name, kind="text"))  # without levels, which would be the texts themselves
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
                Fact.of("decimal_mark", column=column.name, example=finding.unclear_number, mark=column.decimal)
            )
        if finding.doubt:
            doubt = f"Column {column.name!r}: {finding.doubt}"
        if doubt and strict:
            raise UserError(doubt)
        if doubt:
            notes.append(Fact.verbatim(doubt))  # a study stops at it, so no report has it
        if finding.note:
            notes.append(finding.note)
        if column.kind == "number" and not basic and not match_column(config.any_scale, column.name):
            column = column.with_scale(cells[column.name])
        columns.append(column)
    return Schema(columns=tuple(columns), notes=tuple(notes), for_new_rows=False)


def _is_text(column: Column, cells: pd.Series, stated: Kind | None) -> bool:
    return stated == "text" if stated else column.kind == "category" and is_free_text(column.name, cells)


def _examine(name: str, values: pa.Array, kind: Kind | None, config: ReadingConfig, basic: bool) -> Finding:
    values = values.drop_null()
    if kind is None and len(values) and matches(values[:200], r"^-?\d{16,}$").mean() > 0.5:
        kind = "category"  # codes with more digits than a float keeps
    if kind is None and all_match(values, COMPACT_DATE):
        kind = "date"
    may_be_dates = kind in (None, "date") and not basic and matches(values[:20], DISGUISED).any()
    if may_be_dates and (disguised := as_disguised_date(name, _filled(values), config, forced=kind is not None)):
        return disguised
    if kind is None and not basic and has_leading_zeros(values) and are_codes(_filled(values)):
        codes = as_category(name, Distinct.of(values), Fact.of("leading_zeros", column=name))
        return replace(codes, column=codes.column.model_copy(update={"padded": True}))
    if kind in (None, "number") and plain_numbers(values) is not None:
        return as_plain_number(name, values)

    distinct = Distinct.of(values)
    finding = None
    if kind != "category" and (kind or matches(distinct.values, _DIGIT).any()):
        finding = _from_digits(name, _filled(values), distinct, kind, config, basic)
    finding = finding or as_category(name, distinct)
    return _with_case(finding, distinct, config) if finding.column.kind == "category" and not basic else finding


def _filled(values: pa.Array) -> Distinct:
    distinct = Distinct.of(values)
    is_missing = matches(distinct.values, MISSING_WORDS)
    return Distinct.of(values.filter(~distinct.spread(is_missing, False))) if is_missing.any() else distinct


def _from_digits(
    name: str, filled: Distinct, whole: Distinct, kind: Kind | None, config: ReadingConfig, basic: bool
) -> Finding | None:
    """Numbers, times of day, durations or dates, whichever fits first."""
    if not len(filled.values):
        return Finding(Column(name=name, kind=kind)) if kind else None
    forced, finding = kind is not None, None
    if kind in (None, "number"):
        finding = as_written_number(name, filled, whole, forced=forced, basic=basic)
    if not basic and (kind == "duration" or (kind is None and _are_durations(filled, finding))):
        finding = _as_duration(name, filled)
    if (
        finding is None
        and kind in (None, "time")
        and fits(filled, ~np.isnan(parse_times(filled.values)), forced=forced)
    ):
        finding = Finding(Column(name=name, kind="time", unit="" if basic else "hours"))
    if finding is None and kind in (None, "date"):
        finding = as_date(name, filled, whole, config, forced=forced, basic=basic)
    if finding is None and kind:
        raise UserError(
            f"data.types says that column {name!r} is a {kind}, but none of its values reads as one "
            f"(it holds {filled.values[0].as_py()!r}). Correct data.types."
        )
    return finding or as_category(name, whole, mixed_units(name, filled))


def _are_durations(filled: Distinct, as_number: Finding | None) -> bool:
    """`90 min` alone is a number with a unit, but not beside `2 h`."""
    readable = looks_like_duration(filled.values)
    if not fits(filled, readable):
        return False
    if as_number is not None:
        column = as_number.column
        has_unit = pc.ends_with(filled.values, column.unit).to_numpy(zero_copy_only=False)
        return not (column.suffixes or column.endings) and bool((readable & ~has_unit).any())
    if fits(filled, matches(filled.values, r"^\d+:")):
        return not fits_a_clock(filled)
    may_be_codes = len(filled.values) <= FEW_LEVELS or matches(filled.values, r"^\d+[A-Z]$").any()  # 3D, 12M
    return not may_be_codes or bool(matches(filled.values, r"\d[^\d.]+\d").any())


def _as_duration(name: str, filled: Distinct) -> Finding | None:
    example = filled.values.filter(looks_like_duration(filled.values))[:1]
    if not len(example):
        return None
    column = Column(name=name, kind="duration", unit=duration_unit(filled))
    number = parse_durations(example, duration_unit(filled))[0]
    note = Fact.of("durations", column=name, unit=column.unit, example=example[0].as_py(), value=number)
    return Finding(column, note=note)


def _with_case(finding: Finding, distinct: Distinct, config: ReadingConfig) -> Finding:
    name = finding.column.name
    match_case, note = setting_for(name, config.match_case), finding.note
    if match_case is None and len(finding.column.levels) < len(distinct.values):
        deliberate = next(filter(is_deliberate, case_clashes(distinct)), None)
        if deliberate:
            match_case = True
            note = Fact.of("case_kept", column=name, examples=examples(deliberate))
    return as_category(name, distinct, note, match_case=True) if match_case else finding
