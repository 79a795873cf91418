"""The final models on disk: JSON, Parquet and NumPy arrays, none of which can run code when it is read.

    model.json                    what was learned from what, and each model's threshold
    schema.json, features.json    how a row is parsed and encoded
    baselines/                    a file of arrays for each baseline
    train/, validation/           only where something must be fitted again: a team's transformer, a from-scratch model

The networks' files lie beside these.
"""

import json
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from netgain.config.deciding import deciding_keys
from netgain.config.reading import ReadingConfig
from netgain.data.columns import Schema
from netgain.data.features import Features, load_features
from netgain.data.parts import load_part
from netgain.data.source import is_url
from netgain.data.team_files import module_digest
from netgain.errors import UserError
from netgain.files import write_text
from netgain.fingerprint import files_digest
from netgain.models import scratch
from netgain.models.baseline_files import frozen_baselines, load_baseline, save_baseline
from netgain.models.baselines import FittedBaseline, fit_baseline
from netgain.record import Record
from netgain.results.baselines import BaselineSettings
from netgain.results.pipeline import PipelineResult
from netgain.results.tuning import Decision
from netgain.study import Study
from netgain.task import Task

if TYPE_CHECKING:
    from netgain.models.trained import TrainedNetwork

Models = Sequence["FittedBaseline | TrainedNetwork"]

NETWORK = "network"
CHUNK_CELLS = 20_000_000  # rows × inputs that are encoded at a time


class ModelCard(Record):
    format: Literal[1] = 1
    task: Task
    table: str
    draft: bool
    seed: int
    settings: dict[str, Any]  # the deciding keys that the user wrote
    data_digest: str | None  # of the data files' bytes
    module_digest: str | None
    reading: dict[str, Any]  # the `data` keys that also hold for new rows
    complete_columns: tuple[str, ...]  # those that had no missing value in training
    baselines: tuple[BaselineSettings, ...]
    thresholds: dict[str, float | None]  # by baseline, and for "network": the seeds' average


def model_folder(study: Study) -> Path:
    return study.folder("05") / "model"


def save_model(
    study: Study,
    *,
    task: Task,
    decision: Decision,
    networks: Sequence["TrainedNetwork"],
    thresholds: Mapping[str, float | None],
) -> None:
    """`thresholds` has each baseline's, and that of the seeds' average under "ensemble"."""
    from netgain.models.trained import save_networks

    config, pipeline = study.config, study.load(PipelineResult)
    source, folder = study.folder("00"), model_folder(study)
    folder.mkdir(parents=True, exist_ok=True)
    save_networks(networks, folder)
    as_arrays = [settings for settings in decision.baselines if settings.name not in scratch.FAMILIES]
    for baseline in frozen_baselines(study, task, as_arrays):
        save_baseline(baseline, folder / "baselines")
    for name in ("schema.json", "features.json", *(["team_columns.json"] if pipeline.transformer else [])):
        shutil.copyfile(source / name, folder / name)
    if pipeline.transformer or len(as_arrays) < len(decision.baselines):
        for name in ("train", "validation"):
            shutil.copytree(source / name, folder / name, dirs_exist_ok=True)

    card = ModelCard(
        task=task,
        table=pipeline.identity.name,
        draft=study.draft,
        seed=config.seed,
        settings=deciding_keys(config),
        data_digest=data_digest(study),
        module_digest=pipeline.identity.module_digest,
        reading=config.data.for_another_file().model_dump(
            mode="json", include=set(ReadingConfig.model_fields), exclude_defaults=True
        ),
        complete_columns=tuple(column.name for column in pipeline.columns if column.missing == 0),
        baselines=decision.baselines,
        thresholds={NETWORK if name == "ensemble" else name: value for name, value in thresholds.items()},
    )
    write_text(folder / "model.json", card.model_dump_json(indent=1))  # last, so that a folder with it is whole


def data_digest(study: Study) -> str | None:
    """Of the study's local data files. None if one is absent: predicting does not need them."""
    config = study.config
    tables = [study.root / name for name in (config.data.path, config.split.file) if name and not is_url(name)]
    paths = opened_files(study) if config.split.function else tables
    return files_digest(paths) if paths and all(path.is_file() for path in paths) else None


def opened_files(study: Study) -> list[Path]:
    """The data files that the team's split function read in stage 00."""
    listing = study.folder("00") / "inputs.json"
    return [study.root / name for name in json.loads(listing.read_bytes())] if listing.exists() else []


def read_card(folder: Path) -> ModelCard:
    try:
        content = json.loads((folder / "model.json").read_bytes())
        if content["format"] != 1:
            raise UserError(f"The model in {folder} was saved by a newer netgain. Upgrade netgain to open it.")
        return ModelCard.model_validate(content)
    except (ValueError, KeyError, TypeError) as error:
        raise _damaged(folder, error) from None


@dataclass
class SavedModel:
    """Reads each part when it is first needed, so that a baseline predicts without importing PyTorch."""

    study: Study
    card: ModelCard
    _models: dict[str, Models] = field(default_factory=dict, repr=False)

    @property
    def folder(self) -> Path:
        return model_folder(self.study)

    @cached_property
    def schema(self) -> Schema:
        try:
            return Schema.model_validate_json((self.folder / "schema.json").read_bytes())
        except (ValueError, FileNotFoundError) as error:
            raise _damaged(self.folder, error) from None

    def scores(self, frame: pd.DataFrame, name: str) -> np.ndarray:
        """Of parsed rows, in the shape that `netgain.task` describes. For "network", the seeds' average."""
        if name not in self.card.thresholds:
            raise UserError(f"The model must be one of {', '.join(self.card.thresholds)}, but is {name!r}.")
        try:
            if name not in self._models:
                self._models[name] = self._load(name)
            members, features = self._models[name], self._features
        except (ValueError, KeyError, EOFError, BadZipFile, FileNotFoundError) as error:
            raise _damaged(self.folder, error) from None
        return np.mean(predict_rows(members, features, frame), axis=0)

    def _load(self, name: str) -> Models:
        if name == NETWORK:
            from netgain.models.trained import load_networks

            return load_networks(self.folder)
        settings = next(settings for settings in self.card.baselines if settings.name == name)
        if kept := load_baseline(settings, self.folder / "baselines"):
            return [kept]
        train, validation = load_part(self.folder, "train"), load_part(self.folder, "validation")
        data = self._features.encode(train, validation, settings.encoding)
        return [fit_baseline(settings, self.card.task, data, self.card.seed)]

    @cached_property
    def _features(self) -> Features:
        features, config = load_features(self.folder), self.study.config
        if not features.stored.uses_transformer:
            return features
        if not config.features.transformer or module_digest(self.study.root, config) != self.card.module_digest:
            raise UserError(
                "This model needs the team's transformer as it was in training, but the module or its config keys have "
                "changed since. Restore them, or train again with `netgain run`."
            )
        from netgain.data.team import load_transformer

        return load_features(self.folder, load_transformer(self.study.root, config.features.transformer, self.folder))


def widest_input(models: Models, features: Features) -> int:
    return max(features.stored.encodings[model.settings.encoding].summary.width for model in models)


def predict_rows(models: Models, features: Features, frame: pd.DataFrame) -> list[np.ndarray]:
    """Each model's scores for parsed rows, which are encoded a chunk at a time to bound the memory."""
    encodings = dict.fromkeys(model.settings.encoding for model in models)
    step, chunks = max(1, CHUNK_CELLS // widest_input(models, features)), []
    for start in range(0, len(frame), step):
        inputs = {encoding: features.transform(frame.iloc[start : start + step], encoding) for encoding in encodings}
        chunks.append([model.predict(inputs[model.settings.encoding]) for model in models])
    return list(np.concatenate(chunks, axis=1, dtype=float))


def _damaged(folder: Path, error: Exception) -> UserError:
    return UserError(f"The model in {folder} is damaged ({type(error).__name__}). `netgain run` saves it again.")
