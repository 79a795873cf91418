"""One model's seeds as files: a description in JSON, and what was learned as NumPy arrays."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from netgain.base.files import atomic, write_text
from netgain.base.record import Record
from netgain.base.task import Task
from netgain.data.team.code_copy import CodeCopy
from netgain.models.baselines.arrays import ArrayModel
from netgain.models.baselines.custom import Custom
from netgain.models.baselines.trainer import FoldBaseline
from netgain.models.network.objective import Head
from netgain.models.network.trainer import FoldNetwork
from netgain.models.scratch.backprop import Backprop
from netgain.models.scratch.feedforward import Design, Network
from netgain.models.scratch.network_model import NetworkModel
from netgain.models.seed_model import FoldModel, SeedModel, Settings
from netgain.models.target_scale import TargetScale
from netgain.results.network import NetworkSettings
from netgain.serving.pickle_paths import with_paths, without_paths

Arrays = dict[str, np.ndarray]


class Description(Record):
    settings: Settings
    seeds: int
    folds: int
    class_rows: tuple[int, ...]
    code: CodeCopy | None  # the team's network or estimator, as it was in training


def write_model(seeds: Sequence[SeedModel], path: Path) -> None:
    """`path` has no suffix. The arrays' names start with their seed and fold."""
    first = seeds[0].folds[0]
    code = first.module if isinstance(first, FoldNetwork) else getattr(getattr(first, "model", None), "code", None)
    description = Description(
        settings=seeds[0].settings,
        seeds=len(seeds),
        folds=len(seeds[0].folds),
        class_rows=seeds[0].class_rows.tolist(),
        code=code,
    )
    arrays = {
        f"{seed}/{fold}/{name}": array
        for seed, model in enumerate(seeds)
        for fold, one in enumerate(model.folds)
        for name, array in _to_arrays(one).items()
    }
    write_text(path.with_suffix(".json"), description.model_dump_json(indent=1))
    with atomic(path.with_suffix(".npz")) as temporary:
        np.savez(temporary, allow_pickle=False, **arrays)


def read_model(path: Path, task: Task, root: Path, references: Mapping[str, str] | None = None) -> list[SeedModel]:
    """`references` name the team's code, as the config of the study in `root` does."""
    about = Description.model_validate_json(path.with_suffix(".json").read_bytes())
    if about.code is not None:
        about = about.model_copy(update={"code": about.code.found_in(root, references or {})})
    with np.load(path.with_suffix(".npz"), allow_pickle=False) as file:
        arrays = dict(file)
    return [
        SeedModel(
            about.settings,
            tuple(_from_arrays(_under(arrays, f"{seed}/{fold}/"), about, task) for fold in range(about.folds)),
            np.array(about.class_rows),
        )
        for seed in range(about.seeds)
    ]


def baseline_from_arrays(arrays: Arrays, model: FoldModel | None = None) -> FoldBaseline:
    scale = TargetScale.model_validate_json(arrays["scale"].item()) if "scale" in arrays else None
    return FoldBaseline(model or ArrayModel.from_arrays(arrays), scale, arrays["class_rows"])


def _to_arrays(one: FoldModel) -> Arrays:
    if isinstance(one, FoldNetwork):
        weights = {
            f"{member}/{name}": array for member, state in enumerate(one.members) for name, array in state.items()
        }
        return weights | {"inputs": np.array(one.inputs), "head": np.array(one.head.model_dump_json())}
    assert isinstance(one, FoldBaseline)
    arrays = {"class_rows": one.class_rows} | ({"scale": np.array(one.scale.model_dump_json())} if one.scale else {})
    if isinstance(one.model, Custom):
        pickled = without_paths(one.model.pickled, one.model.code)
        return arrays | {"pickled": np.frombuffer(pickled, np.uint8), "seen": one.model.seen}
    if isinstance(one.model, NetworkModel):
        return arrays | _scratch_network_to_arrays(one.model)
    assert isinstance(one.model, ArrayModel)
    return arrays | one.model.to_arrays()


def _from_arrays(arrays: Arrays, about: Description, task: Task) -> FoldModel:
    if "design" in arrays:
        return baseline_from_arrays(arrays, _scratch_network_from_arrays(arrays, task))
    if about.code is None:
        return baseline_from_arrays(arrays)
    if isinstance(about.settings, NetworkSettings):
        members = tuple(_under(arrays, f"{member}/") for member in range(about.settings.members))
        head = Head.model_validate_json(arrays["head"].item())
        return FoldNetwork(about.code, about.settings, int(arrays["inputs"]), head, members)
    pickled = with_paths(arrays["pickled"].tobytes(), about.code)
    return baseline_from_arrays(arrays, Custom(task, 0, about.code, pickled, arrays["seen"]))


def _scratch_network_to_arrays(model: NetworkModel[Any]) -> Arrays:
    layers = zip(model.network.weights, model.network.biases, strict=True)
    return {
        "design": np.array(json.dumps(vars(model.network.design))),
        "parameters": np.concatenate([array.ravel() for layer in layers for array in layer]),
        "target_scale": np.array([model.target_mean, model.target_std]),
    }


def _scratch_network_from_arrays(arrays: Arrays, task: Task) -> NetworkModel[Any]:
    model = Backprop(task, seed=0)  # a network predicts alike, whichever method found its parameters
    model.network = Network(Design(**json.loads(arrays["design"].item())), arrays["parameters"])
    model.target_mean, model.target_std = arrays["target_scale"]
    return model


def _under(arrays: Arrays, prefix: str) -> Arrays:
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}
