"""The deciding keys: those that can change a result for the same parsed table and split."""

from typing import Any

from pydantic import ValidationError

from netgain.config.reading import ReadingConfig
from netgain.config.schema import Config

# How a file is found and read shows in the table's digest, and a path in the digest of what it points to.
_READING = set(ReadingConfig.model_fields) - {"types", "missing", "missing_in"}
NOT_DECIDING: dict[str, Any] = {
    **dict.fromkeys(("format", "workers", "scheduler", "device", "analysis", "report", "output"), True),
    "data": _READING,
    "split": {"file", "function"},
}


def deciding_keys(config: Config) -> dict[str, Any]:
    """Only those that the user wrote, so that a changed default is a change of code and not of the user's mind."""
    written = _decisions(config, exclude_unset=True)
    return {key: value for key, value in written.items() if value != {}}


def same_decisions(written: dict[str, Any], config: Config) -> bool:
    """Whether keys written earlier mean what `config` means. Spelling out a default changes nothing."""
    try:
        earlier = Config.model_validate(written | {"data": written["data"] | {"path": "any"}})
    except (ValidationError, KeyError, TypeError):
        return False
    return _decisions(earlier) == _decisions(config)


def _decisions(config: Config, *, exclude_unset: bool = False) -> dict[str, Any]:
    keys = config.model_dump(mode="json", exclude=NOT_DECIDING, exclude_unset=exclude_unset)
    if config.features.transformer:  # a module's digest cannot tell which of its functions is used
        keys["features"]["transformer"] = config.features.transformer.rpartition(":")[2]
    return keys
