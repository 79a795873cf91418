"""What may tie rows together, judged from the values alone: copies, or a column of groups."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from netgain.base.task import Task
from netgain.data.audit.quick_model import as_matrix
from netgain.data.eda import as_numbers, column_kind

SAMPLE_ROWS = 20_000
MAX_PAIRS = 2_000
MIN_PAIRS = 15
MAX_CANDIDATES, MAX_SUSPECTS = 8, 3  # columns to look at closely, and suspects of one kind to fit models for
MIN_GROUPS = 4  # a column with fewer values is an ordinary category
FEW_GROUPS = 15  # so is one with fewer than this, unless several measurements give its values away
SURE_GROUPS = 8  # even then, fewer values could as well be species or cities as subjects
MANY_GROUPS, FEW_ROWS = 75, 10  # so many values with so few rows each name individuals, not kinds
LARGEST_GROUP = 0.15  # of the rows: a value that is commoner is a kind


@dataclass(frozen=True)
class Suspect:
    kind: Literal["copies", "groups", "drift"]
    column: str | None
    values: np.ndarray  # (rows,): each row's group, or its time
    is_identifier: bool = False  # if so, what a model learns from the column itself is part of the leak
    aliases: tuple[str, ...] = ()  # other columns that name the same groups
    is_doubtful: bool = False  # the same values could well be an ordinary input, such as an age or a species
    sample: np.ndarray | None = None  # the rows to measure on, if only these have their groups

    @property
    def is_near_copies(self) -> bool:
        return self.sample is not None


def copies(features: pd.DataFrame, rng: np.random.Generator) -> list[Suspect]:
    """Rows with equal features, unless shuffling each column leaves half as many: few values repeat by chance."""
    rows = pd.factorize(pd.util.hash_pandas_object(features, index=False))[0]
    repeats = len(rows) - len(np.unique(rows))
    if repeats < max(MIN_PAIRS, len(rows) / 100) or rows.max() < FEW_GROUPS:
        return []
    shuffled = pd.DataFrame({name: column.array[rng.permutation(len(rows))] for name, column in features.items()})
    by_chance = pd.util.hash_pandas_object(shuffled, index=False).duplicated().sum()
    return [Suspect("copies", None, rows)] if repeats > 2 * by_chance else []


def group_columns(
    table: pd.DataFrame, features: list[str], y: np.ndarray, task: Task, rng: np.random.Generator
) -> list[Suspect]:
    """Columns in which rows with one value resemble each other in the features or the target. The likeliest first."""
    sample = rng.permutation(len(y))[:SAMPLE_ROWS]
    profile = np.column_stack([as_matrix(table[features].iloc[sample]), pd.Series(y[sample]).rank(pct=True)])
    profile /= np.maximum(profile.std(axis=0), 1e-9)
    ranked = []
    for name, column in table.items():
        kind, values = column_kind(column), as_numbers(column.iloc[sample])
        if kind == "date" or (likeness := _likeness(values, profile, is_number=kind == "number")) is None:
            continue
        clues = pd.Series(likeness[:-1]).rename(dict(enumerate(features))).drop(name, errors="ignore")
        closest = np.sort(clues)[-3:]
        # Other columns give a group away if one of them hardly varies within it, or several vary much less.
        is_recognizable = bool(len(closest) and (closest[-1] > 0.6 or closest.mean() > 0.25))
        n_values = len(np.unique(values[~np.isnan(values)]))
        if is_few := n_values < FEW_GROUPS:
            # What is fixed for each value, like a store's size, describes a category and is no measurement.
            strong = table.filter(clues.index[clues > 0.5]).select_dtypes("number")
            measured = strong.iloc[sample].groupby(values).nunique()
            is_recognizable = bool((measured.median() > FEW_ROWS).sum() >= 2)
        evidence = likeness[-1] + closest.sum() / 3
        is_measured = bool((values % 1 > 0).any())  # such as a latitude, which at most stands in for its place
        shares_target = not is_few and likeness[-1] > (0.4 if is_measured else 0.05)
        if is_recognizable or shares_target:
            is_label = kind == "category" or name not in features
            rank = is_measured, -evidence - 0.1 * is_label
            ranked.append((n_values < SURE_GROUPS, rank, str(name), is_recognizable, shares_target))

    found = []
    for is_doubtful, _, name, is_recognizable, shares_target in sorted(ranked)[:MAX_CANDIDATES]:
        groups = pd.factorize(table[name])[0]
        sizes = np.bincount(groups[groups >= 0])
        groups[groups < 0] = len(sizes) + np.arange((groups < 0).sum())  # a row without a group is its own
        are_small = len(sizes) >= MANY_GROUPS and sizes.mean() <= FEW_ROWS
        have_one_class = task.is_classification and pd.Series(y).groupby(groups).nunique().max() == 1
        # A category such as a city has many rare values too, but most of its rows have a common one.
        are_individuals = are_small and np.median(np.repeat(sizes, sizes)) <= FEW_ROWS
        if shares_target and (are_individuals or have_one_class):
            found.append(Suspect("groups", name, groups, is_identifier=True))
        if is_recognizable and (are_small or sizes.max() <= max(LARGEST_GROUP * len(groups), 2 * sizes.mean())):
            aliases = (other for other in features if _is_alias(table[other].iloc[sample], groups[sample]))
            found.append(Suspect("groups", name, groups, aliases=tuple(aliases), is_doubtful=is_doubtful))
    return found[:MAX_SUSPECTS]


def _likeness(values: np.ndarray, profile: np.ndarray, *, is_number: bool) -> np.ndarray | None:
    """For each column of `profile`, the share of its variance that two rows have in common for having one value.

    For a number, this is what they share beyond two rows with neighbouring values, which leaves nothing of an
    ordinary, smooth effect. None if the values cannot be groups.
    """
    order = np.argsort(values, kind="stable")[: np.count_nonzero(~np.isnan(values))]
    _, starts, group, sizes = np.unique(values[order], return_index=True, return_inverse=True, return_counts=True)
    rows = np.flatnonzero(np.diff(group) == 0)  # places in `order` whose next row has the same value
    largest = len(values) / (2 if len(sizes) < SURE_GROUPS else 3)
    if len(sizes) < MIN_GROUPS or len(rows) < MIN_PAIRS or sizes.max() > largest:
        return None
    rows = rows[:: 1 + len(rows) // MAX_PAIRS]

    def distance(partners: np.ndarray) -> np.ndarray:
        return ((profile[order[rows]] - profile[order[partners]]) ** 2).mean(axis=0) / 2

    apart = profile.var(axis=0)
    if is_number:
        neighbour = np.abs(group[rows] - 1)
        apart = np.minimum(apart, distance(starts[neighbour] + rows % sizes[neighbour]))
    by_chance = 3 * apart / np.sqrt(len(rows))
    return (apart - distance(rows + 1) - by_chance) / np.maximum(apart, 0.5)


def _is_alias(column: pd.Series, groups: np.ndarray) -> bool:
    """Such as a city's code beside its name, or its districts: they give the category away, but as a fair input."""
    values = as_numbers(column)
    n_values, n_pairs = len(np.unique(values)), len(pd.DataFrame({"value": values, "group": groups}).drop_duplicates())
    if column_kind(column) == "category":
        return n_pairs == n_values
    return n_pairs == n_values == len(np.unique(groups)) and not (values % 1).any()
