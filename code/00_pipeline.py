"""Stage 00. What is the data, which rows may be learned from, and what will count as success?

Reads: the table, or the team's own split function and transformer.
Writes: the split, the folds with their encodings, the sealed test rows, and the criterion.
"""

from netgain.cli import run_script

if __name__ == "__main__":
    run_script(__file__)

import json

import numpy as np

from netgain.base.console import say, say_table
from netgain.base.errors import UserError
from netgain.base.files import write_text
from netgain.base.phrases import listed, margin_text
from netgain.base.task import METRICS
from netgain.config.study import Study
from netgain.data.audit.checks import check_split, check_values, reading_findings, why_stop
from netgain.data.audit.disguise import strong_columns
from netgain.data.audit.rows import small_test
from netgain.data.audit.screening import screen_columns
from netgain.data.audit.split_leaks import check_leaks
from netgain.data.audit.texts import screen_texts, without_text
from netgain.data.audit.too_good import too_good
from netgain.data.columns import infer_schema
from netgain.data.eda import summarize_columns, summarize_target
from netgain.data.encoded import encode_folds
from netgain.data.parts import save_part
from netgain.data.split import make_split
from netgain.data.study_rows import read_rows
from netgain.data.team.source_files import module_digest, short_reference
from netgain.data.team.transformer import describe_columns, load_transformer
from netgain.evaluation.metrics import require_defined
from netgain.report.figures import draw_figures
from netgain.results.pipeline import Identity, PipelineResult, Rows
from netgain.run import ledger
from netgain.selection.folds import make_folds


def main(study: Study) -> None:
    config, folder = study.config, study.folder("00")

    # The split comes first, so that everything after it can be decided on the training rows alone.
    rows = read_rows(study.root, config)
    scored_splits = {look.split_digest for table in ledger.read_ledger(study).tables for look in table.looks}
    split = make_split(rows, seed=config.seed, recorded=scored_splits)
    task = split.target.task
    criterion = config.goal.criterion(task)
    require_defined(criterion.metric, task, split.train.target, "the training rows")
    require_defined(criterion.metric, task, split.validation.target, "the validation rows")

    # Each column's type, and which columns the models get.
    every_column = infer_schema(
        split.train.cells, rows.data, names=rows.features, with_text=not config.features.transformer
    )
    train, transformer = split.train.parse(every_column), None
    if config.features.transformer:
        describe_columns(train.features, rows).save(folder)
        transformer = load_transformer(study.root, config.features.transformer, folder)
        transformer.fit(train.features, train.target)
    names, left_out = screen_columns(train.features, split.uncut_target, rows.data, transformer)
    names, unhelpful_texts = screen_texts(train.select(names), task, rows.data, seed=config.seed)
    schema = every_column.select(names)
    train, test = train.select(names), split.test.parse(schema)

    # The EDA and the audit.
    columns = summarize_columns(train, task)
    leaks, leak_findings = check_leaks(rows, split, without_text(train), metric=criterion.metric, seed=config.seed)
    findings = [
        *reading_findings(rows, split, schema, every_column.notes),
        *left_out,
        *unhelpful_texts,
        *check_values(train, split),
        *strong_columns(train, columns, task, rows.data.keep),
        *leak_findings,
        *too_good(without_text(train), task, seed=config.seed, explained_by=[*left_out, *leak_findings]),
        *check_split(rows, split, train, seed=config.seed),
        *small_test(len(test), train.target, task, criterion),
    ]

    # A small table is validated on several folds. Each fold's encodings are fitted on its own training rows.
    folds = make_folds(split, schema, rows.split, seed=config.seed)
    features = encode_folds(folds, task, config.features, folder, seed=config.seed, transformer=transformer)
    folds.save(folder)
    save_part(test, study.sealed_folder)  # only the ledger opens these
    split.save(folder / "split.csv", folds)
    write_text(folder / "schema.json", schema.model_dump_json())
    if rows.team or transformer:  # so that editing a file which their code reads reruns this stage
        opened = (rows.team.inputs if rows.team else ()) + (transformer.inputs if transformer else ())
        write_text(folder / "inputs.json", json.dumps(sorted(set(opened))))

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
        metric_reason=split.target.metric_reason,
        criterion=criterion,
        seed=config.seed,
        rows=Rows(train=len(train), validation=len(split.validation.target), test=len(test)),
        folds=len(folds),
        out_of_fold_rows=len(folds.out_of_fold) if len(folds) > 1 else None,
        split=split.summary,
        dropped=rows.data.drop,
        findings=tuple(findings),
        leaks=leaks,
        columns=columns,
        class_counts=np.bincount(train.target).tolist() if task.is_classification else (),
        numeric_target=None if task.is_classification else summarize_target(train.target),
        transformer=config.features.transformer and short_reference(config.features.transformer),
        encodings=features.summaries,
    )
    if (stop := why_stop(findings)) and not ledger.table_history(study, result).looks:
        raise UserError(stop)
    show(result)
    ledger.state_criterion(study, result)  # before any model is trained
    study.save(result)
    draw_figures(study, result)


def show(result: PipelineResult) -> None:
    task, rows, criterion = result.task, result.rows, result.criterion
    say(f"  {result.identity.name}: {rows.train:,} training, {rows.validation:,} validation, {rows.test:,} test rows.")
    if result.folds > 1:
        say(
            f"  That is the first of {result.folds} folds, which together validate on {result.out_of_fold_rows:,} rows."
        )
    for reason in filter(None, (result.task_reason, result.metric_reason)):
        say(f"  {reason}")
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
        say(f"  Note: {finding}")
    metric = METRICS[criterion.metric].label
    say(f"  Criterion: the network's {metric} must beat the best baseline's by at least {margin_text(criterion)}.")
