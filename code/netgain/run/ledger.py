"""The ledger: the criterion, written down before training, and the only door to the test rows."""

from datetime import date
from typing import TYPE_CHECKING, Any, Literal

from netgain.base.console import say
from netgain.base.errors import UserError
from netgain.config.deciding import deciding_keys
from netgain.config.study import Study
from netgain.results.evaluation import EvaluationResult, Interval
from netgain.results.ledger import Ledger, Look, Outcome, StatedCriterion, TableHistory
from netgain.results.pipeline import PipelineResult
from netgain.results.tuning import Decision
from netgain.run import ledger_file, looks, tolerance
from netgain.run.fingerprint import software_digest
from netgain.run.own_code import own_code

if TYPE_CHECKING:
    from netgain.data.parts import Part

REOPEN_HINT = 'To look again, give your reason, which the report will show: make all REOPEN="why" (or --reopen "why").'


def state_criterion(study: Study, pipeline: PipelineResult) -> None:
    """Write the criterion down, unless it is the one that was last written for this target."""
    table = table_history(study, pipeline)
    if table.looks and (study.written_goal or criterion_to_keep(study, pipeline)):
        return  # neither a --set nor another inference replaces the criterion of a look
    criterion = study.written_goal.criterion(pipeline.task) if study.written_goal else pipeline.criterion
    latest = next((stated for stated in reversed(table.criteria) if stated.target == pipeline.task.target), None)
    if latest is None or latest.criterion != criterion:
        stated = StatedCriterion(
            date=_today(), target=pipeline.task.target, criterion=criterion, looks_before=len(table.looks)
        )
        _store(study, table.model_copy(update={"criteria": (*table.criteria, stated)}))


def begin_training(study: Study, pipeline: PipelineResult) -> None:
    """From here on, a change of criterion comes after a result has been seen."""
    state_criterion(study, pipeline)
    table = table_history(study, pipeline)
    criteria = list(table.criteria)
    of_target = [index for index, stated in enumerate(criteria) if stated.target == pipeline.task.target]
    if of_target and not criteria[of_target[-1]].trained:
        criteria[of_target[-1]] = criteria[of_target[-1]].model_copy(update={"trained": True})
        _store(study, table.model_copy(update={"criteria": tuple(criteria)}))


def criterion_to_keep(study: Study, pipeline: PipelineResult) -> dict[str, Any]:
    return looks.criterion_to_keep(study, pipeline, table_history(study, pipeline).looks)


def look_status(
    study: Study, pipeline: PipelineResult, *, trained: bool = True
) -> Literal["recorded", "first", "another"]:
    """Unless `trained`, "recorded" means that nothing speaks against it so far."""
    if recorded_look(study, pipeline, trained=trained):
        return "recorded"
    return "another" if table_history(study, pipeline).looks else "first"


def recorded_look(study: Study, pipeline: PipelineResult, *, trained: bool = True) -> Look | None:
    """The look that this study repeats; the latest, if the same settings were looked at with several decisions."""
    recorded = table_history(study, pipeline).looks
    differing = looks.differences(study, pipeline, recorded, trained=trained)
    return next((look for look, lines in zip(recorded[::-1], differing[::-1], strict=True) if not lines), None)


def what_differs(study: Study, pipeline: PipelineResult, *, trained: bool = True) -> str:
    """From the recorded look that is most like this study."""
    differing = looks.differences(study, pipeline, table_history(study, pipeline).looks, trained=trained)
    nearest = min(reversed(range(len(differing))), key=lambda index: len(differing[index]))
    return "\n  ".join([f"This differs from look {nearest + 1} in:", *map(str, differing[nearest])])


def frozen_decision(study: Study, searched: Decision) -> Decision:
    """Repeating a look retrains what it stored, even if the search now chooses otherwise. A reason lifts that."""
    look = None if study.draft or study.reopen else recorded_look(study, study.load(PipelineResult))
    if look and look.decision != searched:
        say('  The search now chooses otherwise. The recorded choice is retrained; --reopen "why" tests the new one.')
    return look.decision if look else searched


def open_test(study: Study, decision: Decision) -> "Part":
    """Return the test rows once the look is on record."""
    from netgain.data.parts import read_part

    if study.draft:
        raise UserError("A draft cannot open the test rows. It scores the out-of-fold predictions in their place.")
    pipeline = study.load(PipelineResult)
    table, repeated = table_history(study, pipeline), recorded_look(study, pipeline)
    if repeated is None or repeated.decision != decision:
        if table.looks and not study.reopen:
            cause = "The models are not those of the recorded look." if repeated else what_differs(study, pipeline)
            raise UserError(f"This table's test rows have already been used. {cause}\n{REOPEN_HINT}")
        look = Look(
            date=_today(),
            reason=study.reopen if table.looks else None,
            table_digest=pipeline.identity.table_digest,
            split_digest=pipeline.identity.split_digest,
            module_digest=pipeline.identity.module_digest,
            code=own_code(study),
            settings=deciding_keys(study.config),
            in_use=looks.Settings.of_study(study, pipeline).in_use,
            decision=decision,
        )
        _store(study, table.model_copy(update={"looks": (*table.looks, look)}))
    return read_part(study.sealed_folder)


def record_result(study: Study, evaluation: EvaluationResult) -> None:
    """Complete a new look with its result. A repeated one records nothing, unless its result has changed."""
    if study.draft:
        return
    pipeline = study.load(PipelineResult)
    look = recorded_look(study, pipeline)
    if look is None:
        raise UserError("The team's code was edited while stage 05 ran, so its result is not shown. Run again.")
    outcome = _outcome(study, evaluation, pipeline.criterion.metric)
    if look.outcomes:
        last = look.outcomes[-1]
        last = last.model_copy(update={"ship": last.ship or looks.report_of(look, study).get("ship")})
        if not tolerance.is_revision(last, outcome):
            if tolerance.moved(last, outcome, tolerance.allowed_move(last.network)):
                say("  The same code gave another result on this machine than the ledger holds. Nothing is recorded.")
            return
        say("  This look's result has changed. The ledger and the report show it as a revision.")
    table = table_history(study, pipeline)
    updated = list(table.looks)
    updated[table.number_of(look) - 1] = look.model_copy(update={"outcomes": (*look.outcomes, outcome)})
    _store(study, table.model_copy(update={"looks": tuple(updated)}))


def table_history(study: Study, pipeline: PipelineResult) -> TableHistory:
    identity, rows = pipeline.identity, pipeline.rows.train + pipeline.rows.validation + pipeline.rows.test
    new = TableHistory(name=identity.name, target=identity.target, columns=identity.columns, rows=rows)
    return next((table for table in read_ledger(study).tables if table.is_same_table(new)), new)


def read_ledger(study: Study) -> Ledger:
    return ledger_file.read(study.ledger_path)


def require_whole(study: Study) -> None:
    """A ledger that is damaged, deleted or older than the report would let a second look pass for the first."""
    ledger = read_ledger(study)
    held = sum(len(table.looks) for table in ledger.tables)
    if ledger_file.is_in_conflict(study.ledger_path):
        ledger_file.write(study.ledger_path, ledger)
        say(f"Joined both sides of the conflict in {study.relative(study.ledger_path)}. `git add` it as it is now.")
    for folder, report in looks.final_reports(study).items():
        if isinstance(report.get("looks"), int) and report["looks"] > held:
            raise UserError(
                f"The report in {folder} rests on a look at the test rows that the ledger {study.ledger_path} does not "
                "hold. Restore the ledger from git. To start on another table, delete that report's folder too."
            )


def _store(study: Study, table: TableHistory) -> None:
    tables = list(read_ledger(study).tables)
    place = next((index for index, old in enumerate(tables) if old.columns == table.columns), len(tables))
    tables[place : place + 1] = [table]
    ledger_file.write(study.ledger_path, Ledger(tables=tuple(tables)))


def _outcome(study: Study, evaluation: EvaluationResult, metric: str) -> Outcome:
    best = evaluation.decision.best_baseline
    gap = evaluation.gaps[best]
    return Outcome(
        date=_today(),
        software=software_digest(study),
        metric=metric,
        network=evaluation.models["network"].metrics[metric],
        best_baseline=best,
        baseline_score=evaluation.models[best].metrics[metric].mean,
        gap=Interval(mean=gap.mean, low=gap.low, high=gap.high),
        verdict=evaluation.verdict,
        criterion_met=evaluation.criterion_met,
        ship=evaluation.ship,
    )


def _today() -> str:
    return date.today().isoformat()
