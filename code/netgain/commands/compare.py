"""`netgain compare`: cross-validate models and their settings over one or more tables, and write the report."""

import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from netgain.base.console import say, say_table
from netgain.base.errors import UserError
from netgain.base.files import text_digest
from netgain.compare.candidates import Candidate, candidates_for, check_families
from netgain.compare.claims import require_checkable
from netgain.compare.crossvalidation import cross_validate
from netgain.compare.results import TableResult
from netgain.compare.tables import Dataset, load_dataset
from netgain.config.compare import ComparisonFile
from netgain.config.loading import config_file, load_config
from netgain.config.study import Study
from netgain.config.yaml_file import Document
from netgain.data.source import MissingTable, is_url
from netgain.report.comparison.wording import LABELS, interval_text, model_labels
from netgain.run.fingerprint import code_digest, dependencies_digest
from netgain.run.lock import locked
from netgain.run.workers import Pool

Tables = list[tuple[Dataset, Mapping[str, Candidate]]]


def compare(config_path: Path, overrides: Sequence[str] = ()) -> None:
    file = _read_config(config_path, overrides)
    root, config = config_file(config_path).parent, file.compare
    check_families(file)
    say(config.title)
    if file.report.language != "en":
        say("  Comparisons are written in English: report.language applies only to the pipeline's report.")
    tables = _load_tables(file, root)
    if not tables:
        say("  No table is available, so nothing was run and no file was changed.")
        return

    # Only now, as matplotlib is slow to import and a mistake in the config should show at once.
    from netgain.report.comparison.document import read_study_notes, require_own_files, write_report

    require_own_files(config, root)
    notes = read_study_notes(root, [dataset.file_name for dataset, _ in tables])
    if "analysis" in notes and _deciding(file) != _deciding_as_written(config_path):
        del notes["analysis"]
        say("  --set changes the results, so the report leaves out the Analysis in notes.md.")
    with locked(root / "artifacts"):
        workers = Pool(file.workers, file.scheduler, _resume_folder(root / "artifacts" / "folds", file, tables))
        results = cross_validate(tables, config, workers)
        for table in results.values():
            _show(table)
        say()
        report = write_report(file, results, notes, root)
    skipped = [name for name in config.tables if name not in results]
    say(f"Report: {report}" + (f" (without {', '.join(skipped)})" if skipped else ""))


def _show(table: TableResult) -> None:
    rows = [
        (one.label, interval_text(table.score(name), signed=False), "still improving" if one.still_improving else "")
        for name, one in table.models.items()
    ]
    say(f"\n{table.dataset.name}")
    say_table(("model", f"held-out {LABELS[table.dataset.metric]} (95% interval)", ""), rows)


def _read_config(path: Path, overrides: Sequence[str] = ()) -> ComparisonFile:
    """The loader takes a key with no value as absent, but `knn:` alone asks for that model."""
    document, bare = Document(str(config_file(path))), []
    with suppress(OSError, TypeError, KeyError, AttributeError):  # load_config says what is wrong
        filled = document.parse(config_file(path).read_bytes())["compare"]["models"].keys()
        bare = [key[2] for key in document.lines if key[:-1] == ("compare", "models") and key[2] not in filled]
    return load_config(path, ComparisonFile, [*(f"compare.models.{name}={{}}" for name in bare), *overrides])


def _load_tables(file: ComparisonFile, root: Path) -> Tables:
    """A table that cannot be downloaded is skipped. Any other problem with one stops the run before it trains."""
    config, tables = file.compare, Tables()
    for name, table in config.tables.items():
        try:
            dataset = load_dataset(name, Study(root.absolute(), file.pipeline_config(name)), config)
            candidates = candidates_for(dataset, config, model_labels(config, dataset.task))
            require_checkable(config, dataset, candidates)
        except UserError as error:
            if not (isinstance(error, MissingTable) and is_url(table.path)):
                message = f" {error}".replace("Under data:", f"Under compare.tables.{name}:")
                message = message.replace("the split section of the config", "compare.holdout or compare.tuning")
                raise UserError(f"Table {name}:{message.replace(' data.', f' compare.tables.{name}.')}") from None
            say(f"  Skipped the table {name}. {error}")
            continue
        tables.append((dataset, candidates))
        say(f"  {name}: {len(dataset.y):,} rows, {len(candidates)} models")
        for note in dataset.notes:
            say(f"    {note}")
    idle = [name for name in config.models if all(name not in candidates for _, candidates in tables)]
    if idle and len(tables) == len(config.tables):
        raise UserError(
            f"compare.models.{idle[0]} would run on no table: it does not suit their task, or their `models` leave it "
            "out. Remove it."
        )
    return tables


def _deciding(file: ComparisonFile) -> str:
    """All that the config contributes to the results."""
    wording = {"title": True, "claims": True, "log": True}
    return file.model_dump_json(exclude={"workers": True, "scheduler": True, "report": True, "compare": wording})


def _deciding_as_written(config_path: Path) -> str | None:
    try:
        return _deciding(_read_config(config_path))
    except UserError:  # the file is complete only with the overrides
        return None


def _resume_folder(parent: Path, file: ComparisonFile, tables: Tables) -> Path:
    """Finished folds are kept while the settings, the tables, the team's code and the library stay the same."""
    own = [f"{dataset.name}:{dataset.digest}:{candidates}" for dataset, candidates in tables]
    folder = parent / text_digest(" ".join([_deciding(file), *own, code_digest(), dependencies_digest()]))[:16]
    for stale in parent.glob("*"):
        if stale != folder:
            shutil.rmtree(stale, ignore_errors=True)
    return folder
