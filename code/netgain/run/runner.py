"""Runs the stages in order, skips those that are up to date, and decides between the draft and the test rows."""

import io
import json
import shutil
import time
from collections.abc import Callable
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

from netgain.base.console import confirm, in_notebook, say
from netgain.base.errors import UserError
from netgain.base.files import text_digest, write_text
from netgain.config.deciding import deciding_keys, flat, with_values
from netgain.config.study import FIRST_TEST_STAGE, Study
from netgain.report.notes import new_notes, translate_blank_notes
from netgain.results.pipeline import PipelineResult
from netgain.run import ledger, stamps
from netgain.run.device import on_available_device
from netgain.run.in_use import INFERRED, inferred_values, saved_results
from netgain.run.lock import locked
from netgain.run.looks import final_reports
from netgain.run.own_code import is_own_script, stage_script
from netgain.run.script import call_script
from netgain.run.stamps import STAGES
from netgain.run.workers import Pool, use_one_thread


def run(study: Study, last: str | None = None) -> Study:
    """Run every stage, or those up to `last`. The study that is returned says whether it became a draft."""
    use_one_thread()
    if study.other_files or last not in (None, FIRST_TEST_STAGE):  # such a run takes no new look
        study = replace(study, reopen=None)
    with locked(study.artifacts), ExitStack() as background:
        ledger.require_whole(study)
        is_new = not study.ledger_path.exists() and not study.notes_path.exists()
        study = _without_idle_overrides(study)
        _run_stage(study, "00")
        pipeline = study.load(PipelineResult)
        if is_new:  # a config that `init` did not write
            write_text(study.notes_path, new_notes(pipeline.identity.name, pipeline.task.target))
        translate_blank_notes(
            study.notes_path, pipeline.identity.name, pipeline.task.target, study.config.report.language
        )
        ledger.state_criterion(study, pipeline)
        stages = [stage for stage in STAGES if "00" < stage <= (last or "07")]
        why_draft, wait_for_baselines = None, None
        for stage in stages:
            if stage == FIRST_TEST_STAGE and wait_for_baselines:
                say(f"\n01 {STAGES['01'].title}, which ran meanwhile:")
                say(wait_for_baselines().rstrip())
            # Decided before any training if that can be. A value that stage 02 or 04 infers is known only after it.
            if stage in ("01", FIRST_TEST_STAGE) and FIRST_TEST_STAGE in stages and not study.draft:
                why_draft = _why_draft(study, pipeline, last, trained=stage == FIRST_TEST_STAGE)
                study = replace(study, draft=why_draft is not None, confirmed=True)
            if stage == "01":
                ledger.begin_training(study, pipeline)
                if FIRST_TEST_STAGE in stages and (wait_for_baselines := _start_baselines(study, background)):
                    continue
            _run_stage(study, stage)
        if why_draft and ledger.table_history(study, pipeline).looks:  # by now, all that differs can be named
            why_draft = _why_draft(study, pipeline, last, trained=True)
    if last in (None, "07"):
        report = study.report_folder(pipeline.task)
        say(f"\n{'Draft' if study.draft else 'Report'}: {_shown(report / 'index.md')} and report.html beside it")
    if why_draft:
        say(why_draft)
    return study


def _without_idle_overrides(study: Study) -> Study:
    """A --set of the values that would be inferred anyway changes nothing, and so gives no draft."""
    if not study.set_keys or study.other_files or not INFERRED.keys() >= set(study.set_keys):
        return study
    given = flat(deciding_keys(study.config))
    as_written = with_values(study.config, dict.fromkeys(study.set_keys))
    plain = replace(study, config=as_written, draft=False, set_keys=(), written_goal=None)

    def are_in_use(values: dict[str, Any]) -> bool:
        return all(given[key] == flat(values).get(key) for key in study.set_keys)

    # A stale stage is run to find out only if that is cheap, or if the final report has these values.
    is_likely = any(are_in_use(inferred_values(report)) for report in final_reports(study).values())
    stages = stamps.rests_on(max(INFERRED[key][0] for key in study.set_keys))
    for stage in stages:
        if stamps.why_stale(plain, stage, stamps.stage_inputs(plain, stage)):
            if not is_likely and (stages != ["00"] or stamps.read_stamp(plain, "00")):
                return study
            try:
                _run_stage(plain, stage)
            except UserError:  # the --set may be the very answer to that stop
                return study
    return plain if are_in_use(inferred_values(saved_results(plain))) else study


def _why_draft(study: Study, pipeline: PipelineResult, last: str | None, *, trained: bool) -> str | None:
    """None if the test rows may be used; else the reason for a draft, and how to get the final report."""
    status = ledger.look_status(study, pipeline, trained=trained)
    if status == "recorded":
        return None
    if study.other_files:
        return "This is a draft, as --set changed what is read. Put the change into config.yaml for a final report."
    if last not in (None, FIRST_TEST_STAGE):
        return "This is a draft, as the ledger holds no look with these settings. `make all` (netgain run) takes one."
    if status == "first":
        if study.confirmed or _confirm_first_look(pipeline):
            return None
        how = "with `.run(yes=True)` or `netgain run --yes`" if in_notebook() else "and answer yes"
        return f"This is a draft, and the test rows are still unopened. Run again {how} when you have decided."
    if study.reopen:
        return None
    used, differs = (
        "This table's test rows have already been used",
        ledger.what_differs(study, pipeline, trained=trained),
    )
    if last == FIRST_TEST_STAGE:
        raise UserError(f"{used}. {differs}\nWork with `make draft` (netgain run --draft). {ledger.REOPEN_HINT}")
    return f"{used}, so this is a draft and the final report is untouched. {differs}\n{ledger.REOPEN_HINT}"


def _confirm_first_look(pipeline: PipelineResult) -> bool:
    return confirm(
        f"\nThe {pipeline.rows.test:,} test rows are meant to be used once, after everything is decided.\n"
        "Open them in this run? No gives a draft on validation rows."
    )


def _start_baselines(study: Study, background: ExitStack) -> Callable[[], str] | None:
    """Each search often leaves a core idle, so if both are due, stage 01 runs in one worker beside stages 02 to 04."""
    reasons = {stage: stamps.why_stale(study, stage, stamps.stage_inputs(study, stage)) for stage in ("01", "02")}
    pool = Pool(study.config.workers, study.config.scheduler)
    has_own_script = any(is_own_script(study, stage) for stage in ("01", "02", "03", "04"))  # it may need the order
    if not all(reasons.values()) or has_own_script or not pool.has_spare_worker:
        return None
    say(f"\n01 {STAGES['01'].title}: running beside the network's stages ({reasons['01']})")
    _remove(study.folder("01"))
    return background.enter_context(pool.in_background(_baselines_in_turn, study))


def _baselines_in_turn(study: Study) -> str:
    """Returns what the stage printed."""
    with redirect_stdout(io.StringIO()) as printed, redirect_stderr(printed):
        _compute(study, "01", stamps.stage_inputs(study, "01"), n_workers=1)
    return printed.getvalue()


def _run_stage(study: Study, stage: str) -> None:
    name = f"{stage} {STAGES[stage].title}{' (draft)' if study.draft and stage >= FIRST_TEST_STAGE else ''}"
    if is_own_script(study, stage):
        name += f", from {_shown(stage_script(study, stage))}"
    inputs = stamps.stage_inputs(study, stage)
    reason = stamps.why_stale(study, stage, inputs)
    if reason is None:
        say(f"{name}: up to date, skipped")
        return
    say(f"\n{name}: running ({reason})")
    _compute(study, stage, inputs, study.config.workers)


def _compute(study: Study, stage: str, inputs: dict[str, str], n_workers: int | None) -> None:
    started = time.perf_counter()

    # Jobs that an interrupted run finished are kept, but only for the very same inputs.
    resume = _resume_folder(study) / f"{stage}-{text_digest(json.dumps([inputs, study.draft]))[:16]}"
    for other in _resume_folder(study).glob(f"{stage}-*"):
        if other != resume:
            _remove(other)
    workers = Pool(n_workers, study.config.scheduler, resume)

    _call_afresh(replace(study, workers=workers), stage)
    if stage == "00" and (kept := ledger.criterion_to_keep(study, study.load(PipelineResult))):
        values = ", ".join(f"`{key}: {value}`" for key, value in kept.items())
        say(f"\n  The recorded look had {values}, and a criterion does not move. Once more, with that:")
        _call_afresh(replace(study, config=with_values(study.config, kept)), stage)

    stamps.write_stamp(study, stage, inputs)
    _remove(resume)
    say(f"  done in {time.perf_counter() - started:.1f} s")


def _call_afresh(study: Study, stage: str) -> None:
    _remove(study.folder(stage))
    if stage == "00":
        _remove(study.sealed_folder)
    study.folder(stage).mkdir(parents=True)
    placed = on_available_device(study)
    if placed is not study and stage == "02":
        say("  The config says `device: cuda`, but PyTorch finds no GPU, so the network trains on the processor.")
    call_script(placed, stage)


def clean(study: Study) -> None:
    """Remove what can be recomputed. Anything else that someone has put among the artifacts stays."""
    final = replace(study, draft=False)
    with locked(study.artifacts):
        for folder in (
            *map(final.folder, STAGES),
            study.artifacts / "draft",
            study.sealed_folder,
            _resume_folder(study),
        ):
            _remove(folder)


def _resume_folder(study: Study) -> Path:
    return study.artifacts / ".resume"


def _remove(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)


def _shown(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
