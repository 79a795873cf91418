"""The value that each deciding key takes, whether the config states it or a stage infers it."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from netgain.config.study import Study

# The stages that infer values, and where results.json holds what each one saved.
INFERRING_STAGES = {"00": "pipeline", "02": "network", "04": "tuning"}


def _start(setting: str) -> Callable[[Any], Any]:
    return lambda network: network["settings"][setting]


def _tried(read: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda tuning: sorted({read(trial["settings"]) for trial in tuning["trials"]})


def _left_out(pipeline: Any) -> list[str]:
    used = {pipeline["task"]["target"], *(column["name"] for column in pipeline["columns"])}
    return [name for name in pipeline["identity"]["columns"] if name not in used]


# A key that the config may leave open: the stage that infers it, and how to read the value from that stage's result.
# A key with a fixed default needs no entry. Results are read as plain JSON, so that an older report serves too.
INFERRED: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "data.task": ("00", lambda pipeline: "classification" if pipeline["task"]["classes"] else "regression"),
    "data.positive": ("00", lambda p: p["task"]["classes"][1] if p["task"]["kind"] == "binary" else None),
    "data.types": ("00", lambda pipeline: {column["name"]: column["kind"] for column in pipeline["columns"]}),
    "data.drop": ("00", _left_out),
    "split.folds": ("00", lambda pipeline: pipeline["folds"]),
    "goal.metric": ("00", lambda pipeline: pipeline["criterion"]["metric"]),
    "features.encodings": ("00", lambda pipeline: [encoding["name"] for encoding in pipeline["encodings"]]),
    "network.encoding": ("02", _start("encoding")),
    **{f"network.{key}": ("02", _start(key)) for key in ("hidden", "activation", "dropout", "norm")},
    "network.loss": ("02", lambda network: network["objective"]["loss"]),
    "network.log_target": ("02", lambda network: network["objective"]["log_target"]),
    "training.learning_rate": ("02", _start("learning_rate")),
    "training.gate_penalty": ("02", _start("gate_penalty")),
    "training.batch_size": ("02", _start("batch_size")),
    "training.epochs": ("02", _start("epochs")),
    "training.patience": ("02", _start("patience")),
    "training.averaging": ("02", _start("averaging")),
    "search.epochs": ("04", lambda tuning: tuning["trials"][0]["settings"]["epochs"]),
    "search.learning_rates": ("04", _tried(lambda settings: settings["learning_rate"])),
    "search.widths": ("04", _tried(lambda settings: settings["hidden"][0])),
    "search.depths": ("04", _tried(lambda settings: len(settings["hidden"]))),
    "search.norms": ("04", _tried(lambda settings: settings["norm"])),
    "search.dropouts": ("04", _tried(lambda settings: settings["dropout"])),
    "search.weight_decays": ("04", _tried(lambda settings: settings["weight_decay"])),
    "search.gate_penalties": ("04", _tried(lambda settings: settings["gate_penalty"])),
    "search.members": ("04", lambda tuning: tuning.get("decision", tuning)["network"]["members"]),
}

# A format 1 ledger holds only the written keys. These were in use then, whatever the default is now.
FORMAT_1_DEFAULTS = {"goal.margin": "1%", "split.folds": 1}


def inferred_values(results: Mapping[str, Any]) -> dict[str, Any]:
    """`results` is shaped like results.json. A key whose stage it lacks is left out."""
    values = {}
    for key, (stage, read) in INFERRED.items():
        with suppress(LookupError, TypeError):
            values[key] = read(results[INFERRING_STAGES[stage]])
    return values


def saved_results(study: Study) -> dict[str, Any]:
    """What the inferring stages last saved, shaped like results.json."""
    results = {}
    for stage, name in INFERRING_STAGES.items():
        with suppress(FileNotFoundError, ValueError):
            results[name] = json.loads((study.folder(stage) / "result.json").read_bytes())
    return results
