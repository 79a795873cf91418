"""`netgain compare`: cross-validate models and their settings over one or more tables, and write the report."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from netgain.compare.candidates import Candidate, candidates_for, check_families
from netgain.compare.claims import require_checkable
from netgain.compare.crossvalidation import cross_validate
from netgain.compare.results import LABELS, Comparison
from netgain.compare.tables import Dataset, load_dataset
from netgain.config.compare import ComparisonFile
from netgain.config.loading import config_file, load_config
from netgain.config.yaml_file import Document
from netgain.console import say, say_table
from netgain.data.source import MissingTable, is_url
from netgain.errors import UserError
from netgain.files import text_digest
from netgain.fingerprint import code_digest, dependencies_digest
from netgain.lock import locked
from netgain.workers import Workers


def compare(config_path: Path, overrides: Sequence[str] = ()) -> None:
    file = _read_config(config_path, overrides)
    root, config = config_file(config_path).parent, file.compare
    check_families(config)
    say(config.title)
    datasets, candidates, skipped = _load_tables(file, root)
    if not datasets:
        say("  No table is available, so nothing was run and no file was changed.")
        return

    # Only now, as matplotlib is slow to import and a mistake in the config should show at once.
    from netgain.compare.document import read_study_notes
    from netgain.compare.publish import publish, require_own_files
    from netgain.compare.wording import lead_text, spread_text

    require_own_files(config, root)
    notes = read_study_notes(root, [dataset.file_name for dataset in datasets])
    if "analysis" in notes and _deciding(file) != _deciding_as_written(config_path):
        del notes["analysis"]
        say("  --set changes the results, so the report leaves out the Analysis in notes.md.")
    with locked(root / "artifacts"):
        workers = Workers(file.workers, file.scheduler, _resume_folder(root / "artifacts" / "folds", file, datasets))
        tables = cross_validate(datasets, candidates, config, seed=file.seed, workers=workers)
        for name, table in tables.items():
            say(f"\n{name}")
            say_table(
                ("model", f"held-out {LABELS[table.metric]}", "lead over the linear model (95% interval)"),
                (
                    (model.label, spread_text(table, key), "" if key == "linear" else lead_text(table, key, "linear"))
                    for key, model in table.models.items()
                ),
            )
        say()
        report = publish(Comparison(config, file.seed, tables, skipped), notes, root)
    say(f"Report: {report}" + (f" (without {', '.join(skipped)})" if skipped else ""))


def _read_config(path: Path, overrides: Sequence[str] = ()) -> ComparisonFile:
    """The loader takes a key with no value as absent, but `knn:` alone asks for that model."""
    document, bare = Document(str(config_file(path))), []
    with suppress(OSError, TypeError, KeyError, AttributeError):  # load_config says what is wrong
        filled = document.parse(config_file(path).read_bytes())["compare"]["models"].keys()
        bare = [key[2] for key in document.lines if key[:-1] == ("compare", "models") and key[2] not in filled]
    return load_config(path, ComparisonFile, [*(f"compare.models.{name}={{}}" for name in bare), *overrides])


def _load_tables(
    file: ComparisonFile, root: Path
) -> tuple[list[Dataset], dict[str, tuple[Candidate, ...]], tuple[str, ...]]:
    """A table that cannot be downloaded is skipped. Any other problem with one stops the run before it trains."""
    config, datasets, candidates, skipped = file.compare, [], {}, []
    for name, table in config.tables.items():
        try:
            dataset = load_dataset(name, config, root=root, seed=file.seed)
            candidates[name] = candidates_for(table, dataset.task, config)
            require_checkable(config, name, dataset.task, candidates[name])
        except UserError as error:
            if not (isinstance(error, MissingTable) and is_url(table.path)):
                message = str(error).replace("Under data:", f"Under compare.tables.{name}:")
                message = message.replace("the split section of the config", "compare.holdout or compare.tuning")
                raise UserError(f"Table {name}: {message.replace(' data.', f' compare.tables.{name}.')}") from None
            say(f"  Skipped the table {name}. {error}")
            skipped.append(name)
            continue
        datasets.append(dataset)
        settings = sum(len(candidate.settings) for candidate in candidates[name])
        say(f"  {name}: {len(dataset.y):,} rows, {len(candidates[name])} models, {settings:,} settings")
        for note in dataset.notes:
            say(f"    {note}")
    running = {candidate.name for own in candidates.values() for candidate in own}
    if not skipped and (idle := [name for name in config.models if name not in running]):
        raise UserError(
            f"compare.models.{idle[0]} would run on no table: it does not suit their task, or their `models` leave it "
            "out. Remove it."
        )
    return datasets, candidates, tuple(skipped)


def _deciding(file: ComparisonFile) -> str:
    """All that the config contributes to the results."""
    return f"{file.seed} {file.compare.model_dump_json(exclude={'title', 'claims', 'log'})}"


def _deciding_as_written(config_path: Path) -> str | None:
    try:
        return _deciding(_read_config(config_path))
    except UserError:  # the file is complete only with the overrides
        return None


def _resume_folder(parent: Path, file: ComparisonFile, datasets: Sequence[Dataset]) -> Path:
    """Finished folds are kept while the settings, the tables and the code stay the same."""
    tables = [f"{dataset.name}:{dataset.digest}" for dataset in datasets]
    folder = parent / text_digest(" ".join([_deciding(file), *tables, code_digest(), dependencies_digest()]))[:16]
    for stale in parent.glob("*"):
        if stale != folder:
            shutil.rmtree(stale, ignore_errors=True)
    return folder
