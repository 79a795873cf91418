"""`netgain inspect`: the table as every other command reads it."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from netgain.base.console import say, say_table
from netgain.base.phrases import counted, quoted
from netgain.config.loading import load_config
from netgain.config.reading import ReadingConfig
from netgain.config.section import Section
from netgain.data.columns import Column, infer_schema
from netgain.data.columns.free_text import word_counts
from netgain.data.reading import read_table


class InspectConfig(Section):
    data: ReadingConfig = ReadingConfig()


def inspect(file: str, overrides: Sequence[str] = ()) -> None:
    config = load_config(None, InspectConfig, overrides).data.model_copy(update={"path": file})
    table = read_table(file, config, root=Path())
    schema = infer_schema(table.cells, config, strict=False, with_text=True)
    typed, changes = schema.parse(table.cells)
    missing = typed.isna().sum()

    shape = f"{counted(len(typed), 'row')}, {counted(typed.shape[1], 'column')}"
    say(f"{table.name}: {shape}, {counted(missing.sum(), 'missing cell')}\n")
    say_table(
        ("column", "type", "missing", "values"),
        [(c.name, c.kind, f"{missing[c.name]:,}", _describe(c, typed[c.name].dropna())) for c in schema.columns],
    )
    say()
    for note in (*table.notes, *schema.notes, *changes):
        say(str(note))
    say(f"digest: {table.digest}")


def _describe(column: Column, values: pd.Series) -> str:
    if values.empty:
        return "none"
    if column.kind == "category":
        commonest_first = values.value_counts(sort=False).sort_values(ascending=False, kind="stable").index
        return f"{counted(len(column.levels), 'level')}: {quoted(commonest_first, 5)}"
    if column.kind == "text":
        return f"{values.nunique():,} distinct, {word_counts(values).mean():.0f} words on average"
    if column.kind == "date":
        return f"{values.min()} to {values.max()}".replace(" 00:00:00", "")
    unit = " hours" if column.kind == "time" else ""
    return f"{values.min():.10g} to {values.max():.10g}{unit}, mean {values.mean():.6g}, {values.nunique():,} distinct"
