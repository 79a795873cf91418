"""`netgain init`: start a study for a table."""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from netgain.commands.new_config import config_text
from netgain.config.loading import apply_override, load_config
from netgain.config.schema import Config, GoalConfig
from netgain.console import is_interactive, say
from netgain.data.audit.checks import check_values, reading_findings
from netgain.data.audit.screening import DisguisedTarget, screen_columns
from netgain.data.columns import infer_schema
from netgain.data.source import is_url
from netgain.data.split import Split, make_split
from netgain.data.study_rows import StudyRows, read_rows
from netgain.errors import UserError
from netgain.files import write_text
from netgain.phrases import yaml_text
from netgain.report.notes import new_notes
from netgain.task import METRICS

LARGE_TABLE = 250_000  # rows
PATH_KEYS = (("data", "path"), ("split", "file"), ("split", "function"), ("features", "transformer"))


def init(file: str, target: str, folder: Path, overrides: Sequence[str] = ()) -> None:
    config_path = folder / "config.yaml"
    if config_path.exists():
        raise UserError(
            f"{config_path} exists, and init overwrites nothing. Edit it, or start elsewhere with --folder."
        )
    settings = [f"data.path={yaml_text(file)}", f"data.target={yaml_text(target)}", *overrides]
    config = load_config(None, Config, settings)
    try:
        rows = read_rows(Path(), config)
        split = make_split(rows, seed=config.seed)
        criterion = config.goal.criterion(split.target.task)
        remarks, disguised = _first_audit(rows, split, config)
    except UserError as error:
        raise UserError(f"{error}\nNothing was written. To set a key here, add --set KEY=VALUE to init.") from None

    task = split.target.task
    say(f"{rows.name}: {len(rows.cells):,} rows, and {len(rows.features):,} columns to predict {task.target} from.")
    for remark in filter(None, (split.target.reason, *remarks)):
        say(remark)

    values: dict[str, Any] = {"data": {"task": task.name}, "report": {"table": rows.name}}
    if len(rows.cells) > LARGE_TABLE:  # the assignment's minimum: on so many rows, a run takes long and varies little
        values |= {"search": {"configurations": "8"}, "evaluation": {"seeds": "3"}}
    for setting in settings:
        apply_override(values, setting, Config)
    values["data"]["target"] = task.target
    _start_paths_at(folder, values)
    if criterion.is_default and is_interactive():
        values.setdefault("goal", {})["margin"] = _ask_margin(METRICS[criterion.metric].label)

    notes_path = folder / config.output.notes
    has_notes = notes_path.exists()
    if not has_notes:
        write_text(notes_path, new_notes(rows.name, task.target))
    write_text(config_path, config_text(values, task, criterion.metric, disguised))

    say(
        f"\nWrote {config_path}"
        + (f", and kept {notes_path}." if has_notes else f", and {notes_path} for your own words.")
    )
    if "margin" not in values.get("goal", {}):
        say("Set goal.margin there before any training: it is the success criterion.")
    say("Work with the draft, which leaves the test rows unseen:")
    say(f"  {_draft_command(config_path)}")
    say("The full run opens the test rows, so leave it until every choice is made.")


def _first_audit(rows: StudyRows, split: Split, config: Config) -> tuple[list[str], list[str]]:
    """What the user should know before a first run, and the columns at which it would stop."""
    schema = infer_schema(split.train.cells, rows.data, names=rows.features, strict=False)
    train = split.train.parse(schema)
    findings = [*reading_findings(rows, split, schema, schema.notes), *check_values(train, split)]
    warnings, disguised = [], []
    if config.features.transformer is None:  # which columns a transformer uses shows once stage 00 fits it
        try:
            findings += screen_columns(train.features, split.uncut_target, rows.data)[1]
        except DisguisedTarget as stop:
            warnings, disguised = [f"Warning, the run will stop at this: {stop}"], stop.columns
    return [*(f"Note: {finding.message}" for finding in findings), *warnings], disguised


def _start_paths_at(folder: Path, values: dict[str, Any]) -> None:
    """On the command line a path starts at the current folder, and in the config at the study's.

    An absolute path to somewhere else stays as it is, so that the study can be moved.
    """
    for section, key in PATH_KEYS:
        path = values.get(section, {}).get(key)
        if path and not is_url(path):
            full = Path(path).expanduser().absolute()
            is_near = full.is_relative_to(Path.cwd())
            values[section][key] = Path(os.path.relpath(full, folder.resolve()) if is_near else full).as_posix()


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
    quoted = shlex.quote(str(config_path))
    if "MAKELEVEL" in os.environ:  # started by `make new`, where the command may not be on the PATH
        return f"make draft CONFIG={quoted}"
    return "netgain run --draft" + ("" if config_path.parent == Path() else f" --config {quoted}")
