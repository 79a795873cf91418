"""From `config.yaml` and `--set` to a validated config, or to one message that says what to fix."""

import difflib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar
from zipfile import is_zipfile

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from netgain.base.errors import UserError
from netgain.config.deciding import NOT_DECIDING, changed_keys, code_references, deciding_keys, flat
from netgain.config.schema import Config
from netgain.config.section import Section, section_in
from netgain.config.study import Study
from netgain.config.yaml_file import NOTHING, Document, Location, dotted

S = TypeVar("S", bound=Section)

FORMAT = "1"


def load_study(config_path: Path, overrides: Sequence[str] = ()) -> Study:
    path = config_file(config_path)
    config = load_config(path, Config, overrides)
    try:
        written = load_config(path, Config) if overrides else config
    except UserError:  # the file is complete only with the overrides
        written = None
    root = path.absolute().parent
    if written is None:
        return Study(root, config, draft=True, other_files=True)
    changed = changed_keys(deciding_keys(written), config)
    return Study(
        root,
        config,
        draft=bool(changed),
        set_keys=() if flat(deciding_keys(written)).keys() & changed else tuple(changed),
        other_files=_files(written) != _files(config),
        written_goal=written.goal if written.data == config.data and _goal(written) != _goal(config) else None,
    )


def _goal(config: Config) -> dict[str, Any]:
    return config.goal.model_dump(exclude_unset=True)


def _files(config: Config) -> tuple[object, ...]:
    """The keys that find the rows, the team's code and the ledger."""
    reading = config.data.model_dump(include=NOT_DECIDING["data"])
    return reading, config.split.file, config.split.function, code_references(config), config.output.ledger


def config_file(path: Path) -> Path:
    """A study's folder stands for the `config.yaml` in it. zsh leaves the `~` of `make CONFIG=~/study` to us."""
    path = path.expanduser() if path.parts[:1] == ("~",) else path
    return path / "config.yaml" if path.is_dir() else path


def load_config(path: Path | None, model: type[S], overrides: Sequence[str] = ()) -> S:
    path = path and config_file(path)
    document = Document(str(path or "--set"))
    values = _read(path, document) if path else {}
    if "compare" in values and "compare" not in model.model_fields:
        raise UserError(f"{path} describes a comparison. Run it with: netgain compare --config {path}")
    overridden = [apply_override(values, override, model) for override in overrides]
    try:
        return model.model_validate(values)
    except ValidationError as error:
        # A misspelt key also makes the right one missing, and the misspelling is the thing to fix.
        problem = min(error.errors(), key=lambda details: details["type"] != "extra_forbidden")
        raise UserError(f"{_place(problem['loc'], document, overridden)}: {_explain(problem, model)}") from None


def apply_override(values: dict[str, Any], override: str, model: type[Section]) -> Location:
    """Put one `key=value` into the nested values, and return where it went."""
    key, equals, text = (part.strip() for part in override.partition("="))
    if not equals or not key:
        raise UserError(f"--set takes key=value, as in --set search.configurations=8, but got `{override}`.")
    location = _split_key(key, model)
    for name in location[:-1]:
        if not isinstance(values.get(name), dict):
            values[name] = {}
        values = values[name]
    if text in NOTHING:
        values.pop(location[-1], None)
    else:
        values[location[-1]] = Document(f"--set {key}").parse(text) if text[0] in "[{\"'" else text
    return location


def _split_key(key: str, model: type[Section] | None) -> tuple[str, ...]:
    """Dots separate sections, but belong to the name in `data.types.emp.var.rate`."""
    name, dot, rest = key.partition(".")
    if not dot or model is None:
        return (key,)
    field = model.model_fields.get(name)
    return (name, *_split_key(rest, section_in(field.annotation) if field else model))


def _read(path: Path, document: Document) -> dict[str, Any]:
    if not path.is_file():
        raise UserError(
            f"There is no {path}. Start a study with `netgain init FILE --target COLUMN`, or choose one with --config."
        )
    if is_zipfile(path):
        raise UserError(
            f"{path} is no config. Name the study's folder or its config.yaml. A file that `netgain save` wrote is "
            "only for `netgain predict` and `netgain.load`."
        )
    values = document.parse(path.read_bytes()) or {}
    if not isinstance(values, dict):
        raise UserError(f"{path} must hold `key: value` lines, starting with `data:`.")
    if values.pop("format", FORMAT) != FORMAT:
        raise UserError(f"{path} is not in format {FORMAT}, the one that this netgain reads. Upgrade netgain.")
    return values


def _place(location: Location, document: Document, overridden: list[Location]) -> str:
    if any(location[: len(changed)] == changed or changed[:-1] == location for changed in overridden):
        return "--set"
    known = (location[:length] for length in range(len(location), 0, -1) if location[:length] in document.lines)
    return next((f"{document.name}, line {document.lines[part]}" for part in known), document.name)


def _explain(problem: ErrorDetails, model: type[Section]) -> str:
    key = dotted(problem["loc"])
    if problem["type"] == "extra_forbidden":
        return f"`{key}` is not a key. {_suggest(key, list(_all_keys(model)))}"
    if problem["type"] == "missing":
        return f"`{key}` is required{', with `path` and `target` under it' if key == 'data' else ''}. Add it."
    rule = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "value_error" and isinstance(problem["input"], dict):  # a rule across several keys
        return rule
    if problem["type"] in ("model_type", "dict_type"):
        rule = "must hold `key: value` pairs"
    elif problem["type"] == "tuple_type":
        rule = "must be a list, as in [a, b]"
    rule = rule.replace("Input should", "must").replace("valid string", "single value").partition(", unable to")[0]
    return f"`{key}` {rule.rstrip('.')}, but is {str(problem['input'])[:60]!r}."


def _suggest(key: str, keys: list[str]) -> str:
    """The nearest key of the same section, else one with that name in another section, else the section's keys."""
    section, _, name = key.lower().rpartition(".")
    beside = {other.rpartition(".")[2]: other for other in keys if other.rpartition(".")[0] == section}
    elsewhere = {other.rpartition(".")[2]: other for other in reversed(keys)}
    for names, cutoff in ((beside, 0.8), (elsewhere, 0.8), (beside, 0.55)):
        if near := difflib.get_close_matches(name, names, n=1, cutoff=cutoff):
            return f"Did you mean `{names[near[0]]}`?"
    return f"The keys here are: {', '.join(beside)}." if beside else "Remove it."


def _all_keys(model: type[Section], prefix: str = "") -> Iterator[str]:
    for name, field in model.model_fields.items():
        yield prefix + name
        if section := section_in(field.annotation):
            yield from _all_keys(section, f"{prefix}{name}.")
