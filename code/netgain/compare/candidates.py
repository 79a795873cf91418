"""From the config's models to the settings that each tries on a table."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from inspect import signature

import numpy as np
from pydantic import ValidationError

from netgain.config.compare import ALWAYS, CompareConfig, ModelConfig, TableConfig
from netgain.errors import UserError
from netgain.models import scratch
from netgain.models.baselines import FAMILIES
from netgain.models.scratch.backprop import Backprop
from netgain.models.scratch.network_model import NetworkModel
from netgain.results.baselines import Setting
from netgain.task import Task

Options = Mapping[str, Setting]

NOISE_LABELS = {"features": "10% of columns shuffled", "cells": "10% of cells shuffled"}


@dataclass(frozen=True)
class Candidate:
    """One model of the config, on one table."""

    name: str
    label: str
    family: str
    settings: tuple[Options, ...]
    config: ModelConfig

    def values(self, option: str) -> list[Setting]:
        return list(dict.fromkeys(options.get(option) for options in self.settings))

    def edges(self, setting: int) -> list[str]:
        """The options for which this setting has the least or the greatest of several numbers."""
        found = []
        for option in self.varied:
            numbers = [
                value for value in self.values(option) if isinstance(value, int | float) and not isinstance(value, bool)
            ]
            if len(numbers) > 1 and self.settings[setting].get(option) in (min(numbers), max(numbers)):
                found.append(option)
        return found

    @property
    def varied(self) -> list[str]:
        return [option for option in self.options if len(self.values(option)) > 1]

    @property
    def options(self) -> list[str]:
        return list(dict.fromkeys(option for options in self.settings for option in options))

    @property
    def setting_names(self) -> list[str]:
        """Each setting by the options that set it apart."""
        shown = self.varied or self.options
        return [" ".join(f"{k}={options[k]}" for k in shown if k in options) or "default" for options in self.settings]


def main_metric(task: Task, config: CompareConfig) -> str:
    return config.classification_metric if task.is_classification else config.regression_metric


def check_families(config: CompareConfig) -> None:
    for name, model in config.all_models.items():
        if (model.family or name) not in FAMILIES:
            raise UserError(
                f"compare.models.{name} must be named after a family or have a `family` key with one "
                f"({', '.join(FAMILIES)}), but {model.family or name!r} is none."
            )
    if config.focus is not None:
        family = config.all_models[config.focus].family or config.focus
        kind = scratch.MODELS.get(family, object)
        if config.log and kind is not Backprop:
            raise UserError(f"compare.log lists epochs, so compare.focus must be a backprop model, but is {family}.")
        if config.weights and not issubclass(kind, NetworkModel):
            raise UserError(f"compare.weights needs compare.focus to be a from-scratch network, but it is {family}.")


def candidates_for(table: TableConfig, task: Task, config: CompareConfig) -> tuple[Candidate, ...]:
    candidates: list[Candidate] = []
    for name, model in config.all_models.items():
        family_name = model.family or name
        family = FAMILIES[family_name]
        if table.models is not None and name not in (*ALWAYS, *table.models):
            continue
        if task.kind not in family.kinds:
            if table.models is None:
                continue
            raise UserError(f"{family.label(task)} cannot do {task.name}. Remove {name} from `models`.")
        grid = (model.grid or {}) | ({} if task.is_classification else model.regression_grid)
        grid |= {option: values for option, values in table.grid.items() if option in grid}
        typed = {option: [_typed(value) for value in values] for option, values in grid.items()}
        objectives = family.objectives(task, main_metric(task, config))
        defaults = family.grid(task) if model.grid is None else [{}]
        merged = [{**a, **b, **c} for a in objectives for b in defaults for c in scratch.combinations(typed)]
        settings = tuple({tuple(options.items()): options for options in merged}.values())
        for options in settings if grid else ():
            _check_options(name, family_name, task, options)
        label = model.label or ", ".join([family.label(task), *([NOISE_LABELS[model.noise]] if model.noise else [])])
        if any(label == other.label for other in candidates):
            label = f"{label} ({name})"
        candidates.append(Candidate(name, label, family_name, settings, model))
    return tuple(candidates)


def _typed(text: str) -> Setting:
    """The loader gives every value as text."""
    for convert in (int, float):
        with suppress(ValueError):
            return convert(text)
    return {"true": True, "false": False, "none": None}.get(text.lower(), text)


def _check_options(name: str, family: str, task: Task, options: Options) -> None:
    build, start = FAMILIES[family].build, f"compare.models.{name}.grid"
    if family in scratch.MODELS:
        known = list(scratch.MODELS[family].options_type.model_fields)
    else:
        known = [option for option in signature(build).parameters if option not in ("task", "seed", "one_hot")]
    if unknown := [option for option in options if option not in known]:
        raise UserError(f"{start}: {unknown[0]} is not an option of {family}. Its options are: {', '.join(known)}.")
    try:
        model = build(task, 0, **options)
        if family not in scratch.MODELS:  # scikit-learn checks its options only when it fits
            model.fit(np.eye(12), np.arange(12) % 2)
    except ValidationError as error:
        problem = error.errors()[0]
        subject = f"{problem['loc'][0]} cannot be {problem['input']!r}. " if problem["loc"] else ""
        rule = problem["msg"].removeprefix("Value error, ").replace("Input should", "It must")
        if problem["loc"] == ("hidden",):  # pydantic would quote its regular expression
            rule = "Give the layers' widths, such as 20 or 64-64, or 0 for no hidden layer"
        raise UserError(f"{start}: {subject}{rule.rstrip('.')}.") from None
    except (TypeError, ValueError, ArithmeticError) as error:
        raise UserError(f"{start}: {family} cannot use {dict(options)}: {error}.") from None
