"""A model's errors in the groups that `analysis.groups` names, however few rows they have."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from netgain.base.errors import UserError
from netgain.base.files import atomic
from netgain.config.schema import Config
from netgain.data.columns import find_column, infer_schema, match_column
from netgain.data.parts import Part
from netgain.data.study_rows import read_rows
from netgain.evaluation.errors import Errors
from netgain.evaluation.metrics import predicted_labels
from netgain.evaluation.ranges import MISSING, MOST_LEVELS, divide, levels
from netgain.evaluation.subgroups import MOST_RANGES
from netgain.results.analysis import Condition, Disparity, GroupErrors, Measure, Rate
from netgain.results.pipeline import Identity

LEFT_OUT = "left_out.parquet"


def save_left_out(root: Path, config: Config, identity: Identity, rows: Part, folder: Path) -> None:
    """These rows' text in every column that the models did not get, so that naming one later retrains nothing."""
    names = [name for name in identity.columns if name != identity.target and name not in rows.features]
    if names:
        with atomic(folder / LEFT_OUT) as path:
            read_rows(root, config).cells.loc[rows.features.index, names].to_parquet(path, index=True)


def find_groups(names: Sequence[str], columns: Sequence[str], target: str) -> list[str]:
    """The names as the table spells them."""
    found = [find_column(columns, name, key="analysis.groups") for name in names]
    if target in found:
        raise UserError(f"analysis.groups names the target, {target}, whose errors are always shown. Remove it.")
    return found


def group_columns(names: Sequence[str], config: Config, identity: Identity, rows: Part, folder: Path) -> pd.DataFrame:
    """The named columns of the evaluated rows, parsed, whether the models got them or not."""
    columns = {}
    for name in find_groups(names, identity.columns, identity.target):
        if name in rows.features:
            columns[name] = rows.features[name]
            continue
        cells, data = pd.read_parquet(folder / LEFT_OUT, columns=[name]), config.data
        if name == match_column(identity.columns, config.split.group or ""):  # its numbers are names
            data = data.model_copy(update={"types": {name: "category"}})
        columns[name] = infer_schema(cells, data, strict=False).parse(cells)[0][name]
    return pd.DataFrame(columns)


def groups_of(column: pd.Series) -> Iterator[tuple[Condition, np.ndarray]]:
    """Each condition and its rows: every level, largest first, or a number's values, in ranges if there are many."""
    if column.dtype.kind in "fM" and column.notna().any():
        division = divide(column, column, MOST_LEVELS if column.nunique() <= MOST_LEVELS else MOST_RANGES)
        yield from ((division.conditions[k], division.evaluated == k) for k in np.unique(division.evaluated))
    else:
        codes, labels = pd.factorize(column.astype(object), sort=True, use_na_sentinel=False)
        for k in np.argsort(-np.bincount(codes), kind="stable"):
            yield MISSING if pd.isna(labels[k]) else levels(str(labels[k])), codes == k


def group_errors(errors: Errors, column: pd.Series) -> tuple[GroupErrors, ...]:
    task, y, model = errors.task, errors.evaluated.rows.target, errors.evaluated.model
    predicted = predicted_labels(task, model.scores, model.threshold)
    classes = list(enumerate(task.classes))[
        1 if task.kind == "binary" else 0 :
    ]  # of two classes, only the positive one

    def rate(values: np.ndarray, rows: np.ndarray) -> Rate:
        mean, low, high = errors.mean_error(values, rows).model_dump().values()
        if low == high:  # one error, or equal ones, show no spread to build an interval on
            low = high = None
        return Rate(rows=int(rows.sum()), mean=mean, low=low, high=high)

    def describe(condition: Condition, members: np.ndarray) -> GroupErrors:
        miss, false_alarm = {}, {}
        for k, name in classes:
            if (inside := members & (y == k)).any():
                miss[name] = rate((predicted != k).astype(float), inside)
            if (outside := members & (y != k)).any():
                false_alarm[name] = rate((predicted == k).astype(float), outside)
        return GroupErrors(condition=condition, error=rate(errors.model, members), miss=miss, false_alarm=false_alarm)

    return tuple(describe(condition, members) for condition, members in groups_of(column))


def disparities(by_column: Mapping[str, Sequence[GroupErrors]], positive: str | None) -> Iterator[Disparity]:
    """For each column: in the misses and the false alarms if there is a `positive` class, and else in the error."""
    for column, groups in by_column.items():
        measures: dict[Measure, dict[Condition, Rate]] = {"error": {group.condition: group.error for group in groups}}
        if positive is not None:
            measures = {
                "miss": {group.condition: group.miss[positive] for group in groups if group.miss},
                "false_alarm": {group.condition: group.false_alarm[positive] for group in groups if group.false_alarm},
            }
        yield from (_disparity(column, measure, rates) for measure, rates in measures.items() if len(rates) > 1)


def _disparity(column: str, measure: Measure, rates: Mapping[Condition, Rate]) -> Disparity:
    """The two groups whose intervals lie furthest apart; if all overlap, those with the highest and the lowest rate."""
    lows = {group: rate.low or 0 for group, rate in rates.items()}
    highs = {group: np.inf if rate.high is None else rate.high for group, rate in rates.items()}
    worst, best = max(lows, key=lows.__getitem__), min(highs, key=highs.__getitem__)
    is_clear = bool(lows[worst] > highs[best])
    if not is_clear:
        best, *_, worst = sorted(rates, key=lambda group: rates[group].mean)
    return Disparity(
        column=column, measure=measure, worst=(worst, rates[worst]), best=(best, rates[best]), is_clear=is_clear
    )
