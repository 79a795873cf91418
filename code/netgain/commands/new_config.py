"""The text of a new study's `config.yaml`: the keys that were decided, and the likeliest others as comments."""

from collections.abc import Sequence
from typing import Any

from netgain.base.phrases import yaml_text
from netgain.base.task import METRICS_BY_KIND, Task
from netgain.config.schema import Config, GoalConfig

COMMENT_COLUMN = 34

# For each section's key: the value to show while it is not set, and its comment.
Hints = dict[str, dict[str, tuple[Any, str]]]


def config_text(values: dict[str, Any], task: Task, metric: str, disguised: Sequence[str]) -> str:
    """`values` are nested as the config is, with text for every number."""
    hints = _hints(task, metric, [*_as_list(values["data"].get("drop", [])), *disguised], bool(disguised))
    lines = [
        "format: 1",
        _line("seed", values.get("seed", "42"), "with the EDA's seed and share, the split is the EDA's"),
    ]
    for name in Config.model_fields:
        given = values.get(name, {})
        if not isinstance(given, dict):
            lines += [] if name in ("format", "seed") else [_line(name, given)]
        elif given or name in hints:
            known = hints.get(name, {})
            lines += ["", f"{name}:"]
            for key in known | given:
                example, comment = known.get(key, ("", ""))
                lines.append(
                    _line(f"  {key}", given[key], comment) if key in given else _line(f"  # {key}", example, comment)
                )
    return "\n".join(lines) + "\n"


def _hints(task: Task, metric: str, drop: list[str], is_disguised: bool) -> Hints:
    others = [other for other in METRICS_BY_KIND[task.kind] if other != metric][:3]
    hints: Hints = {
        "data": {
            "path": ("", "from this folder, or a URL"),
            "target": ("", ""),
            "task": ("", "classification or regression"),
            "drop": (
                drop,
                "the target in disguise: the run stops until these go" if is_disguised else "columns to leave out",
            ),
        },
        "split": {
            "test": ("0.2", "or column:, file:, group:, time: or function:"),
            "validation": ("0.2", "a share of the training rows"),
        },
        "goal": {
            "metric": (metric, f"or {', '.join(others)}"),
            "margin": (GoalConfig().margin, "over the best baseline; relative with %, else absolute"),
        },
        "report": {
            "table": ("", "the table that this section describes"),
            "dataset": ("https://...", "where it comes from"),
            "team": (["First Last"], ""),
            "ai_use": ("netgain, which AI models wrote, ran the study and wrote its text", "add any other use"),
        },
    }
    if task.kind == "binary":
        hints["data"]["positive"] = (task.classes[1], "the rarer class if absent")
        hints["costs"] = {"false_positive": ("1", "their ratio sets the threshold"), "false_negative": ("1", "")}
    return hints


def _as_list(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def _line(key: str, value: Any, comment: str = "") -> str:
    line = f"{key}: {_flow(value)}"
    return f"{line:<{COMMENT_COLUMN - 2}}  # {comment}" if comment else line


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{{', '.join(f'{yaml_text(key)}: {_flow(item)}' for key, item in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_flow, value))}]"
    return "null" if value is None else yaml_text(value)
