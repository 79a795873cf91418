"""The ledger: the criterion, written down before training, and the only door to the test rows."""

import json
from datetime import date
from typing import TYPE_CHECKING, Literal

from pydantic import ValidationError

from netgain.config.deciding import deciding_keys, same_decisions
from netgain.console import say
from netgain.errors import UserError
from netgain.evaluation.tolerance import outcome_moved
from netgain.files import write_text
from netgain.fingerprint import software_digest
from netgain.results.evaluation import EvaluationResult, Interval
from netgain.results.ledger import Ledger, Look, Outcome, StatedCriterion, TableHistory
from netgain.results.pipeline import PipelineResult
from netgain.results.tuning import Decision
from netgain.study import Study

if TYPE_CHECKING:
    from netgain.data.parts import Part

REOPEN_HINT = 'To look again, give your reason, which the report will show: make all REOPEN="why" (or --reopen "why").'


def state_criterion(study: Study, pipeline: PipelineResult) -> None:
    """Write the criterion down, unless it is the one that was last written for this target."""
    criterion = study.written_goal.criterion(pipeline.task) if study.written_goal else pipeline.criterion
    table = table_history(study, pipeline)
    latest = next((stated for stated in reversed(table.criteria) if stated.target == pipeline.task.target), None)
    if latest is None or latest.criterion != criterion:
        stated = StatedCriterion(
            date=_today(), target=pipeline.task.target, criterion=criterion, looks_before=len(table.looks)
        )
        _store(study, pipeline, table.model_copy(update={"criteria": (*table.criteria, stated)}))


def begin_training(study: Study, pipeline: PipelineResult) -> None:
    """From here on, a change of criterion comes after a result has been seen."""
    state_criterion(study, pipeline)
    table = table_history(study, pipeline)
    criteria = list(table.criteria)
    current = max(index for index, stated in enumerate(criteria) if stated.target == pipeline.task.target)
    if not criteria[current].trained:
        criteria[current] = criteria[current].model_copy(update={"trained": True})
        _store(study, pipeline, table.model_copy(update={"criteria": tuple(criteria)}))


def look_status(study: Study, pipeline: PipelineResult) -> Literal["recorded", "first", "another"]:
    if recorded_look(study, pipeline):
        return "recorded"
    return "another" if table_history(study, pipeline).looks else "first"


def recorded_look(study: Study, pipeline: PipelineResult) -> Look | None:
    identity = pipeline.identity
    digests = (identity.table_digest, identity.split_digest, identity.module_digest)
    for look in table_history(study, pipeline).looks:
        same_rows = (look.table_digest, look.split_digest, look.module_digest) == digests
        if same_rows and same_decisions(look.settings, study.config):
            return look
    return None


def frozen_decision(study: Study, searched: Decision) -> Decision:
    """Repeating a look retrains what it stored, even if other hardware flips a near-tie in the search."""
    look = None if study.draft else recorded_look(study, study.load(PipelineResult))
    return look.decision if look else searched


def open_test(study: Study, decision: Decision) -> "Part":
    """Return the test rows once the look is on record. A draft gets the validation rows."""
    from netgain.data.parts import load_part, read_part

    if study.draft:
        return load_part(study.folder("00"), "validation")
    pipeline = study.load(PipelineResult)
    status = look_status(study, pipeline)
    if status == "another" and not study.reopen:
        raise UserError(f"This table's test rows have been used with other settings or data. {REOPEN_HINT}")
    if status != "recorded":
        table = table_history(study, pipeline)
        look = Look(
            date=_today(),
            reason=study.reopen if status == "another" else None,
            table_digest=pipeline.identity.table_digest,
            split_digest=pipeline.identity.split_digest,
            module_digest=pipeline.identity.module_digest,
            settings=deciding_keys(study.config),
            decision=decision,
        )
        _store(study, pipeline, table.model_copy(update={"looks": (*table.looks, look)}))
    return read_part(study.sealed_folder)


def record_result(study: Study, evaluation: EvaluationResult) -> None:
    """Complete a new look with its result. A repeated one records nothing, unless changed code has moved it."""
    pipeline = study.load(PipelineResult)
    look = None if study.draft else recorded_look(study, pipeline)
    if look is None:
        return
    outcome = _outcome(evaluation, pipeline.criterion.metric)
    if look.outcomes:
        if not outcome_moved(look.outcomes[-1], outcome):
            return
        if look.outcomes[-1].software == outcome.software:
            say("  The same code gave a different result on this machine than the ledger holds. Nothing is recorded.")
            return
        say("  Changed code has moved this look's result. The ledger and the report show it as a revision.")
    table = table_history(study, pipeline)
    updated = look.model_copy(update={"outcomes": (*look.outcomes, outcome)})
    looks = tuple(updated if other == look else other for other in table.looks)
    _store(study, pipeline, table.model_copy(update={"looks": looks}))


def table_history(study: Study, pipeline: PipelineResult) -> TableHistory:
    identity = pipeline.identity
    new = TableHistory(name=identity.name, target=identity.target, columns=identity.columns, rows=_rows(pipeline))
    return next((table for table in read_ledger(study).tables if _is_same_table(table, pipeline)), new)


def read_ledger(study: Study) -> Ledger:
    path = study.ledger_path
    if not path.exists():
        return Ledger(tables=())
    try:
        return Ledger.model_validate_json(path.read_bytes())
    except ValidationError as error:
        problem = error.errors()[0]
        if problem["loc"] == ("format",):
            raise UserError(f"{path} was written by a newer netgain. Upgrade netgain to open it.") from None
        where = ".".join(map(str, problem["loc"]))
        raise UserError(
            f"The ledger {path} is damaged ({where + ': ' if where else ''}{problem['msg']}). It is the only record of "
            "how the test rows were used, so it was left as it is. Repair it, or restore it from git."
        ) from None


def require_whole(study: Study) -> None:
    """A ledger that is damaged, deleted or older than the report would let a second look pass for the first."""
    held = sum(len(table.looks) for table in read_ledger(study).tables)
    for folder in study.final_report_folders.values():
        try:
            is_behind = json.loads((folder / "results.json").read_bytes())["looks"] > held
        except (FileNotFoundError, ValueError, LookupError, TypeError):
            continue
        if is_behind:
            raise UserError(
                f"The report in {folder} rests on a look at the test rows that the ledger {study.ledger_path} does not "
                "hold. Restore the ledger from git. To start on another table, delete that report's folder too."
            )


def _is_same_table(table: TableHistory, pipeline: PipelineResult) -> bool:
    """Mostly the same columns, or the same target over as many rows: an edit must not pass for a new table."""
    ours, theirs = ({name.casefold() for name in source.columns} for source in (pipeline.identity, table))
    mostly_shared = len(ours & theirs) > min(len(ours), len(theirs)) / 2
    return mostly_shared or (table.target, table.rows) == (pipeline.identity.target, _rows(pipeline))


def _store(study: Study, pipeline: PipelineResult, table: TableHistory) -> None:
    tables = list(read_ledger(study).tables)
    place = next((index for index, old in enumerate(tables) if _is_same_table(old, pipeline)), len(tables))
    tables[place : place + 1] = [table]
    content = Ledger(tables=tuple(tables)).model_dump(mode="json")
    write_text(study.ledger_path, json.dumps(content, indent=1, ensure_ascii=False) + "\n")


def _outcome(evaluation: EvaluationResult, metric: str) -> Outcome:
    best = evaluation.decision.best_baseline
    gap = evaluation.gaps[best]
    return Outcome(
        date=_today(),
        software=software_digest(),
        metric=metric,
        network=evaluation.models["network"].metrics[metric],
        best_baseline=best,
        baseline_score=evaluation.models[best].metrics[metric].mean,
        gap=Interval(mean=gap.mean, low=gap.low, high=gap.high),
        verdict=evaluation.verdict,
        criterion_met=evaluation.criterion_met,
    )


def _rows(pipeline: PipelineResult) -> int:
    return pipeline.rows.train + pipeline.rows.validation + pipeline.rows.test


def _today() -> str:
    return date.today().isoformat()
