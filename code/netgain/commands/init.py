"""`netgain init`: start a study for a table."""

import os
from collections.abc import Sequence
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from netgain.base.console import is_interactive, say, shell_word
from netgain.base.errors import UserError
from netgain.base.files import file_digest, relative_path, write_bytes, write_text
from netgain.base.phrases import listed, yaml_text
from netgain.base.task import METRICS
from netgain.commands import hand_in
from netgain.commands.export.inputs import place_tables
from netgain.commands.first_audit import first_audit
from netgain.commands.new_config import config_text
from netgain.commands.wheel import STARTER_FILES
from netgain.config.loading import apply_override, load_config, load_study
from netgain.config.schema import Config, GoalConfig, OutputConfig
from netgain.config.study import Study
from netgain.data.source import is_url
from netgain.data.split import make_split
from netgain.data.study_rows import read_rows
from netgain.data.team.source_files import code_references, named_files
from netgain.evaluation.metrics import require_defined
from netgain.evaluation.named_groups import find_groups
from netgain.report.document import is_unedited, sealed
from netgain.report.notes import new_notes
from netgain.report.publish import set_placeholder_aside

LARGE_TABLE = 250_000  # rows
WAITING_PAGE = "# Neural network study\n\nThe final report replaces this page, once `netgain run` has written it.\n"


class StudyExists(UserError):
    def __init__(self, config_path: Path) -> None:
        super().__init__(
            f"{config_path} exists, and init overwrites nothing. Edit it, or start elsewhere with --folder."
        )
        self.config_path = config_path


def init(file: str, target: str, folder: Path, overrides: Sequence[str] = ()) -> None:
    config_path = create_study(file, target, folder, overrides)
    say("Work with the draft, which leaves the test rows unseen:")
    say(f"  {_draft_command(config_path)}")
    say("The full run opens the test rows, so leave it until every choice is made.")


def create_study(file: str, target: str, folder: Path, overrides: Sequence[str], *, keep_table: bool = False) -> Path:
    """Returns the config's path. With `keep_table`, `file` is a temporary one, of which the study gets a copy."""
    _require_no_study(folder)
    settings = [f"data.path={yaml_text(file)}", f"data.target={yaml_text(target)}", *overrides]
    config = load_config(None, Config, settings)
    try:
        rows = read_rows(Path(), config)
        split = make_split(rows, seed=config.seed)
        criterion = config.goal.criterion(split.target.task)
        require_defined(criterion.metric, split.target.task, split.train.target, "the training rows")
        find_groups(config.analysis.groups, list(rows.cells.columns), rows.data.target)
        remarks, disguised = first_audit(rows, split, config)
    except UserError as error:
        raise UserError(f"{error}\nNothing was written. To set a key here, add --set KEY=VALUE to init.") from None

    task = split.target.task
    repo, folder = _place(folder, task.name)
    _require_no_study(folder)
    say(f"{rows.name}: {len(rows.cells):,} rows, and {len(rows.features):,} columns to predict {task.target} from.")
    for remark in filter(None, (split.target.reason, split.target.metric_reason, *remarks)):
        say(str(remark))

    values: dict[str, Any] = {"data": {"task": task.name}, "report": {"table": rows.name}}
    if len(rows.cells) > LARGE_TABLE:  # the assignment's minimum: on so many rows, a run takes long and varies little
        values |= {"search": {"configurations": "8"}, "evaluation": {"seeds": "3"}}
    for setting in settings:
        apply_override(values, setting, Config)
    values["data"]["target"] = task.target
    _start_paths_at(folder, values, config, repo or Path.cwd())
    tables: dict[Path, Path] = {}
    if repo:
        values["output"] = hand_in.output_section(repo, folder.resolve()) | values.get("output", {})
        tables = _tables_to_copy(values, config, repo, folder)
    elif keep_table:
        values["data"]["path"] = rows.name
        tables = {folder / rows.name: Path(file)}
    for copy, table in tables.items():
        if copy.exists() and file_digest(copy) != file_digest(table):
            raise UserError(f"{copy} is another table, and init overwrites nothing. Move or rename it.")
    if criterion.is_default and is_interactive():
        values.setdefault("goal", {})["margin"] = _ask_margin(METRICS[criterion.metric].label)

    config_path, notes_path = (
        folder / "config.yaml",
        folder / values.get("output", {}).get("notes", config.output.notes),
    )
    has_notes = notes_path.exists()
    if not has_notes:
        write_text(notes_path, new_notes(rows.name, task.target, config.report.language))
    starter = hand_in.write_starter(folder)
    for copy, table in tables.items():
        write_bytes(copy, table.read_bytes())
    write_text(config_path, config_text(values, task, criterion.metric, disguised))

    say(
        f"\nWrote {config_path}"
        + (f", and kept {notes_path}." if has_notes else f", and {notes_path} for your own words.")
    )
    if starter:
        say(f"Wrote {listed(map(str, starter))}: plain PyTorch, for you to edit and make your own.")
    if kept := [str(path) for name in STARTER_FILES if (path := folder / "code" / name) not in starter]:
        say(f"Kept your {listed(kept)}, which the study will run.")
    for copy, table in tables.items():
        why = "The frame is only in memory" if keep_table and table.name == rows.name else f"A clone would lack {table}"
        say(f"{why}, so the study reads a copy: {copy}.")
    if repo:
        _make_hand_in(load_study(folder), repo)
    if "margin" not in values.get("goal", {}):
        say(f"Set goal.margin in {config_path} before any training: it is the success criterion.")
    return config_path


def _require_no_study(folder: Path) -> None:
    if (path := folder / "config.yaml").exists():
        raise StudyExists(path)


def _place(folder: Path, task: str) -> tuple[Path | None, Path]:
    """The course repository, if the study is to be a hand-in folder of one, and the study's folder."""
    repo, full = hand_in.course_repository(folder), folder.resolve()
    if repo is None or (full / OutputConfig().ledger).exists():  # a ledger stays with its study
        return None, folder
    in_docs = full.is_relative_to(repo / "docs")
    if full == repo or (in_docs and folder == Path()):
        return repo, Path(relative_path(repo / "docs" / "projects" / task))
    return (repo if in_docs else None), folder


def _start_paths_at(folder: Path, values: dict[str, Any], config: Config, near: Path) -> None:
    """On the command line a path starts at the current folder, and in the config at the study's.

    An absolute path that leads out of `near` stays as it is, so that the study can be moved.
    """
    paths = {"data.path": config.data.path, "split.file": config.split.file} | code_references(config)
    for key, path in paths.items():
        if path and not is_url(path):
            full = Path(path).expanduser().absolute()
            *sections, name = key.split(".", 2)
            new = relative_path(full, folder.resolve()) if full.is_relative_to(near) else full
            reduce(getitem, sections, values)[name] = Path(new).as_posix()


def _tables_to_copy(values: dict[str, Any], config: Config, repo: Path, folder: Path) -> dict[Path, Path]:
    """Each copy's path, and its table. `values` is made to name the copies."""
    copies = {}
    for (section, key), (name, table) in place_tables(Study(Path.cwd(), config), repo, folder.resolve()).items():
        values[section][key] = name
        if table is not None and (folder / name).resolve() != table:
            copies[folder / name] = table
    return copies


def _make_hand_in(study: Study, repo: Path) -> None:
    folder = study.root
    if not (folder / ".gitignore").exists():
        write_text(folder / ".gitignore", hand_in.gitignore())
    hand_in.Manifest.read(folder).write(folder)
    hand_in.refresh(study)
    say("This folder is the hand-in: it also has the stages, the library as one wheel, and a Makefile.")
    page = folder / "index.md"
    if not page.exists() or set_placeholder_aside(page, study):
        write_text(page, sealed(WAITING_PAGE))
    elif not is_unedited(page.read_text(encoding="utf-8", errors="replace")):
        say(
            f"Kept {page.name}, which has your own text. Move that into {study.notes_path.name}: the final report "
            "takes the page's place, and keeps your text beside it as a .txt file."
        )
    for path in named_files(folder, study.config):
        if not hand_in.reaches_a_clone(path, repo):
            say(f"Warning: a clone would lack {path}. Move it into the repository, and correct the config.")


def _ask_margin(metric: str) -> str:
    default = GoalConfig().margin
    say(f"\nBy how much must the network's {metric} beat the best baseline's to count as a success?")
    while True:
        try:
            answer = input(f"A share such as 5%, or a difference such as 0.02 [{default}]: ").strip()
        except EOFError:
            raise UserError("No margin was given, and nothing was written. Use --set goal.margin=1%.") from None
        try:
            return GoalConfig(margin=answer or default).margin
        except ValidationError:
            say("That is neither a percentage nor a number from 0 up.")


def _draft_command(config_path: Path) -> str:
    quoted = shell_word(str(config_path))
    if "MAKELEVEL" in os.environ:  # started by `make new`, where the command may not be on the PATH
        return f"make draft CONFIG={quoted}"
    return "netgain run --draft" + ("" if config_path.parent == Path() else f" --config {quoted}")
