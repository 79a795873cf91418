"""The features that the team's transformer adds to the table's columns, and their permutation importance."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from netgain.base.errors import UserError
from netgain.data.features import Features
from netgain.data.team.transformer import MAX_PROBED_COLUMNS, TeamTransformer
from netgain.evaluation.importance import Permutation
from netgain.results.analysis import EngineeredImportance, Importance

MOST_FEATURES = 40
PROBE_ROWS = 500
OWN_ROW = ""  # no feature has this name


@dataclass(frozen=True)
class Engineered:
    is_named: bool
    sources: tuple[str, ...]
    outputs: list[int]  # which of the transformer's outputs it fills: several, if it is one-hot encoded


def find_engineered(transformer: TeamTransformer, frame: pd.DataFrame) -> dict[str, Engineered]:
    """By name. An output is engineered if it is named after no column, or, having no name, depends on several."""
    sample = frame.iloc[:: 1 + len(frame) // PROBE_ROWS]
    names, intact = transformer.names(sample), transformer.transform(sample)
    sources = _sources(transformer, sample, intact)
    columns = {str(column.label): column for column in transformer.columns.columns}
    columns |= {column.name: column for column in transformer.columns.columns}
    found: dict[str, Engineered] = {}
    for k, output in enumerate(names.outputs):
        if output is not None:
            name = _owner(output, {*columns, *names.inputs}, is_flag=len(np.unique(intact[:, k])) <= 2, frame=frame)
        elif len(sources[k]) > 1:
            name = ", ".join(sources[k])
            if names.branches and names.branches.count(names.branches[k]) == 1:
                name = output = names.branches[k] or name
        else:
            continue
        if name and name not in columns:
            known = found.get(name, Engineered(output is not None, (), []))
            both = tuple(dict.fromkeys([*known.sources, *sources[k]]))
            found[name] = replace(known, sources=both, outputs=[*known.outputs, k])
    is_searched = any(sources)  # then a feature without sources is a constant, such as a polynomial's 1
    return {name: feature for name, feature in found.items() if feature.sources or not is_searched}


def _sources(transformer: TeamTransformer, sample: pd.DataFrame, intact: np.ndarray) -> list[list[str]]:
    """For each output, the columns that change it when they alone are shuffled. A wide table is not searched."""
    sources: list[list[str]] = [[] for _ in range(intact.shape[1])]
    order = np.random.default_rng(0).permutation(len(sample))
    for name in sample.columns if sample.shape[1] <= MAX_PROBED_COLUMNS else ():
        shuffled = sample.copy()
        shuffled[name] = sample[name].array.take(order)
        with suppress(UserError):  # their code may object to a row that cannot occur
            for k in np.flatnonzero(~np.isclose(transformer.transform(shuffled), intact).all(axis=0)):
                sources[k].append(name)
    return sources


def _owner(output: str, known: set[str], *, is_flag: bool, frame: pd.DataFrame) -> str:
    """`num__age` belongs to `age`, and the one-hot `cat__town_Rio` to `town`; `age_squared` stands for itself."""
    while output not in known and "__" in output:
        output = output.partition("__")[2]
    if output in known or not is_flag:
        return output
    for name in sorted(known, key=len, reverse=True):
        level = output.removeprefix(f"{name}_")
        is_number = name in frame and frame[name].dtype.kind == "f"
        if level != output and (not is_number or re.fullmatch(r"[-\d.]+|nan|infrequent_sklearn", level)):
            return name
    return output


def engineered_by_fold(features: Sequence[Features], frame: pd.DataFrame) -> list[dict[str, Engineered]]:
    """Each fold has its own fit of the transformer, so a feature may fill other outputs in each."""
    return [find_engineered(one.transformer, frame) if one.transformer else {} for one in features]


def engineered_importance(
    permutation: Permutation,
    features: Sequence[Features],
    by_fold: Sequence[Mapping[str, Engineered]],
    *,
    first: Sequence[str],
    columns: Sequence[Importance],
    repeats: int,
    rng: np.random.Generator,
) -> tuple[EngineeredImportance, ...]:
    """Most important first. `permutation.predict` takes the transformer's outputs. Those in `first` are never cut."""
    found = {name: feature for fold in reversed(by_fold) for name, feature in fold.items()}
    names = sorted(found, key=lambda name: name not in first)[: max(MOST_FEATURES, len(first))]
    rows = permutation.validation
    outputs = [one.transformer.transform(rows.features) for one in features]  # a fold: (validation rows, outputs)

    # In this table each cell says which row a feature is taken from, so shuffling a column shuffles that feature.
    donors = pd.DataFrame(dict.fromkeys([OWN_ROW, *names], np.arange(len(rows))))

    def predict(donors: pd.DataFrame, folds: np.ndarray) -> np.ndarray:
        parts = []
        for fold in np.unique(folds):
            here = donors[folds == fold]
            inputs = outputs[fold][here[OWN_ROW]]
            for name in by_fold[fold].keys() & set(names):
                filled = by_fold[fold][name].outputs
                inputs[:, filled] = outputs[fold][np.ix_(here[name], filled)]
            parts.append(permutation.predict(pd.DataFrame(inputs).rename(columns=str), folds[folds == fold]))
        return np.concatenate(parts)[np.argsort(np.argsort(folds, kind="stable"))]

    drops = replace(permutation, predict=predict, validation=replace(rows, features=donors)).drops(names, repeats, rng)
    return tuple(
        EngineeredImportance(
            name=name,
            is_named=found[name].is_named,
            sources=found[name].sources,
            **dict(drop),
            rank=1 + sum(column.mean > drop.mean for column in columns),
        )
        for name, drop in sorted(drops.items(), key=lambda pair: -pair[1].mean)
    )
