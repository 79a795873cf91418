"""Which rows train, which validate, and which are sealed for the test."""

import hashlib
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupShuffleSplit, train_test_split

from netgain.base.errors import UserError
from netgain.base.files import atomic
from netgain.base.phrases import counted, listed
from netgain.config.data import DataConfig, SplitConfig
from netgain.data.columns import Schema, fold, infer_schema
from netgain.data.folds import Folds
from netgain.data.parts import Part
from netgain.data.study_rows import StudyRows
from netgain.data.target import Target, fit_target
from netgain.results.pipeline import SplitSummary

MIN_ROWS = {"train": 6, "validation": 2, "test": 2}
MAX_TIME_BLOCKS = 40


@dataclass(frozen=True)
class Side:
    """One part of the split, in file order and still as text."""

    cells: pd.DataFrame
    target: np.ndarray
    groups: np.ndarray | None

    def parse(self, schema: Schema) -> Part:
        return Part(schema.parse(self.cells)[0], self.target, self.groups)


@dataclass(frozen=True)
class Split:
    train: Side
    validation: Side
    test: Side
    target: Target
    summary: SplitSummary

    @property
    def uncut_target(self) -> np.ndarray:
        """The training rows' target before `data.bins`, in which a column that gives it away shows exactly."""
        return self.target.numbers(self.train.cells) if self.target.config.bins else self.train.target

    @cached_property
    def parts(self) -> pd.Series:
        """Each row's part, by its number in the file."""
        sides = {"train": self.train, "validation": self.validation, "test": self.test}
        parts = pd.concat(pd.Series(name, index=side.cells.index) for name, side in sides.items())
        return parts.sort_index().rename_axis("row").rename("part")

    @property
    def digest(self) -> str:
        """Of the parts in file order, so rows without a target do not count."""
        return hashlib.sha256(self.parts.str[:2].str.cat().encode()).hexdigest()

    def save(self, path: Path, folds: Folds) -> None:
        """`fold` is empty for a row that never validates."""
        numbers = pd.Series(folds.numbers, folds.rows.features.index, dtype="Int64")
        with atomic(path) as temporary:
            self.parts.to_frame().assign(fold=numbers[numbers >= 0]).to_csv(temporary, lineterminator="\n")


def make_split(rows: StudyRows, *, seed: int, recorded: Collection[str] = ()) -> Split:
    """Groups are drawn by class only if a plain draw leaves a class short.

    `recorded` holds the digests of the splits whose test rows have been scored. Such a split stays as it is.
    """
    if rows.split.group is None and rows.split.duplicates == "anywhere":
        return _draw(rows, seed=seed, stratify_groups=False)
    with suppress(UserError):
        plain = _draw(rows, seed=seed, stratify_groups=False)
        drawn = (plain.train, plain.validation, plain.test) if rows.given is None else (plain.train, plain.validation)
        parts = [side.target for side in drawn]
        if plain.digest in recorded or not plain.target.task.is_classification or not any(_shortfall(*parts)):
            return plain
    return _draw(rows, seed=seed, stratify_groups=True)


def _draw(rows: StudyRows, *, seed: int, stratify_groups: bool) -> Split:
    """Unless the test rows are drawn by class, nothing here is decided from their labels."""
    cells, data, config, given = rows.cells, rows.data, rows.split, rows.given
    _require_rows(len(cells), sum(MIN_ROWS.values()), f"{rows.name} has", "Bring a larger table.")
    times = None if config.time is None else read_times(cells, config.time, data)
    groups = read_groups(cells, config, data)
    everything = np.arange(len(cells))

    if config.rule == "random":
        target = fit_target(cells, data)
        rest, test = holdout(everything, config.test, seed=seed, strata=target.strata(target.encode(cells)))
    else:
        if given is None:
            strata = None
            if stratify_groups:
                target = fit_target(cells, data)
                strata = target.strata(target.encode(cells))
            rest, test = holdout(everything, config.test, seed=seed, strata=strata, groups=groups, times=times)
        else:
            rest, test = everything[given != "test"], everything[given == "test"]
        _require_sizes({"train": rest, "test": test}, config)
        target = fit_target(cells.iloc[rest], data)
    y = target.encode(cells)

    given_validation = given is not None and (given == "validation").any()
    if given_validation:
        train, validation = everything[given == "train"], everything[given == "validation"]
    else:
        strata = target.strata(y) if groups is None or stratify_groups else None
        train, validation = holdout(rest, config.validation_share, seed=seed, strata=strata, groups=groups, times=times)
    positions = {"train": train, "validation": validation, "test": test}
    _require_sizes(positions, config)
    _require_variety({name: y[part] for name, part in positions.items()}, target)

    def side(part: np.ndarray) -> Side:
        part = part[np.argsort(cells.index[part])]
        return Side(cells.iloc[part], y[part], blocks(part, groups, times))

    summary = _summarize(config, target, given_validation, stratify_groups)
    return Split(side(train), side(validation), side(test), target, summary)


def holdout(
    positions: np.ndarray,
    share: float,
    *,
    seed: int,
    strata: np.ndarray | None = None,
    groups: np.ndarray | None = None,
    times: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """The positions to keep and to hold out: the latest times, else whole groups, else rows at random.

    The arrays cover the whole table. Kept positions come in scikit-learn's order, so that splitting them again gives
    the rows that a second `train_test_split` would.
    """
    if times is not None:
        return _hold_out_latest(positions, times[positions], share)
    try:
        if groups is not None:
            classes = None if strata is None else strata[positions]
            kept, held = _hold_out_groups(groups[positions], classes, share, seed)
            return positions[kept], positions[held]
        stratify = None if strata is None else strata[positions]
        kept, held = train_test_split(positions, test_size=share, random_state=seed, stratify=stratify)
    except ValueError:
        what = counted(len(positions), "row")
        if groups is not None:
            what += f" in {counted(len(np.unique(groups[positions])), 'group')}"
        elif strata is not None:
            what += f" in classes of {listed(np.bincount(strata[positions]))} rows"
        raise UserError(
            f"There are too few rows to split: {share:.0%} cannot be held out of {what}. Bring more rows, or change "
            "the split section of the config."
        ) from None
    return kept, held


def read_times(cells: pd.DataFrame, column: str, config: DataConfig) -> np.ndarray:
    """A column of dates or numbers, as whole numbers in the same order."""
    times = _typed(cells, column, config)
    if isinstance(times.dtype, pd.CategoricalDtype):
        raise UserError(
            f"split.time needs dates or numbers, but {column} holds text: {listed(times.dropna().unique(), 2)}. "
            "Name another column, or give its type under data.types."
        )
    if times.hasnans:
        raise UserError(
            f"split.time cannot read {column} in {counted(int(times.isna().sum()), 'row')}, where it says "
            f"{listed(cells[column][times.isna()].fillna('nothing').unique(), 3)}. Correct that, or list it under "
            "data.missing to leave those rows out."
        )
    return pd.factorize(times, sort=True)[0]


def _typed(cells: pd.DataFrame, column: str, config: DataConfig) -> pd.Series:
    return infer_schema(cells[[column]], config).parse(cells[[column]])[0][column]


def read_groups(cells: pd.DataFrame, config: SplitConfig, data: DataConfig) -> np.ndarray | None:
    """Groups numbered in the order in which scikit-learn sorts their names. A row without one is its own."""
    if config.duplicates == "together":
        features = [name for name in cells if name not in (data.target, config.column, *data.drop)]
        return pd.factorize(pd.util.hash_pandas_object(cells[features], index=False))[0]
    if config.group is None:
        return None
    text = cells[config.group]
    numbers = pd.to_numeric(text, errors="coerce", dtype_backend="numpy_nullable")  # long identifiers stay exact
    spelling = text.groupby(text.map(fold, na_action="ignore")).transform("first")
    groups = pd.factorize(numbers if numbers.count() == text.count() else spelling, sort=True)[0]
    groups[groups < 0] = groups.max() + 1 + np.arange((groups < 0).sum())
    return groups


def _hold_out_groups(
    groups: np.ndarray, classes: np.ndarray | None, share: float, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """scikit-learn's draw of groups, unless a stratified draw leaves fewer classes short."""
    plain = next(GroupShuffleSplit(1, test_size=share, random_state=seed).split(groups, groups=groups))
    if classes is None:
        return plain
    # A group counts for the rarest class in it. Each class gives its share of groups, and at least one to each side.
    by_rarity = np.bincount(classes).argsort(kind="stable").argsort()[classes]
    rarest = pd.Series(by_rarity).groupby(groups).min().sample(frac=1, random_state=seed)
    available = rarest.groupby(rarest).transform("size")
    wanted = (share * available).round().clip(lower=1).clip(upper=available - 1)
    is_held = np.isin(groups, rarest.index[rarest.groupby(rarest).cumcount() < wanted])
    stratified = np.flatnonzero(~is_held), np.flatnonzero(is_held)
    return min(plain, stratified, key=lambda draw: _shortfall(classes[draw[0]], classes[draw[1]]))


def _shortfall(*parts: np.ndarray) -> tuple[int, ...]:
    """For each part the number of classes that it lacks, and last how often a class has under half its due share."""
    totals = np.bincount(np.concatenate(parts))
    counts = np.array([np.bincount(part, minlength=len(totals)) for part in parts])  # (parts, classes)
    due = np.outer(counts.sum(axis=1), totals) / totals.sum()
    return (*(counts == 0).sum(axis=1).tolist(), int((counts < due / 2).sum()))


def _hold_out_latest(positions: np.ndarray, times: np.ndarray, share: float) -> tuple[np.ndarray, np.ndarray]:
    """Cut between two different times, as near to the share as they allow."""
    distinct, counts = np.unique(times, return_counts=True)
    if len(distinct) < 2:
        raise UserError("split.time needs at least three different times, one for each part. Name another column.")
    rows_after = len(times) - np.cumsum(counts)[:-1]
    last_kept = distinct[np.abs(rows_after - share * len(times)).argmin()]
    return positions[times <= last_kept], positions[times > last_kept]


def blocks(rows: np.ndarray, groups: np.ndarray | None, times: np.ndarray | None) -> np.ndarray | None:
    """What the bootstrap draws as one, numbered within the part: a group, or a stretch of time."""
    if times is not None:
        n_blocks = min(MAX_TIME_BLOCKS, round(np.sqrt(len(rows))))
        earlier_rows = np.searchsorted(np.sort(times[rows]), times[rows])
        return np.unique(earlier_rows * n_blocks // len(rows), return_inverse=True)[1]
    return None if groups is None else pd.factorize(groups[rows])[0]


def _require_rows(rows: int, needed: int, subject: str, fix: str) -> None:
    if rows < needed:
        raise UserError(f"Too few rows: {subject} {counted(rows, 'row')} with a target, and needs {needed}. {fix}")


def _require_sizes(positions: dict[str, np.ndarray], config: SplitConfig) -> None:
    key = "split.test" if config.rule == "random" else f"split.{config.rule}"
    for name, rows in positions.items():
        fix = f"Bring more rows, or check {key} and split.validation."
        _require_rows(len(rows), MIN_ROWS[name], f"the split's {name} part has", fix)


def _require_variety(targets: dict[str, np.ndarray], target: Target) -> None:
    """Training needs every class, and a score needs two."""
    classes = target.task.classes
    if not classes and np.ptp(targets["train"]) == 0:
        raise UserError(
            f"The target {target.task.target} is {targets['train'][0]:g} in all {len(targets['train']):,} training "
            "rows, so there is nothing to learn. Bring more rows with other values, or change the split."
        )
    counts = {name: np.bincount(y, minlength=len(classes)) for name, y in targets.items() if classes}
    for name, in_part in counts.items():
        if np.count_nonzero(in_part) < (len(classes) if name == "train" else 2):
            absent = int(in_part.argmin())
            merge = ", or merge it into another class with data.labels" if len(classes) > 2 else ""
            spread = listed(f"{counts[part][absent]:,} in {part}" for part in counts)
            raise UserError(
                f"The split leaves class {classes[absent]} of {target.task.target} out of its {name} part: it has "
                f"{spread}. Bring more rows of it, or change the split's shares{merge}."
            )


def _summarize(config: SplitConfig, target: Target, given_validation: bool, stratify_groups: bool) -> SplitSummary:
    rule: Literal["random", "column", "group", "time"] = "random"
    if given_validation:
        rule = "column"
    elif config.time is not None:
        rule = "time"
    elif config.group is not None or config.duplicates == "together":
        rule = "group"
    source = None if config.rule == "random" else getattr(config, config.rule)
    return SplitSummary(
        rule=config.rule,
        source=Path(source).name if config.rule in ("file", "function") and source else source,
        stratified=(rule == "random" or stratify_groups) and target.task.is_classification,
        validation_rule=rule,
        validation_source=None if rule == "random" else getattr(config, rule),
    )
