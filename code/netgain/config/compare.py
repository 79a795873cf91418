"""The `config.yaml` of a comparison."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from netgain.config.baselines import BaselinesConfig
from netgain.config.data import DataConfig, SplitConfig
from netgain.config.network import NetworkConfig, SearchConfig, TrainingConfig
from netgain.config.schema import Config
from netgain.config.section import Section

ALWAYS = ("dummy", "linear")  # every table gets these, so that each model has something to beat


def _plain_name(name: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", name):
        raise ValueError("must be a name of small letters, digits, - and _, as it goes into file names")
    return name


def _file_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w-]*\.(out|log|txt)", name):
        raise ValueError("must be a file name that ends in .out, .log or .txt, with no folder")
    return name


def _one_or_more(values: object) -> object:
    if values == []:
        raise ValueError("needs at least one value")
    return [values] if isinstance(values, str) else values


Name = Annotated[str, AfterValidator(_plain_name)]
Values = Annotated[tuple[str, ...], BeforeValidator(_one_or_more)]
Grid = dict[str, Values]


class SplitRule(Section):
    group: str | None = None
    """A column whose groups each stay on one side, of the folds and of the tuning rows."""
    time: str | None = None
    """A column to order by: a model is tuned and scored only on rows later than those that it learns from."""

    @model_validator(mode="after")
    def _one_rule(self) -> Self:
        if self.group and self.time:
            raise ValueError("`group` and `time` are two rules for the same choice. Keep one of them")
        return self


class TableConfig(DataConfig, SplitRule):
    path: str
    """The table: a path from this folder, or a URL."""
    credit: str | None = None
    """Who made the table, for the report."""
    models: tuple[str, ...] | None = None
    """The models to run on this table; if absent, all that suit its task."""
    grid: Grid = {}
    """Other values, on this table, for options that a model's grid names. `MODEL.option` is for one model alone."""


class ModelConfig(Section):
    family: str | None = None
    """The kind of model, such as `knn`, `network` or a label in `baselines.custom`; the entry's own name if absent."""
    label: str | None = None
    """Its name in the report."""
    grid: Grid | None = None
    """The values to try, as `option: [values]`; every combination is a setting. If absent, the pipeline's search."""
    regression_grid: Grid = {}
    """Further options, or other values, for a regression table."""
    every_setting: bool = True
    """Whether the settings that a fold did not choose are also scored on its held-out rows, for description."""
    noise: Literal["features", "cells"] | None = None
    """Shuffles a tenth of the columns, or of the cells, in all the rows that this model sees."""

    @model_validator(mode="before")
    @classmethod
    def _options_are_in_the_grid(cls, values: object) -> object:
        for key in values if isinstance(values, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(
                    f"`{key}` is not one of a model's keys ({', '.join(cls.model_fields)}). If it is an option of the "
                    f"model, write grid: {{{key}: [...]}}"
                )
        return values


class ClaimConfig(Section):
    """A statement that a quantity lies in a range. The report says whether the results bear it out."""

    text: str
    """The statement in words."""
    tables: tuple[str, ...] = Field(min_length=1)
    """It must hold on each of these."""
    models: tuple[str, ...] = Field(min_length=1)
    """It must hold for each of these."""
    quantity: Literal["score", "lead", "relative_lead", "optimism", "extra_spread"]
    """The held-out score; the lead over a rival, or its share of the rival's score; how much better the tuning score
    is than the held-out one; or how much more than a rival's the score varies between folds."""
    rivals: tuple[str, ...] = ()
    """The models that a lead or a spread is measured against, one by one."""
    metric: Literal["accuracy", "precision", "recall", "f1", "log_loss", "mae", "rmse"] | None = None
    """The table's main metric if absent."""
    above: float | None = None
    """The range's lower end."""
    below: float | None = None
    """The range's upper end."""
    most_tables: bool = False
    """Whether it is enough that it holds on more than half of the tables."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        start = f"The claim {self.text[:40]!r}"
        if self.above is None and self.below is None:
            raise ValueError(f"{start} has no range. Give it `above`, `below` or both")
        if self.above is not None and self.below is not None and self.above >= self.below:
            raise ValueError(f"{start} has an empty range. Make `above` less than `below`")
        if bool(self.rivals) == (self.quantity in ("score", "optimism")):
            raise ValueError(f"{start} is about the {self.quantity}: {'remove' if self.rivals else 'add'} `rivals`")
        if self.quantity == "optimism" and self.metric:
            raise ValueError(f"{start} is about tuning, which uses the main metric: remove `metric`")
        return self


class CompareConfig(Section):
    title: str = "A comparison of models"
    """The report's title."""
    folds: int = Field(10, ge=2)
    """How many folds each table is cut into."""
    holdout: float | None = Field(None, gt=0, lt=1)
    """In place of folds, one split that holds out this share of the rows."""
    tuning: float = Field(0.2, gt=0, lt=1)
    """The share of each fold's training rows on which its settings are chosen."""
    classification_metric: Literal["accuracy", "f1", "log_loss"] = "accuracy"
    """What chooses settings and measures gaps on a classification table."""
    regression_metric: Literal["rmse", "mae"] = "rmse"
    """The same on a regression table."""
    scaling: Literal["zscore", "minmax"] = "zscore"
    """How numeric columns are scaled. Categories are one-hot."""
    fill: Literal["overall", "per_class"] = "overall"
    """`per_class` fills a training row's gap with its class's mean or mode. Other rows always get the overall one."""
    tables: dict[Name, TableConfig] = Field(min_length=1)
    """The tables by name, each with the keys of the pipeline's `data` section."""
    models: dict[Name, ModelConfig] = {}
    """The models by name. `dummy` and `linear` always run."""
    focus: str | None = None
    """The model that the report analyses in depth: each option's effect, each fold, and its lead over all others."""
    log: Annotated[str, AfterValidator(_file_name)] | None = None
    """A text file for each fold's table of the focus model, which must be of the `backprop` family."""
    weights: bool = False
    """Whether the focus model's chosen weights and biases are saved. It must be a network."""
    claims: tuple[ClaimConfig, ...] = ()
    """Statements to check against the results."""

    @property
    def all_models(self) -> dict[str, ModelConfig]:
        return dict.fromkeys(ALWAYS, ModelConfig()) | self.models

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.holdout is not None and "folds" in self.model_fields_set:
            raise ValueError("compare.folds and compare.holdout are two ways to split. Remove one of them")
        if (self.log or self.weights) and self.focus is None:
            raise ValueError("compare.log and compare.weights are about one model. Name it in compare.focus")
        if any(self.all_models[name].family not in (None, name) or self.all_models[name].noise for name in ALWAYS):
            raise ValueError("`dummy` and `linear` are the yardsticks. For another family or noise, use another name")
        _require_known("compare.focus", [self.focus] if self.focus else [], list(self.all_models))
        for name, table in self.tables.items():
            _require_known(f"compare.tables.{name}.models", table.models or (), list(self.all_models))
            for key in table.grid:
                owner, _, option = key.rpartition(".")
                _require_known(f"compare.tables.{name}.grid", [owner] if owner else [], list(self.models))
                models = [self.models[owner]] if owner else self.models.values()
                options = [own for model in models for own in (model.grid or {}) | model.regression_grid]
                _require_known(f"compare.tables.{name}.grid", [option], list(dict.fromkeys(options)))
        for claim in self.claims:
            _require_known(f"The claim {claim.text[:40]!r}", claim.tables, list(self.tables))
            _require_known(f"The claim {claim.text[:40]!r}", claim.models + claim.rivals, list(self.all_models))
        return self


def _require_known(where: str, names: tuple[str, ...] | list[str], known: list[str]) -> None:
    if unknown := [name for name in names if name not in known]:
        raise ValueError(f"{where} names {unknown[0]!r}, which is not one of: {', '.join(known) or '(none)'}")


class ReportLanguage(Section):
    language: Literal["en", "pt"] = "en"
    """A comparison is written in English, and says so if this asks for another language."""


class ComparisonFile(Section):
    format: Literal["1", 1] = 1
    """The version of this file's format."""
    seed: int = Field(42, ge=0, lt=2**32)
    """Fixes the folds and every random choice after them."""
    workers: int | None = Field(None, ge=1)
    """How many processes train side by side; all cores if absent. It never changes a result."""
    scheduler: str | None = None
    """A Dask scheduler's address. If given, jobs run on its workers."""
    compare: CompareConfig
    split: SplitRule = SplitRule()
    baselines: BaselinesConfig = BaselinesConfig()
    network: NetworkConfig = NetworkConfig()
    training: TrainingConfig = TrainingConfig()
    search: SearchConfig = SearchConfig()
    report: ReportLanguage = ReportLanguage()

    def pipeline_config(self, name: str) -> Config:
        """One table as the pipeline would be told of it. Its own `group` or `time` comes before `split`."""
        table = self.compare.tables[name]
        rule = table if table.group or table.time else self.split
        shared = {key: getattr(self, key) for key in ("seed", "baselines", "network", "training", "search")}
        return Config(data=table, split=SplitConfig(group=rule.group, time=rule.time), **shared)
