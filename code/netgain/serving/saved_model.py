"""The final models on disk.

model.json                 what was learned from what, each model's threshold, and the one to ship
schema.json                how a row is parsed
fold_0/features.json, ...  how each fold encodes it
network.*, baseline_0.*    what each model learned, with a copy of the team's code for it
residuals.npz              regression: the sizes of each model's out-of-fold residuals, for prediction intervals
rows/                      only where something is fitted again: a team's transformer, or a model in `REFITTED`
"""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from netgain.base.errors import UserError
from netgain.base.files import files_digest, write_text
from netgain.base.record import Record
from netgain.base.task import Task
from netgain.config.deciding import code_references, deciding_keys
from netgain.config.reading import ReadingConfig
from netgain.config.study import Study
from netgain.data.columns import Schema, match_column
from netgain.data.encoded import fold_folder, read_features
from netgain.data.features import Features, StoredFeatures, refit_features
from netgain.data.folds import Folds
from netgain.data.source import is_url, locate
from netgain.data.team.source_files import module_digest
from netgain.evaluation.conformal import RESIDUALS, Residuals, read_residuals
from netgain.evaluation.predictions import NETWORK
from netgain.models import scratch
from netgain.models.baselines.trainer import BaselineTrainer
from netgain.models.scratch.network_model import NetworkModel
from netgain.models.seed_model import SeedModel, final_seeds
from netgain.results.baselines import BaselineSettings
from netgain.results.evaluation import EvaluationResult
from netgain.results.pipeline import PipelineResult
from netgain.serving import format_1
from netgain.serving.final_models import FinalModels
from netgain.serving.format_1_populations import Format1Trainer
from netgain.serving.model_files import read_model, write_model

FORMAT = 2
# The from-scratch models that have no weights to save.
REFITTED = {name for name, model in scratch.MODELS.items() if not issubclass(model, NetworkModel)}

LabelType = Literal["text", "float"]


class ModelCard(Record):
    format: Literal[1, 2] = 2
    task: Task
    table: str
    draft: bool
    seeds: tuple[int, ...]
    n_averaged: int  # how many folds' models predict a new row
    settings: dict[str, Any]  # the deciding keys that the user wrote
    data_digest: str | None  # of the data files' bytes
    module_digest: str | None
    reading: dict[str, Any]  # the `data` keys that also hold for new rows
    complete_columns: tuple[str, ...]  # those that had no missing value in training
    baselines: tuple[BaselineSettings, ...]
    thresholds: dict[str, float | None]  # by model, of its seeds' average
    ship: str
    label_type: LabelType | None = None  # None if the table does not say: the labels' spelling then decides


def model_folder(study: Study) -> Path:
    return study.folder("05") / "model"


def save_model(study: Study, final: FinalModels, result: EvaluationResult) -> None:
    config, pipeline, baselines = study.config, study.load(PipelineResult), result.decision.baselines
    source, folder = study.folder("00"), model_folder(study)
    write_model(final.models[NETWORK], folder / NETWORK)
    for index, settings in enumerate(baselines):
        if settings.name not in REFITTED:
            write_model(final.models[settings.name], folder / f"baseline_{index}")
    for fold, features in enumerate(final.features):
        write_text(fold_folder(folder, fold) / "features.json", features.stored.model_dump_json())
    for name in ("schema.json", *(["team_columns.json"] if pipeline.transformer else [])):
        shutil.copyfile(source / name, folder / name)
    if pipeline.transformer or any(settings.name in REFITTED for settings in baselines):
        shutil.copytree(source / "rows", folder / "rows", dirs_exist_ok=True)

    averages = {name: result.average_of(name) for name in (*(settings.name for settings in baselines), NETWORK)}
    card = ModelCard(
        task=pipeline.task,
        table=pipeline.identity.name,
        draft=study.draft,
        seeds=tuple(final_seeds(config.seed, config.evaluation.seeds)),
        n_averaged=final.n_averaged,
        settings=deciding_keys(config),
        data_digest=data_digest(study),
        module_digest=pipeline.identity.module_digest,
        reading=config.data.for_another_file().model_dump(
            mode="json", include=set(ReadingConfig.model_fields), exclude_defaults=True
        ),
        complete_columns=tuple(column.name for column in pipeline.columns if column.missing == 0),
        baselines=baselines,
        thresholds={name: next(iter(average.thresholds), None) for name, average in averages.items()},
        ship=result.ship,
        label_type=_label_type(study),
    )
    write_text(folder / "model.json", card.model_dump_json(indent=1))  # last, so that a folder with it is whole


def _label_type(study: Study) -> LabelType | None:
    """A Parquet file, unlike a CSV file, can say that its labels `1` and `2` are text, or are 1.0 and 2.0."""
    from pyarrow.parquet import read_schema

    try:
        schema = read_schema(locate(study.config.data.path or "", study.root))
    except (OSError, ValueError, UserError):  # another format, or a team's function gives the rows
        return None
    name = match_column(schema.names, study.config.data.target)
    stored = str(schema.field(name).type) if name else ""  # may be a dictionary of such values
    return "text" if "string" in stored else "float" if "float" in stored or "double" in stored else None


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
        if content["format"] > FORMAT:
            raise UserError(f"The model in {folder} was saved by a newer netgain. Upgrade netgain to open it.")
        return ModelCard.model_validate(format_1.migrate_card(content, folder) if content["format"] == 1 else content)
    except (ValueError, KeyError, TypeError) as error:
        raise _damaged(folder, error) from None


@dataclass
class SavedModel:
    """Reads each part when it is first needed, so that a baseline predicts without importing PyTorch."""

    study: Study
    card: ModelCard
    unpacked: Path | None = None  # the temporary folder of a model that came as one file
    _models: dict[str, FinalModels] = field(default_factory=dict, repr=False)

    @property
    def folder(self) -> Path:
        return self.unpacked / "model" if self.unpacked else model_folder(self.study)

    @property
    def uses_transformer(self) -> bool:
        return (self.folder / "team_columns.json").exists()

    def transformer_inputs(self) -> tuple[str, ...]:
        """The data files that the team's transformer reads, from the study's folder."""
        from netgain.data.team.transformer import load_transformer

        rows, reference = self._folds.training(0), self.study.config.features.transformer or ""
        return load_transformer(self.study.root, reference, self.folder).fit(rows.features, rows.target).inputs

    @cached_property
    def schema(self) -> Schema:
        try:
            return Schema.model_validate_json((self.folder / "schema.json").read_bytes())
        except (ValueError, FileNotFoundError) as error:
            raise _damaged(self.folder, error) from None

    def scores(self, frame: pd.DataFrame, name: str) -> np.ndarray:
        """The seeds' average for parsed rows, in the shape that `netgain.base.task` describes."""
        return np.mean(self.open(name).predict(frame)[name], axis=0)

    def residuals(self, name: str) -> Residuals:
        if not (self.folder / RESIDUALS).exists():
            raise UserError(
                "This model holds no residuals to make an interval from, as those that netgain 0.2.0 saved do not. "
                "`netgain run` in its study trains and saves it again."
            )
        try:
            return read_residuals(self.folder / RESIDUALS)[name]
        except (ValueError, KeyError, EOFError, BadZipFile) as error:
            raise _damaged(self.folder, error) from None

    def open(self, name: str) -> FinalModels:
        if not isinstance(name, str) or name not in self.card.thresholds:
            raise UserError(f"The model must be one of ship, {', '.join(self.card.thresholds)}, but is {name!r}.")
        try:
            if name not in self._models:
                self._models[name] = FinalModels(self._features, self.card.n_averaged, {name: self._read(name)})
        except (ValueError, KeyError, EOFError, BadZipFile, FileNotFoundError) as error:
            raise _damaged(self.folder, error) from None
        return self._models[name]

    def _read(self, name: str) -> list[SeedModel]:
        card, folder = self.card, self.folder
        if name == NETWORK:
            return format_1.read_networks(folder) if card.format == 1 else self._read_files(NETWORK)
        index, settings = next(pair for pair in enumerate(card.baselines) if pair[1].name == name)
        if card.format == 1 and name in scratch.FAMILIES:
            return self._fit_again(settings, Format1Trainer(card.task))
        if name in REFITTED:
            return self._fit_again(settings, BaselineTrainer(card.task))
        if card.format == 1:
            return format_1.read_baseline(folder, settings)
        return self._read_files(f"baseline_{index}")

    def _read_files(self, stem: str) -> list[SeedModel]:
        return read_model(self.folder / stem, self.card.task, self.study.root, code_references(self.study.config))

    def _fit_again(self, settings: BaselineSettings, trainer: BaselineTrainer) -> list[SeedModel]:
        folds = self._folds
        data = [
            features.encode(folds.training(fold), folds.validation(fold), settings.encoding)
            for fold, features in enumerate(self._features)
        ]
        seeds = self.card.seeds if trainer.uses_seed(settings) else self.card.seeds[:1]
        with threadpool_limits(1):  # as in training: more threads round differently
            return [trainer.fit(settings, data, seed) for seed in seeds]

    @cached_property
    def _folds(self) -> Folds:
        return format_1.read_folds(self.folder) if self.card.format == 1 else Folds.load(self.folder)

    @cached_property
    def stored_features(self) -> Sequence[StoredFeatures]:
        """Of each fold."""
        if self.card.format == 1:
            return [StoredFeatures.model_validate_json((self.folder / "features.json").read_bytes())]
        return read_features(self.folder)

    @cached_property
    def _features(self) -> list[Features]:
        stored = self.stored_features
        if not stored[0].uses_transformer:
            return list(map(Features, stored))
        config = self.study.config
        if not config.features.transformer or module_digest(self.study.root, config) != self.card.module_digest:
            raise UserError(
                "This model needs the team's transformer as it was in training, but the module or its config keys have "
                "changed since. Restore them, or train again with `netgain run`."
            )
        return with_transformer(self.study, stored, self._folds, self.folder)


def with_transformer(study: Study, stored: Sequence[StoredFeatures], folds: Folds, folder: Path) -> list[Features]:
    """No fitted object is stored, so the team's transformer, if there is one, is fitted again in each fold."""
    if (reference := study.config.features.transformer) is None:
        return list(map(Features, stored))
    from netgain.data.team.transformer import load_transformer

    transformer = load_transformer(study.root, reference, folder)
    return [refit_features(one, folds.training(fold), replace(transformer)) for fold, one in enumerate(stored)]


def _damaged(folder: Path, error: Exception) -> UserError:
    return UserError(f"The model in {folder} is damaged ({type(error).__name__}). `netgain run` saves it again.")
