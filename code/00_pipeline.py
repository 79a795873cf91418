"""Stage 00. What is the data, which rows may be learned from, and what will count as success?

Reads: the table, or the team's own split function and transformer.
Writes: the split, the training and validation rows with their encodings, the sealed test rows, and the criterion.
"""

from netgain.cli import run_script

if __name__ == "__main__":
    run_script(__file__)

import json

import numpy as np

from netgain.console import say, say_table
from netgain.data.audit.checks import check_split, check_values, reading_findings
from netgain.data.audit.disguise import strong_columns
from netgain.data.audit.rows import small_test
from netgain.data.audit.screening import screen_columns
from netgain.data.columns import infer_schema
from netgain.data.eda import summarize_columns, summarize_target
from netgain.data.features import fit_features, save_features
from netgain.data.parts import save_part
from netgain.data.split import make_split
from netgain.data.study_rows import read_rows
from netgain.data.team import describe_columns, load_transformer
from netgain.data.team_files import module_digest, short_reference
from netgain.evaluation import ledger
from netgain.evaluation.metrics import require_defined
from netgain.files import write_text
from netgain.phrases import listed, margin_text
from netgain.report.figures import draw_figures
from netgain.results.pipeline import Identity, PipelineResult, Rows
from netgain.study import Study
from netgain.task import METRICS


def main(study: Study) -> None:
    config, folder = study.config, study.folder("00")

    # The split comes first, so that everything after it can be decided on the training rows alone.
    rows = read_rows(study.root, config)
    split = make_split(rows, seed=config.seed)
    task = split.target.task
    criterion = config.goal.criterion(task)
    require_defined(criterion.metric, task, split.train.target, "the training rows")
    require_defined(criterion.metric, task, split.validation.target, "the validation rows")

    # Each column's type, and which columns the models get.
    every_column = infer_schema(split.train.cells, rows.data, names=rows.features)
    train, transformer = split.train.parse(every_column), None
    if config.features.transformer:
        describe_columns(train.features, rows).save(folder)
        transformer = load_transformer(study.root, config.features.transformer, folder)
        transformer.fit(train.features, train.target)
    names, left_out = screen_columns(train.features, split.uncut_target, rows.data, transformer)
    schema = every_column.select(names)
    train, validation, test = train.select(names), split.validation.parse(schema), split.test.parse(schema)

    # The EDA and the audit.
    columns = summarize_columns(train, task)
    findings = [
        *reading_findings(rows, split, schema, every_column.notes),
        *left_out,
        *check_values(train, split),
        *strong_columns(train, columns, task, rows.data.keep),
        *check_split(rows, split, train, test, seed=config.seed),
        *small_test(len(test), train.target, task, criterion),
    ]

    features = fit_features(train, task, config.features, seed=config.seed, transformer=transformer)
    save_features(features, train, validation, folder)
    save_part(train, folder / "train")
    save_part(validation, folder / "validation")
    save_part(test, study.sealed_folder)  # only the ledger opens these
    split.save(folder / "split.csv")
    write_text(folder / "schema.json", schema.model_dump_json())
    if rows.team:  # so that editing a file which their function reads reruns this stage
        write_text(folder / "inputs.json", json.dumps(rows.team.inputs))

    result = PipelineResult(
        identity=Identity(
            name=rows.name,
            columns=tuple(rows.cells.columns),
            target=task.target,
            table_digest=rows.digest,
            split_digest=split.digest,
            module_digest=module_digest(study.root, config),
        ),
        task=task,
        task_reason=split.target.reason,
        criterion=criterion,
        seed=config.seed,
        rows=Rows(train=len(train), validation=len(validation), test=len(test)),
        split=split.summary,
        dropped=rows.data.drop,
        findings=tuple(findings),
        columns=columns,
        class_counts=np.bincount(train.target).tolist() if task.is_classification else (),
        numeric_target=None if task.is_classification else summarize_target(train.target),
        transformer=config.features.transformer and short_reference(config.features.transformer),
        encodings=features.summaries,
    )
    show(result)
    ledger.state_criterion(study, result)  # before any model is trained
    study.save(result)
    draw_figures(study, result)


def show(result: PipelineResult) -> None:
    task, rows, criterion = result.task, result.rows, result.criterion
    say(f"  {result.identity.name}: {rows.train:,} training, {rows.validation:,} validation, {rows.test:,} test rows.")
    if result.task_reason:
        say(f"  {result.task_reason}")
    if y := result.numeric_target:
        say(f"  {task.target}: median {y.median:g}, from {y.low:g} to {y.high:g}, skew {y.skew:.1f}.")
    else:
        shares = [f"{label} ({n / rows.train:.1%})" for label, n in zip(task.classes, result.class_counts, strict=True)]
        positive = f" The positive class is {task.classes[1]}." if task.kind == "binary" else ""
        say(f"  {task.target}: {listed(shares, 10)}.{positive}")
    say(f"  Columns for the models: {len(result.columns):,}. The strongest alone:")
    say_table(
        ("column", "type", "missing", "strength"),
        [(column.name, column.kind, f"{column.missing:,}", f"{column.strength:.3f}") for column in result.columns[:5]],
    )
    for finding in result.findings:
        say(f"  Note: {finding.message}")
    metric = METRICS[criterion.metric].label
    say(f"  Criterion: the network's {metric} must beat the best baseline's by at least {margin_text(criterion)}.")
