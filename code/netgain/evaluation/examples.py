"""The evaluated rows that a model gets most wrong, and what is unusual about each."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from netgain.data.eda import column_kind
from netgain.evaluation.errors import Errors
from netgain.evaluation.metrics import class_probabilities, predicted_labels
from netgain.evaluation.predictions import Prediction
from netgain.evaluation.ranges import shortener
from netgain.results.analysis import Cell, Evidence, Example

MOST_EXAMPLES = 5
SHOWN_COLUMNS = 5
MOST_ODD_COLUMNS = 2  # shown beside them, for an unusual or a missing value
TAIL = 0.01  # the share of the training rows at either end that lies outside their bulk


def worst_examples(errors: Errors, columns: Sequence[str]) -> tuple[Example, ...]:
    """The largest errors, or the wrong answers that gave the true class the least. Useful columns come first."""
    rows, scores, badness = errors.evaluated.rows, errors.evaluated.model.scores, errors.model
    if errors.task.is_classification:
        badness = badness * (2 - class_probabilities(scores)[np.arange(len(rows)), rows.target])
    worst = [int(position) for position in np.argsort(-badness, kind="stable")[:MOST_EXAMPLES] if badness[position] > 0]
    values = rows.features.iloc[worst][list(columns)]
    unusual = pd.DataFrame({column: _is_unusual(errors.train.features[column], values[column]) for column in columns})
    return tuple(
        _describe(errors, position, values.iloc[place], unusual.iloc[place]) for place, position in enumerate(worst)
    )


def _describe(errors: Errors, position: int, values: pd.Series, unusual: pd.Series) -> Example:
    task, evaluated = errors.task, errors.evaluated

    def answer(prediction: Prediction) -> float:
        return predicted_labels(task, prediction.scores[[position]], prediction.threshold)[0]

    def cell(value: float) -> Cell:
        return task.classes[int(value)] if task.is_classification else shortener(pd.Series(errors.train.target))(value)

    probability = None
    if task.is_classification:
        probability = class_probabilities(evaluated.model.scores[[position]]).item(evaluated.rows.target[position])
    missing = values.isna() & errors.usually_present[values.index]
    odd = [*values.index[unusual], *values.index[missing]][:MOST_ODD_COLUMNS]
    shown = list(dict.fromkeys([*values.index[:SHOWN_COLUMNS], *odd]))
    return Example(
        row=int(evaluated.rows.features.index[position]),
        actual=cell(evaluated.rows.target[position]),
        predicted=cell(answer(evaluated.model)),
        probability=probability,
        baseline=cell(answer(evaluated.rival)),
        values={column: shortener(errors.train.features[column])(values[column]) for column in shown},
        evidence=tuple(_evidence(errors, position, unusual=unusual.any(), missing=missing[shown].any())),
    )


def _evidence(errors: Errors, position: int, *, unusual: bool, missing: bool) -> Iterator[Evidence]:
    actual = errors.evaluated.rows.target[position]
    if errors.capped[position]:
        yield "capped_target"
    if unusual:
        yield "unusual_values"
    if errors.task.is_classification:
        if errors.is_outnumbered([position]):
            yield "minority_class"
    else:
        low, high = np.quantile(errors.train.target, [TAIL, 1 - TAIL])
        predicted = errors.evaluated.model.scores[position]
        if actual > max(high, predicted) or actual < min(low, predicted):
            yield "extreme_target"
    if missing:
        yield "missing_values"
    if errors.rival[position] >= errors.model[position] / 2:
        yield "baseline_fails_too"
    elif errors.rival_alike[position] < errors.model[position] / 2:
        yield "baseline_does_better"


def _is_unusual(train: pd.Series, values: pd.Series) -> np.ndarray:
    """A level that training never had, or a value beyond the training rows' bulk by a quarter of its width."""
    kind, counts = column_kind(train), train.value_counts()
    # Later dates and new texts are to be expected, and so are new levels where many training rows have their own.
    if kind in ("date", "text") or (kind == "category" and (counts == 1).sum() > TAIL * len(train)):
        return np.zeros(len(values), bool)
    if kind == "category":
        return (values.notna() & ~values.isin(counts.index[counts > 0].tolist())).to_numpy()
    low, high = train.quantile([TAIL, 1 - TAIL])
    return ((values < low - (high - low) / 4) | (values > high + (high - low) / 4)).to_numpy()
