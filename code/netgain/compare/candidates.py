"""From the config's models to what the pipeline's search needs: a trainer, the first settings, and axes to walk."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from inspect import signature

import numpy as np
from pydantic import ValidationError

from netgain.base.errors import UserError
from netgain.base.jobs import InTurn
from netgain.compare.preparation import encode, typed_parts
from netgain.compare.tables import Dataset
from netgain.config.compare import ALWAYS, CompareConfig, ComparisonFile, ModelConfig
from netgain.config.network import NetworkConfig, TrainingConfig
from netgain.data.features import PLAIN
from netgain.data.team.code_copy import CodeCopy
from netgain.models import scratch
from netgain.models.baselines.families import FAMILIES
from netgain.models.baselines.trainer import BaselineTrainer
from netgain.models.network.checks import first_losses, read_code
from netgain.models.network.defaults import searchable, starting_settings
from netgain.models.network.objective import choose_objective
from netgain.models.network.recipe import NetworkCode
from netgain.models.network.trainer import NetworkTrainer
from netgain.models.scratch.network_model import NetworkModel
from netgain.models.seed_model import Settings
from netgain.results.baselines import BaselineSettings, Setting
from netgain.results.network import MODULE_OPTIONS
from netgain.selection.baseline_choices import BUDGET, family_axes
from netgain.selection.network_choices import network_axes, within
from netgain.selection.search import Axis

Grid = Mapping[str, list[Setting]]
NETWORK_OPTIONS = (*MODULE_OPTIONS, *TrainingConfig.model_fields)


@dataclass(frozen=True)
class Candidate:
    """One model of the config, on one table. A grid is a search with no axes, which tries only its first settings."""

    label: str
    family: str
    config: ModelConfig
    trainer: BaselineTrainer | NetworkTrainer
    first: tuple[Settings, ...]
    axes: tuple[Axis, ...]
    budget: int

    def stops_early(self, settings: Settings) -> bool:
        """Such a model keeps the tuning rows to stop on. To any other, validation rows only serve to draw a curve."""
        return self.family == "boosting" or options_of(settings).get("patience") is not None


def options_of(settings: Settings) -> dict[str, Setting]:
    """As a grid would spell them."""
    if isinstance(settings, BaselineSettings):
        return settings.options
    return {name: getattr(settings, name) for name in NETWORK_OPTIONS} | {"hidden": "-".join(map(str, settings.hidden))}


def check_families(file: ComparisonFile) -> None:
    config, known = file.compare, [*FAMILIES, "network", *file.baselines.custom]
    families = {name: model.family or name for name, model in config.all_models.items()}
    for name, family in families.items():
        if family not in known:
            raise UserError(
                f"compare.models.{name} must be named after a family or have a `family` key with one "
                f"({', '.join(known)}), but {family!r} is none."
            )
    if idle := [label for label in (*file.baselines.extra, *file.baselines.custom) if label not in families.values()]:
        raise UserError(f"No model is of the family {idle[0]}. Add `NAME: {{family: {idle[0]}}}` to compare.models.")
    idle = [key for key in ("network", "training", "search") if key in file.model_fields_set]
    if idle and "network" not in families.values():
        raise UserError(f"`{idle[0]}` sets up the family network. Add `network: {{}}` to compare.models, or remove it.")
    focus = families.get(config.focus or "", "")
    if config.log and focus != "backprop":
        raise UserError(f"compare.log lists epochs, so compare.focus must be a backprop model, but is {focus}.")
    if config.weights and not issubclass(scratch.MODELS.get(focus, object), NetworkModel):
        raise UserError(f"compare.weights needs compare.focus to be a from-scratch network, but it is {focus}.")


def candidates_for(dataset: Dataset, config: CompareConfig, labels: Mapping[str, str]) -> dict[str, Candidate]:
    table, task, candidates = config.tables[dataset.name], dataset.task, dict[str, Candidate]()
    for name, model in config.all_models.items():
        family = model.family or name
        if table.models is not None and name not in (*ALWAYS, *table.models):
            continue
        if family in FAMILIES and task.kind not in FAMILIES[family].kinds:
            if table.models is None:
                continue
            raise UserError(f"{family} cannot do {task.name}. Remove {name} from `models`.")
        texts = (model.grid or {}) | ({} if task.is_classification else model.regression_grid)
        texts = {key: table.grid.get(f"{name}.{key}") or table.grid.get(key, own) for key, own in texts.items()}
        grid = {option: [_typed(text) for text in own] for option, own in texts.items()}
        try:
            if family == "network":
                candidates[name] = _network(dataset, labels[name], model, grid, config)
            else:
                candidates[name] = _baseline(dataset, labels[name], family, model, grid)
        except ValueError as error:
            raise UserError(f"compare.models.{name}.grid: {_explained(error).rstrip('.')}.") from None
    return candidates


def _baseline(dataset: Dataset, label: str, name: str, model: ModelConfig, grid: Grid) -> Candidate:
    task, root, custom = dataset.task, dataset.study.root, dataset.study.config.baselines.custom
    code = {name: CodeCopy.of(root, f"baselines.custom.{name}", custom[name])} if name in custom else {}
    trainer = BaselineTrainer(task, code)
    family = trainer.family(name)
    if name in scratch.MODELS:
        _require_options(grid, name, list(scratch.MODELS[name].options_type.model_fields))
    else:
        options = [] if code else list(signature(family.build).parameters)
        _require_options(grid, name, [option for option in options if option not in ("task", "seed", *family.blocks)])
    defaults = family.grid(task)[0] if model.grid is None else {}
    merged = [
        {**a, **defaults, **b} for a in family.objectives(task, dataset.metric) for b in scratch.combinations(grid)
    ]
    for own in merged if grid else ():
        built = family.build(task, 0, **own)
        try:
            if name not in scratch.MODELS:  # a library checks its options only when it fits
                built.fit(np.eye(12), np.arange(12) % 2)
        except Exception as error:  # each has errors of its own
            raise ValueError(f"{name} cannot use {own}: {error}") from None
    first = tuple(BaselineSettings(name=name, encoding=PLAIN, options=own) for own in merged)
    axes = tuple(axis for axis in family_axes(family, task) if model.grid is None and axis.name not in grid)
    return Candidate(label, name, model, trainer, first, axes, len(first) + BUDGET)


def _network(dataset: Dataset, label: str, model: ModelConfig, grid: Grid, config: CompareConfig) -> Candidate:
    """As stage 02 starts it. A grid's options are keys of the sections `network` and `training`."""
    _require_options(grid, "network", list(NETWORK_OPTIONS))
    own, code, fold = dataset.study.config, NetworkCode.of(dataset.study), dataset.folds[0]
    data = encode(typed_parts(dataset, fold.fitting, fold.tuning), dataset.task, config, None, own.seed).data
    defaults, first = read_code(code, InTurn()), []
    for options in scratch.combinations(grid):
        module = {key: _module_value(key, value) for key, value in options.items() if key in MODULE_OPTIONS}
        loop = {key: value for key, value in options.items() if key not in MODULE_OPTIONS}
        sections = {
            "network": NetworkConfig.model_validate(own.network.model_dump(exclude_unset=True) | module),
            "training": TrainingConfig.model_validate(own.training.model_dump() | loop),
        }
        rows, width = data.x_train.shape
        first.append(starting_settings(own.model_copy(update=sections), rows, {PLAIN: width}, defaults))
    objective = choose_objective(dataset.task, dataset.metric, data.y_train, own.network)
    trainer = NetworkTrainer(dataset.task, objective, code)
    seen = first_losses(trainer, first[0], [data], own.seed).architecture  # which refuses the usual mistakes
    first = [settings if "Gate" in seen.kinds else settings.changed(gate_penalty=0.0) for settings in first]
    if grid or model.grid is not None:
        return Candidate(label, "network", model, trainer, tuple(first), (), len(first))
    axes = tuple(network_axes(first[0], [PLAIN], searchable(defaults, seen), own.search))
    start = within(axes, first[0])
    return Candidate(label, "network", model, trainer, (start,), axes, own.search.configurations)


def _module_value(option: str, value: Setting) -> object:
    return str(value).split("-") if option == "hidden" else "none" if value is None else value


def _typed(text: str) -> Setting:
    """The loader gives every value as text."""
    for convert in (int, float):
        with suppress(ValueError):
            return convert(text)
    return {"true": True, "false": False, "none": None}.get(text.lower(), text)


def _require_options(grid: Grid, family: str, known: list[str]) -> None:
    if unknown := [option for option in grid if option not in known]:
        raise ValueError(f"{unknown[0]} is not an option of {family}. Its options are: {', '.join(known) or 'none'}")


def _explained(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    problem = error.errors()[0]
    rule = problem["msg"].removeprefix("Value error, ").replace("Input should", "It must")
    if problem["loc"][:1] == ("hidden",):  # pydantic would quote its regular expression
        rule = "Give the layers' widths, such as 20 or 64-64; a from-scratch network takes 0 for no hidden layer"
    return f"{problem['loc'][0]} cannot be {problem['input']!r}. {rule}" if problem["loc"] else rule
