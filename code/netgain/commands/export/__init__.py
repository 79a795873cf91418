"""`netgain export`: the hand-in folder, written into a course repository."""

from pathlib import Path
from tempfile import TemporaryDirectory

from netgain.base.console import say, shell_word
from netgain.base.errors import UserError
from netgain.base.files import relative_path
from netgain.commands.export.contents import assemble
from netgain.commands.export.delivery import deliver
from netgain.commands.export.inputs import place_inputs, why_a_clone_would_fail
from netgain.commands.hand_in import MANIFEST, refresh
from netgain.commands.verify import final_results_path
from netgain.config.loading import load_study
from netgain.config.study import Study
from netgain.report.checklist import print_checklist
from netgain.report.results import Results, read_results
from netgain.run import ledger, stamps


def export(study: Study, repo: Path) -> None:
    if not repo.is_dir():
        raise UserError(f"There is no folder {repo}. Name the root of your clone of the course repository.")
    repo = repo.resolve()
    refresh(study)
    results = _final_results(study)
    folder = repo / "docs" / "projects" / results.task
    if folder.resolve() != study.root.resolve():
        _copy(study, results, repo, folder)
    elif (folder / MANIFEST).exists():
        say("This study is the hand-in folder already, and its report is up to date. Commit it.")
    else:
        raise UserError(f"This study lies in {folder}, where its hand-in would go. Move it, and export again.")

    exported = load_study(folder)
    say(f"  From a clean clone, this reproduces the report: make -C {shell_word(str(folder.relative_to(repo)))}")
    for problem in why_a_clone_would_fail(exported, results, repo):
        say(f"  Warning: {problem}")
    print_checklist(results, exported)


def _copy(study: Study, results: Results, repo: Path, folder: Path) -> None:
    inputs = place_inputs(study, repo, folder)
    # The folder is put together elsewhere first, so that a refusal leaves the repository as it was.
    with TemporaryDirectory(prefix="netgain-export-") as scratch:
        assemble(study, results, inputs, repo, folder, Path(scratch))
        changed = deliver(Path(scratch), folder, study)
    say(f"Exported to {relative_path(folder)}: {changed:,} files written or removed.")
    say("  Work on there from now on, or here and export again; not in both places. The notes are in notes.txt.")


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
    if ledger.look_status(study, results.pipeline) == "another":
        differs = ledger.what_differs(study, results.pipeline)
        raise UserError(
            "The study has other settings or code than the final report, so the folder would not reproduce it. "
            f"{differs}\nRestore them and run again. {ledger.REOPEN_HINT}"
        )
    for stage in stamps.STAGES:
        if reason := stamps.why_stale(study, stage, stamps.stage_inputs(study, stage)):
            raise UserError(
                f"The final report is not up to date (stage {stage}: {reason}). Run `make all` (netgain run), and "
                "export when that has written the final report."
            )
    return results
