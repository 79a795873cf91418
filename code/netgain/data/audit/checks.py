"""The checks that change nothing, and which of them apply to a split."""

import numpy as np
import pandas as pd

from netgain.data.audit.columns import (
    capped_target,
    repeated_entities,
    sentinel_values,
    thousands_as_decimals,
    useless_by_kind,
)
from netgain.data.audit.rows import absent_classes, copies_across_split, time_order
from netgain.data.columns import Schema, infer_schema
from netgain.data.parts import Part
from netgain.data.split import Split
from netgain.data.study_rows import StudyRows
from netgain.results.pipeline import Finding


def reading_findings(rows: StudyRows, split: Split, schema: Schema, doubts: tuple[str, ...]) -> list[Finding]:
    """Whatever was dropped or changed on the way from the file to typed columns, counted over all rows."""
    notes = [*rows.notes, *split.target.notes, *doubts, *schema.parse(rows.cells)[1]]
    return [Finding(kind="reading", message=note) for note in notes]


def check_values(train: Part, split: Split) -> list[Finding]:
    numbers = {str(name): column.to_numpy() for name, column in train.features.select_dtypes("number").items()}
    target = split.target.task.target
    if (y := split.uncut_target).dtype.kind == "f":
        numbers[target] = y
    capped = [] if split.target.task.is_classification else capped_target(y, target)
    return [*sentinel_values(numbers, target), *thousands_as_decimals(numbers), *capped]


def check_split(rows: StudyRows, split: Split, train: Part, test: Part, *, seed: int) -> list[Finding]:
    """A dropped column still tells when a row was recorded, and whether two rows are the same case."""
    rng, task = np.random.default_rng(seed), split.target.task
    schema = infer_schema(split.train.cells[list(dict.fromkeys(rows.data.drop))], rows.data, strict=False)
    dropped = split.train.parse(schema).features
    left_out = [name for name in rows.features if name not in train.features]
    identifiers = [name for name in left_out if split.train.cells[name].nunique() > 1]
    identifiers += useless_by_kind(dropped)["identifier"]
    compared = [name for name in rows.cells.columns if name != rows.split.column]

    findings = absent_classes(split.validation.target, "validation", task)
    findings += absent_classes(split.test.target, "test", task)
    findings += copies_across_split(
        pd.concat([split.train.cells[compared], split.validation.cells[compared]]),
        split.test.cells[compared],
        identifiers=identifiers,
        can_regroup=rows.split.rule == "random",
        rng=rng,
    )
    if rows.split.rule == "random":
        findings += repeated_entities(train.features)
    if rows.split.time is None and rows.split.group is None:
        in_train, in_test = train.features.join(dropped), test.features.join(split.test.parse(schema).features)
        findings += time_order(in_train, in_test, train.target, task, can_resplit=rows.given is None, rng=rng)
    return findings
