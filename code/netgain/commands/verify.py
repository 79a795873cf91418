"""`netgain verify`: do the committed files follow from the committed results, and do those follow from the data?"""

import io
import json
from collections.abc import Iterator
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from jinja2 import UndefinedError

from netgain.base.console import say, say_table
from netgain.base.errors import UserError
from netgain.base.files import write_bytes
from netgain.commands import differences
from netgain.config.study import Study
from netgain.report.document import note_images, render_html, render_markdown
from netgain.report.figures import draw_figure, figures_for
from netgain.report.results import Results, matches_checksum, read_results
from netgain.results import format_1
from netgain.results.pipeline import PipelineResult
from netgain.run import ledger, runner, tolerance
from netgain.run.gather import gather_results

SHOWN = 5  # faults a check


@dataclass(frozen=True)
class Check:
    subject: str
    standard: str  # what it is held to
    faults: list[str]
    remarks: tuple[str, ...] = ()  # differences that are no fault


def verify(study: Study) -> bool:
    study = replace(study, draft=False, reopen=None)
    path = final_results_path(study)
    if path is None:
        raise UserError("This study has no final report to verify. `make all` (netgain run) writes one.")
    try:
        results = read_results(path)
    except UserError as error:
        return _conclude([Check("results.json", "readable", [str(error)])])
    if format_1.is_earlier(json.loads(path.read_bytes())) and matches_checksum(path):
        # Its numbers would move, and only a run puts that on record.
        fault = "an earlier release wrote it. Verify with that one, or let `make all` (netgain run) revise the report."
        return _conclude([Check("results.json", "of this release", [fault])])
    say(f"Verifying {study.relative(path.with_name('index.md'))}. This trains the study again, in a scratch folder.")
    edited = [] if matches_checksum(path) else ["it was edited after netgain wrote it."]
    checks = [Check("results.json", "matches its checksum", edited)]
    with TemporaryDirectory(prefix="netgain-verify-") as scratch:
        try:
            for check in (_check_files, _check_computation):
                checks.extend(check(results, study, Path(scratch)))
        except (LookupError, ValueError, ArithmeticError, UndefinedError) as error:
            if not edited:
                raise
            edited.append(f"its parts no longer fit together ({error}), so the remaining checks were not made.")
    return _conclude(checks)


def final_results_path(study: Study) -> Path | None:
    paths = (folder / "results.json" for folder in study.final_report_folders.values())
    return next((path for path in paths if path.exists()), None)


def _conclude(checks: list[Check]) -> bool:
    say_table(["", "check", "standard"], [["FAIL" if c.faults else "ok", c.subject, c.standard] for c in checks])
    for check in checks:
        for line in (*check.faults[:SHOWN], *check.remarks):
            say(f"{check.subject}: {line}")
        if len(check.faults) > SHOWN:
            say(f"{check.subject}: and {len(check.faults) - SHOWN:,} more.")
    failed = [check.subject for check in checks if check.faults]
    say(f"Not verified: {', '.join(failed)}." if failed else f"Verified: the recomputation is {checks[-1].standard}.")
    return not failed


def _check_files(results: Results, study: Study, scratch: Path) -> Iterator[Check]:
    recorded = ledger.table_history(study, results.pipeline).model_dump(mode="json")
    places = differences.unequal(results.history.model_dump(mode="json"), recorded, "history")
    yield Check(
        "ledger", "as the report tells it", [*(f"{place} in the ledger." for place in places), *_turned(results)]
    )

    folder = study.report_folder(results.pipeline.task)
    yield Check("index.md", "same text", _text_faults(folder / "index.md", render_markdown(results, study)))

    figures = figures_for(results.pipeline.task.kind)
    jobs = [(figure, results.stages, scratch, study.config.report.language) for figure in figures]
    study.workers.map(draw_figure, jobs, "Drawing")
    expected = {figure.file_name: scratch / figure.file_name for figure in figures} | note_images(results, study)
    absent = [name for name in expected if not (study.figures_folder / name).is_file()]
    faults = [f"{name} is missing." for name in absent] + [
        f"{name} is not what the results draw."
        for name, path in expected.items()
        if name not in absent and not differences.same_picture(study.figures_folder / name, path)
    ]
    yield Check("figures", f"same {len(expected)} pictures", faults)

    if not absent:  # it embeds the committed figures, which were checked just now
        page = render_html(results, study, study.figures_folder)
        yield Check("report.html", "same text", _text_faults(folder / "report.html", page))


def _turned(results: Results) -> Iterator[str]:
    """The report's conclusions must be the last that its look has on record."""
    for look in results.history.looks[results.look - 1 : results.look] if results.look else ():
        for outcome, name in product(look.outcomes[-1:], tolerance.CONCLUSIONS):
            if getattr(outcome, name) not in (None, getattr(results, name)):
                yield f"{name} is {getattr(results, name)} in results.json, but {getattr(outcome, name)} in the ledger."


def _text_faults(path: Path, expected: str) -> list[str]:
    if not path.is_file():
        return ["it is missing."]
    found = path.read_text(encoding="utf-8", errors="replace")  # whichever line ends git has given it
    return list(differences.unequal_lines(found, expected))


def _check_computation(results: Results, study: Study, scratch: Path) -> Iterator[Check]:
    paths = {"artifacts": str(scratch / "artifacts"), "ledger": str(scratch / "ledger.json")}
    output = study.config.output.model_copy(update=paths)
    fresh = replace(study, config=study.config.model_copy(update={"output": output}))
    if study.ledger_path.exists():
        write_bytes(fresh.ledger_path, study.ledger_path.read_bytes())

    try:
        for stage in ("00", "04"):  # most faults show before any training
            with redirect_stdout(io.StringIO()):
                runner.run(fresh, stage)
            if faults := _input_faults(results, fresh, trained=stage == "04"):
                break
    except UserError as error:
        faults = [str(error)]
    yield Check("data and config", "those of the recorded look", faults)
    if faults:  # to go on would be another look at the test rows, and one that no ledger keeps
        return

    with redirect_stdout(io.StringIO()):
        runner.run(fresh, "06")
    again = gather_results(fresh)
    if again.machine == results.machine:
        yield Check("recomputation", "identical, as it must be on this processor", differences.exact(results, again))
    elif not differences.exact(results, again):
        yield Check("recomputation", "identical, although on another processor or other libraries", [])
    else:
        allowed = tolerance.allowed_move(results.test["network"])
        faults, remarks = differences.approximate(results, again, allowed)
        standard = f"within the tolerance for another processor or other libraries, ±{allowed:.2g} in {results.metric}"
        yield Check("recomputation", standard, faults, (f"the tolerance is {tolerance.RULE}.", *remarks))


def _input_faults(results: Results, fresh: Study, *, trained: bool) -> list[str]:
    pipeline = fresh.load(PipelineResult)
    was, now = results.pipeline.identity, pipeline.identity
    if was.table_digest != now.table_digest:
        return [f"the data has changed: {now.name} is not the table that the results were computed from."]
    if was.module_digest != now.module_digest:
        return ["the team's module has changed."]
    if was.split_digest != now.split_digest:
        return ["the split has changed."]
    history = ledger.table_history(fresh, pipeline)
    if not history.looks:
        return ["the ledger holds no look at this table."]
    look = ledger.recorded_look(fresh, pipeline, trained=trained)
    if look is None:
        return [f"the ledger holds no such look. {ledger.what_differs(fresh, pipeline, trained=trained)}"]
    if trained and history.number_of(look) != results.look:
        return ["the config and the code are those of another look than the report's."]
    return []
