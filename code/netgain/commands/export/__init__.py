"""`netgain export`: the hand-in folder, written into a course repository."""

import os
import shlex
from pathlib import Path
from tempfile import TemporaryDirectory

from netgain import stamps
from netgain.commands.export.contents import assemble
from netgain.commands.export.delivery import deliver
from netgain.commands.export.inputs import place_inputs, why_a_clone_would_fail
from netgain.commands.verify import final_results_path
from netgain.config.loading import load_study
from netgain.console import say
from netgain.errors import UserError
from netgain.evaluation import ledger
from netgain.report.checklist import print_checklist
from netgain.report.results import Results, read_results
from netgain.study import Study


def export(study: Study, repo: Path) -> None:
    if not repo.is_dir():
        raise UserError(f"There is no folder {repo}. Name the root of your clone of the course repository.")
    results = _final_results(study)
    repo = repo.resolve()
    folder = repo / "docs" / "projects" / results.task
    if folder.resolve() == study.root.resolve():
        raise UserError("This study is the hand-in folder already. `make all` writes its report in place.")

    inputs = place_inputs(study, repo, folder)
    # The folder is put together elsewhere first, so that a refusal leaves the repository as it was.
    with TemporaryDirectory(prefix="netgain-export-") as scratch:
        assemble(study, results, inputs, Path(scratch))
        changed = deliver(Path(scratch), folder, study)

    exported, shown = load_study(folder), os.path.relpath(folder)
    say(f"Exported to {shown}: {changed:,} files written or removed.")
    say(f"  From a clean clone, this reproduces the report: make -C {shlex.quote(str(folder.relative_to(repo)))}")
    say("  Work on there from now on, or here and export again; not in both places. The notes are in notes.txt.")
    for problem in why_a_clone_would_fail(exported, results, repo):
        say(f"  Warning: {problem}")
    print_checklist(results, exported)


def _final_results(study: Study) -> Results:
    """Only a report that this very code, config and data gave: the exported folder must reproduce it."""
    path = final_results_path(study)
    if path is None:
        if (draft := study.artifacts / "draft" / "results.json").exists():
            print_checklist(read_results(draft), study)
        raise UserError(
            "This study has no final report, and a draft is not handed in, as its scores are optimistic. "
            "When everything is decided, `make all` (netgain run) writes the final one."
        )
    results = read_results(path)
    if ledger.recorded_look(study, results.pipeline) is None:
        raise UserError(
            "The config has other settings than the final report, so the folder would not reproduce it. Restore "
            f"them and run again. {ledger.REOPEN_HINT}"
        )
    for stage in stamps.STAGES:
        if reason := stamps.why_stale(study, stage, stamps.stage_inputs(study, stage)):
            raise UserError(
                f"The final report is not up to date (stage {stage}: {reason}). Run `make all` (netgain run), and "
                "export when that has written the final report."
            )
    return results
