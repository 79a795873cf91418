"""What `netgain init` says about a table before its first run."""

from netgain.config.schema import Config
from netgain.data.audit.checks import check_values, reading_findings, why_stop
from netgain.data.audit.screening import DisguisedTarget, screen_columns
from netgain.data.audit.split_leaks import check_leaks
from netgain.data.audit.texts import screen_texts, without_text
from netgain.data.audit.too_good import too_good
from netgain.data.columns import infer_schema
from netgain.data.split import Split
from netgain.data.study_rows import StudyRows


def first_audit(rows: StudyRows, split: Split, config: Config) -> tuple[list[str], list[str]]:
    """What the user should know before a first run, and the columns at which it would stop."""
    with_text = not config.features.transformer
    schema = infer_schema(split.train.cells, rows.data, names=rows.features, strict=False, with_text=with_text)
    train = split.train.parse(schema)
    findings = [*reading_findings(rows, split, schema, schema.notes), *check_values(train, split)]
    task, stop, disguised = split.target.task, "", []
    try:
        if config.features.transformer is None:
            names, left_out = screen_columns(train.features, split.uncut_target, rows.data)
            names, unhelpful_texts = screen_texts(train.select(names), task, rows.data, seed=config.seed)
            train, findings = without_text(train.select(names)), findings + left_out + unhelpful_texts
    except DisguisedTarget as error:
        stop, disguised = str(error), error.columns
    else:
        findings += check_leaks(rows, split, train, metric=config.goal.criterion(task).metric, seed=config.seed)[1]
        if config.features.transformer is None:  # which columns a transformer uses shows once stage 00 fits it
            findings += too_good(train, task, seed=config.seed, explained_by=findings)
        stop = why_stop(findings)
        disguised = [name for f in findings if f.stops and f.kind == "disguised_target" for name in f.columns]
    notes = [f"Note: {finding}" for finding in findings if not finding.stops]
    return notes + ([f"Warning, the run will stop at this: {stop}"] if stop else []), disguised
