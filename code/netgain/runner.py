"""Runs the stages in order, skips those that are up to date, and decides between the draft and the test rows."""

import importlib.util
import json
import shutil
import time
from dataclasses import replace
from pathlib import Path

from netgain import stamps
from netgain.console import confirm, say
from netgain.errors import UserError
from netgain.evaluation import ledger
from netgain.files import text_digest, write_text
from netgain.fingerprint import script_path
from netgain.lock import locked
from netgain.report.notes import new_notes
from netgain.results.pipeline import PipelineResult
from netgain.stamps import STAGES
from netgain.study import FIRST_TEST_STAGE, Study
from netgain.workers import Workers, use_one_thread


def run(study: Study, last: str | None = None) -> Study:
    """Run every stage, or those up to `last`. The study that is returned says whether it became a draft."""
    use_one_thread()
    with locked(study.artifacts):
        ledger.require_whole(study)
        is_new = not study.ledger_path.exists() and not study.notes_path.exists()
        _run_stage(study, "00")
        pipeline = study.load(PipelineResult)
        if is_new:  # a config that `init` did not write
            write_text(study.notes_path, new_notes(pipeline.identity.name, pipeline.task.target))
        ledger.state_criterion(study, pipeline)
        why_draft = None
        if not study.draft and (last is None or last >= FIRST_TEST_STAGE):
            why_draft = _why_draft(study, pipeline, last)
            study = replace(study, draft=why_draft is not None)
        if last != "00":
            ledger.begin_training(study, pipeline)
        for stage in STAGES:
            if "00" < stage <= (last or "07"):
                _run_stage(study, stage)
    if last in (None, "07"):
        report = study.report_folder(pipeline.task)
        say(f"\n{'Draft' if study.draft else 'Report'}: {_shown(report / 'index.md')} and report.html beside it")
    if why_draft:
        say(why_draft)
    return study


def _why_draft(study: Study, pipeline: PipelineResult, last: str | None) -> str | None:
    """None if the test rows may be used; else the reason for a draft, and how to get the final report."""
    status = ledger.look_status(study, pipeline)
    if status == "recorded":
        return None
    if study.other_files:
        return "This is a draft, as --set changed what is read. Put the change into config.yaml for a final report."
    if last not in (None, FIRST_TEST_STAGE):
        return "This is a draft, as the ledger holds no look with these settings. `make all` (netgain run) takes one."
    if status == "first":
        if _confirm_first_look(pipeline):
            return None
        return "This is a draft, and the test rows are still unopened. Run again and answer yes when you have decided."
    if study.reopen:
        return None
    used = "This table's test rows have already been used, with other settings or data"
    if last == FIRST_TEST_STAGE:
        raise UserError(f"{used}. Work with `make draft` (netgain run --draft). {ledger.REOPEN_HINT}")
    return f"{used}, so this is a draft and the final report is untouched.\n{ledger.REOPEN_HINT}"


def _confirm_first_look(pipeline: PipelineResult) -> bool:
    return confirm(
        f"\nThe {pipeline.rows.test:,} test rows are meant to be used once, after everything is decided.\n"
        "Open them in this run? No gives a draft on validation rows."
    )


def _run_stage(study: Study, stage: str) -> None:
    name = f"{stage} {STAGES[stage].title}{' (draft)' if study.draft and stage >= FIRST_TEST_STAGE else ''}"
    inputs = stamps.stage_inputs(study, stage)
    reason = stamps.why_stale(study, stage, inputs)
    if reason is None:
        say(f"{name}: up to date, skipped")
        return
    say(f"\n{name}: running ({reason})")
    started = time.perf_counter()
    _remove(study.folder(stage))
    if stage == "00":
        _remove(study.sealed_folder)
    study.folder(stage).mkdir(parents=True)

    # Jobs that an interrupted run finished are kept, but only for the very same inputs.
    resume = _resume_folder(study) / f"{stage}-{text_digest(json.dumps([inputs, study.draft]))[:16]}"
    for other in _resume_folder(study).glob(f"{stage}-*"):
        if other != resume:
            _remove(other)
    workers = Workers(study.workers.count, study.workers.scheduler, resume)

    specification = importlib.util.spec_from_file_location(f"stage_{stage}", script_path(stage))
    assert specification is not None and specification.loader is not None
    script = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(script)
    script.main(replace(study, workers=workers))

    stamps.write_stamp(study, stage, inputs)
    _remove(resume)
    say(f"  done in {time.perf_counter() - started:.1f} s")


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
