"""Whether a study repeats a recorded look, and if not, what differs.

A look is identified by the table, the split, the team's code, and the values that the deciding keys take.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from netgain.base.fact import Fact
from netgain.base.task import METRICS_BY_KIND
from netgain.config.deciding import deciding_keys, default_keys, flat
from netgain.config.study import Study
from netgain.results.drafts import Draft
from netgain.results.ledger import Look
from netgain.results.pipeline import Identity, PipelineResult
from netgain.run.in_use import FORMAT_1_DEFAULTS, INFERRED, inferred_values, saved_results
from netgain.run.own_code import FILE_OF, MODULES, own_code

CRITERION_KEYS = ("data.task", "data.positive", "goal.metric", "goal.margin")
TARGET_KEYS = ("data.target", "data.labels", "data.bins")


@dataclass(frozen=True)
class Settings:
    """The deciding keys of a study or of a look, by dotted name."""

    written: dict[str, Any]
    in_use: dict[str, Any]  # written or not; a key is absent while its value is unknown

    @classmethod
    def of_study(cls, study: Study, pipeline: PipelineResult, *, trained: bool = True) -> Self:
        """Before stages 02 and 04 have run, what they last saved may be of other settings."""
        results = (saved_results(study) if trained else {}) | {"pipeline": pipeline.model_dump(mode="json")}
        written = flat(deciding_keys(study.config), _names(pipeline))
        fixed = flat(deciding_keys(study.config, written_only=False), _names(pipeline))
        in_use = {key: value for key, value in fixed.items() if key in written or key not in INFERRED}
        in_use |= flat(inferred_values(results), _names(pipeline))
        in_use["data.types"] = in_use.get("data.types", {}) | fixed["data.types"]
        return cls(written, in_use)

    @classmethod
    def of_look(cls, look: Look, study: Study, pipeline: PipelineResult) -> Self:
        in_use = look.in_use
        if not in_use:  # format 1, whose report and results tell what the ledger does not
            in_use = inferred_values(report_of(look, study)) | FORMAT_1_DEFAULTS
            for outcome in look.outcomes[:1]:
                task = "regression" if outcome.metric in METRICS_BY_KIND["regression"] else "classification"
                in_use |= {"goal.metric": outcome.metric, "data.task": task}
        written = flat(look.settings, _names(pipeline))
        return cls(written, flat(in_use, _names(pipeline)) | ({} if look.in_use else written))

    def values(self, key: str) -> list[Any]:
        return [source[key] for source in (self.written, self.in_use) if key in source]

    def shown(self, key: str) -> Fact:
        values = self.values(key)
        return Fact.of("key_value", text=_text(values[0]) if values else None, written=key in self.written)

    def difference(self, now: "Settings", key: str) -> Fact:
        return Fact.of("changed_key", key=key, then=self.shown(key), now=now.shown(key))


def differences(study: Study, pipeline: PipelineResult, looks: tuple[Look, ...], *, trained: bool) -> list[list[Fact]]:
    """For each look, each thing that differs. Unless `trained`, only those that are certain by now."""
    if not looks:
        return []
    now, code = Settings.of_study(study, pipeline, trained=trained), own_code(study)
    return [
        [
            *row_differences(look, pipeline.identity),
            *_in_code(look, pipeline, code),
            *_in_keys(look, study, pipeline, now, trained),
        ]
        for look in looks
    ]


def criterion_to_keep(study: Study, pipeline: PipelineResult, looks: tuple[Look, ...]) -> dict[str, Any]:
    """What was inferred for the last look at this very target, where this netgain infers something else."""
    now = Settings.of_study(study, pipeline, trained=False)
    for look in reversed(looks):
        then = Settings.of_look(look, study, pipeline)
        open_keys = [key for key in CRITERION_KEYS if key not in then.written | now.written]
        same_target = all((then.written.get(key) or None) == (now.written.get(key) or None) for key in TARGET_KEYS)
        same_task = "data.task" in open_keys or then.in_use.get("data.task") == now.in_use["data.task"]
        if look.table_digest == pipeline.identity.table_digest and same_target and same_task:
            return {key: then.in_use[key] for key in open_keys if then.in_use.get(key) not in (None, now.in_use[key])}
    return {}


def final_reports(study: Study) -> dict[Path, dict[str, Any]]:
    """Each final results.json that can be read, whichever release wrote it, by its folder."""
    reports = {}
    for folder in study.final_report_folders.values():
        with suppress(FileNotFoundError, ValueError, TypeError):
            reports[folder] = dict(json.loads((folder / "results.json").read_bytes()))
    return reports


def report_of(look: Look, study: Study) -> dict[str, Any]:
    """Empty unless the final report is of this look."""
    identity = look.model_dump(mode="json", include={"date", "reason", "table_digest", "split_digest", "settings"})
    for report in final_reports(study).values():
        with suppress(LookupError, TypeError):
            if identity.items() <= report["history"]["looks"][report["look"] - 1].items():
                return report
    return {}


def row_differences(then: Look | Draft, now: Identity | Draft) -> Iterator[Fact]:
    if then.table_digest != now.table_digest:
        yield Fact.of("changed_table", then=then.table_digest[:8], now=now.table_digest[:8])
    if then.split_digest != now.split_digest:
        yield Fact.of("changed_split")


def _in_code(look: Look, pipeline: PipelineResult, code: dict[str, str]) -> Iterator[Fact]:
    recorded = look.code
    if MODULES not in recorded:  # format 1 knows the module by the digest of its text
        recorded = recorded | {MODULES: look.module_digest or ""}
        code = code | {MODULES: pipeline.identity.module_digest or ""}
    return code_differences(recorded, code)


def code_differences(recorded: dict[str, str], code: dict[str, str]) -> Iterator[Fact]:
    for name in recorded | code:
        then, now = recorded.get(name), code.get(name)
        if then == now:
            continue
        if name == MODULES:
            yield Fact.of("changed_module")
        elif name.startswith(FILE_OF):
            yield Fact.of("changed_named_file", key=name.removeprefix(FILE_OF))
        else:
            yield Fact.of("changed_file", file=name, then=bool(then), now=bool(now))


def _in_keys(look: Look, study: Study, pipeline: PipelineResult, now: Settings, trained: bool) -> Iterator[Fact]:
    then, defaults = Settings.of_look(look, study, pipeline), flat(default_keys())
    # What a key that the look left open stands for in this netgain, which may not be what it stood for then.
    today = defaults | flat(inferred_values(report_of(look, study)), _names(pipeline))
    for key in defaults:
        if key in then.written and key in now.written:
            same = then.written[key] == now.written[key]
        elif key in CRITERION_KEYS and key in then.in_use:
            same = then.in_use[key] == now.in_use[key]
        elif key not in then.written and key not in now.written:
            same = True  # a changed default is changed code, and so a revision
        elif not trained and key in INFERRED and INFERRED[key][0] != "00":
            same = True  # too early to tell
        else:
            earlier = then.values(key) + ([] if key in then.written else [today[key]])
            same = any(value in earlier for value in now.values(key))
        if not same:
            yield then.difference(now, key)


def _names(pipeline: PipelineResult) -> tuple[str, ...]:
    return (*pipeline.task.classes, *pipeline.identity.columns)


def _text(value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 200 else f"{text[:200]}…"
