"""The deciding keys: those that can change a result for the same parsed table and split."""

from collections.abc import Mapping, Sequence
from typing import Any

from netgain.config.reading import ReadingConfig
from netgain.config.schema import Config

# How a file is found and read shows in the table's digest, and a path in the digest of what it points to.
_READING = set(ReadingConfig.model_fields) - {"types", "missing", "missing_in", "year_first", "last_year", "match_case"}
NOT_DECIDING: dict[str, Any] = {
    **dict.fromkeys(("format", "workers", "scheduler", "device", "analysis", "report", "output"), True),
    "data": _READING,
    "split": {"file", "function", "random"},
}

# Keys whose value may be `path.py:name`, or a mapping of labels to such.
CODE_KEYS = ("features.transformer", "network.module", "network.loss", "baselines.custom")
# Keys that name columns or a class, which may be written in any case.
NAME_KEYS = (
    *("data.target", "data.positive", "data.drop", "data.keep", "data.types", "data.missing_in"),
    *("split.column", "split.group", "split.time"),
)
# The order of any other list decides nothing.
ORDERED_KEYS = ("data.bins", "network.hidden")


def deciding_keys(config: Config, *, written_only: bool = True) -> dict[str, Any]:
    """By section. Those that the user wrote, so that a changed default is a change of code and not of their mind."""
    keys = config.model_dump(mode="json", exclude=NOT_DECIDING, exclude_unset=written_only)
    for section, name in (key.split(".") for key in CODE_KEYS):
        if name in keys.get(section, {}):
            keys[section][name] = _without_path(keys[section][name])
    return {key: value for key, value in keys.items() if value != {}}


def default_keys() -> dict[str, Any]:
    return deciding_keys(Config.model_validate({"data": {"path": "any", "target": "any"}}), written_only=False)


def changed_keys(written: dict[str, Any], config: Config) -> list[str]:
    """Where `config` means something else than keys written earlier. Spelling out a default changes nothing."""
    earlier = flat(default_keys()) | flat(written)
    return [key for key, value in flat(deciding_keys(config, written_only=False)).items() if earlier[key] != value]


def same_decisions(written: dict[str, Any], config: Config) -> bool:
    return not changed_keys(written, config)


def flat(keys: Mapping[str, Any], names: Sequence[str] = ()) -> dict[str, Any]:
    """By dotted key, with each value in one spelling. `names` are the table's columns and classes."""
    pairs: dict[str, Any] = {}
    for section, body in keys.items():
        is_section = isinstance(body, dict) and "." not in section
        pairs |= {f"{section}.{key}": value for key, value in body.items()} if is_section else {section: body}
    return {key: _one_spelling(key, value, names) for key, value in pairs.items()}


def code_references(config: Config) -> dict[str, str]:
    """Each `path.py:name` of the deciding keys, by its dotted key."""
    references: dict[str, Any] = {}
    for key in CODE_KEYS:
        section, name = key.split(".")
        value = getattr(getattr(config, section), name, None)
        references |= (
            {f"{key}.{label}": one for label, one in value.items()} if isinstance(value, dict) else {key: value}
        )
    return {key: value for key, value in references.items() if ".py:" in (value or "")}


def with_values(config: Config, values: Mapping[str, Any]) -> Config:
    """As if these `section.key`s were written, or, for a value of None, not written."""
    written = config.model_dump(exclude_unset=True)
    for key, value in values.items():
        section, name = key.split(".")
        others = {other: kept for other, kept in written.pop(section, {}).items() if other != name}
        if body := others if value is None else others | {name: value}:
            written[section] = body
    return Config.model_validate(written)


def _without_path(value: Any) -> Any:
    """A file counts by its content. That cannot tell which of its functions is used, so the name stays."""
    if isinstance(value, dict):
        return {label: _without_path(reference) for label, reference in value.items()}
    return value and value.rpartition(":")[2]


def _one_spelling(key: str, value: Any, names: Sequence[str]) -> Any:
    if key in NAME_KEYS and value:
        exact, by_letters = set(names), {_letters(name): name for name in names}

        def spelled(name: str) -> str:
            return name if name in exact else by_letters.get(_letters(name), _letters(name))

        if isinstance(value, dict):
            return {spelled(name): entry for name, entry in value.items()}
        value = spelled(value) if isinstance(value, str) else list(map(spelled, value))
    if key == "features.encodings":
        value = ["plain", *value]
    return sorted(set(value)) if isinstance(value, list) and key not in ORDERED_KEYS else value


def _letters(name: str) -> str:
    return "".join(name.casefold().replace("_", " ").split())
