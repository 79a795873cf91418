"""The checks that change nothing, and which of them apply to a split."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from netgain.base.fact import Fact
from netgain.data.audit.columns import (
    capped_target,
    coded_target,
    sentinel_values,
    thousands_as_decimals,
    useless_by_kind,
)
from netgain.data.audit.rows import absent_classes, copies_across_split
from netgain.data.columns import Schema, infer_schema
from netgain.data.parts import Part
from netgain.data.split import Split
from netgain.data.study_rows import StudyRows
from netgain.results.pipeline import Finding


def reading_findings(rows: StudyRows, split: Split, schema: Schema, doubts: tuple[Fact, ...]) -> list[Finding]:
    """Whatever was dropped or changed on the way from the file to typed columns, counted over all rows."""
    notes = [*rows.notes, *split.target.notes, *doubts, *schema.parse(rows.cells)[1]]
    return [Finding(kind=note.kind, values=note.values) for note in notes]


def check_values(train: Part, split: Split) -> list[Finding]:
    numbers = {str(name): column.to_numpy() for name, column in train.features.select_dtypes("number").items()}
    target, findings = split.target.task.target, sentinel_values(numbers)
    if (y := split.uncut_target).dtype.kind == "f":
        numbers[target] = y
        findings += coded_target(y, target, split.target.config.keep)
    capped = [] if split.target.task.is_classification else capped_target(y, target)
    return [*findings, *thousands_as_decimals(numbers), *capped]


def check_split(rows: StudyRows, split: Split, train: Part, *, seed: int) -> list[Finding]:
    """A dropped column still tells whether two rows are the same case."""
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
    return findings


def why_stop(findings: Sequence[Finding]) -> str:
    """The message for a study that has no recorded look; empty if it may go on."""
    stops = [finding for finding in findings if finding.stops]
    # A leak is measured on the target, so a fault in the target comes first.
    if in_target := [str(finding) for finding in stops if finding.kind in ("coded_target", "disguised_target")]:
        return "\n".join(in_target)
    if not stops:
        return ""
    several = " A split follows one rule, and the first matters most." if len(stops) > 1 else ""
    ages = [
        f"If {finding.columns[0]} tells an age, as a date of birth does, and not when the row was recorded, a random "
        "split is right: set split.random: true."
        for finding in stops
        if finding.kind == "drift"
    ]
    return "\n".join(
        [
            "A random split would give scores that are too good.",
            *(str(finding) for finding in stops),
            f"Set that key in the config.{several} Or, if the rows to predict will be like these held-out rows (from "
            "the same cities, patients or months), set split.random: true, and the report will give both figures.",
            *ages,
        ]
    )
