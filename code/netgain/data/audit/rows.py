"""Ways in which the split may flatter every model, or be too small to tell them apart."""

import re

import numpy as np
import pandas as pd

from netgain.data.eda import as_numbers, column_kind
from netgain.phrases import counted, listed, margin_text, share, yaml_text
from netgain.results.pipeline import Finding
from netgain.task import METRICS, Criterion, Task

TIME_NAME = re.compile(r"(?i)(^|[\W_])(year|yr|date|datetime|time|timestamp|week|day)($|[\W_])")
MIN_TIMES = 5
WORTH_A_LIMITATION = 0.01  # of the test rows
MANY_COPIES = 0.1


def copies_across_split(
    train: pd.DataFrame, test: pd.DataFrame, *, identifiers: list[str], can_regroup: bool, rng: np.random.Generator
) -> list[Finding]:
    """Test rows that repeat an earlier row. A few that differ in their identifier are just different cases."""
    copies = _count_copies(train.drop(columns=identifiers), test.drop(columns=identifiers), rng)
    if identifiers and 0 < copies < MANY_COPIES * len(test):
        copies, identifiers = _count_copies(train, test, rng), []
    if not copies:
        return []
    message = (
        f"{copies:,} of the {len(test):,} test rows ({share(copies, len(test))}) repeat{'s' * (copies == 1)} a "
        f"training or validation row{f', apart from {listed(identifiers)}' if identifiers else ''}. Different cases "
        "can look alike, but where one was recorded twice, a model scores by remembering it. "
    )
    if can_regroup:
        also = f", with {listed(identifiers)} under data.drop," if identifiers else ""
        message += f"Setting split.duplicates: together{also} would keep equal rows on one side."
    else:
        message += "Removing the copies before the split would avoid that."
    return [Finding(kind="duplicates", message=message, limits_result=copies >= WORTH_A_LIMITATION * len(test))]


def _count_copies(train: pd.DataFrame, test: pd.DataFrame, rng: np.random.Generator) -> int:
    """None are counted if shuffling each column leaves half as many: columns with few values repeat by chance."""
    seen = np.zeros(len(train), np.uint64)
    real, by_chance = np.zeros((2, len(test)), np.uint64)
    for position, name in enumerate(train.columns, start=1):
        codes = pd.factorize(pd.concat([train[name], test[name]]))[0]
        hashes = rng.integers(2**64, size=codes.max() + 2, dtype=np.uint64)[codes]  # a row's hash is their sum
        seen += hashes[: len(train)]
        real += hashes[len(train) :]
        by_chance += rng.permutation(hashes[len(train) :])
        if position % 4 == 0 and not pd.Index(real).isin(seen).any():  # spares most of a wide table
            return 0
    copies, expected = (int(pd.Index(rows).isin(seen).sum()) for rows in (real, by_chance))
    return copies if copies > 2 * expected else 0


def time_order(
    train: pd.DataFrame, test: pd.DataFrame, y: np.ndarray, task: Task, *, can_resplit: bool, rng: np.random.Generator
) -> list[Finding]:
    """Test rows from the training rows' period, if the file is in time order or neighbours in time are alike."""
    dates = [name for name in train.columns if column_kind(train[name]) == "date"]
    numbers = [name for name in train.columns if column_kind(train[name]) == "number" and TIME_NAME.search(name)]
    for name in (*dates, *numbers):
        times = as_numbers(train[name])
        present = ~np.isnan(times)
        if len(np.unique(times[present])) < MIN_TIMES:
            continue
        if test[name].between(train[name].min(), train[name].max()).mean() < 0.75:
            continue
        if _is_sorted(times[present], tolerance=0.1 if name in dates else 0):
            order = "in order" if _is_sorted(times[present], tolerance=0) else "largely in order"
            evidence = f"The file lists its rows {order} of {name}"
        elif name in dates and _neighbours_agree(times[present], y[present], task, rng):
            evidence = f"Rows that are close in {name} have similar targets"
        else:
            continue
        message = (
            f"{evidence}, but the split mixes early and late rows, so the models learn from rows just before and after "
            "those that they are tested on. The scores may overstate how well they predict later rows; split.time: "
            f"{yaml_text(name)}{'' if can_resplit else ', in place of the given split,'} would test on the latest ones."
        )
        return [Finding(kind="time_order", columns=(name,), message=message, limits_result=True)]
    return []


def _is_sorted(times: np.ndarray, tolerance: float) -> bool:
    """The tolerance admits several series, one after the other."""
    steps = np.diff(times)
    rising, falling = (steps > 0).sum(), (steps < 0).sum()
    return bool(min(rising, falling) <= tolerance * (rising + falling))


def _neighbours_agree(times: np.ndarray, y: np.ndarray, task: Task, rng: np.random.Generator) -> bool:
    values = y == np.bincount(y).argmax() if task.is_classification else pd.Series(y).rank().to_numpy()
    centred = (values - values.mean())[np.lexsort((rng.random(len(y)), times))]
    return bool(centred[1:] @ centred[:-1] > max(0.1, 4 / np.sqrt(len(y))) * (centred @ centred))


def absent_classes(y: np.ndarray, part: str, task: Task) -> list[Finding]:
    if not task.is_classification:
        return []
    absent = [
        label for label, rows in zip(task.classes, np.bincount(y, minlength=len(task.classes)), strict=True) if not rows
    ]
    several = len(absent) > 1
    message = (
        f"No {part} row is of class{'es' * several} {listed(absent)}, so the {part} scores do not show whether "
        f"{'they are' if several else 'it is'} recognized."
    )
    return [Finding(kind="absent_class", message=message, limits_result=part == "test")] if absent else []


def small_test(test_rows: int, train_target: np.ndarray, task: Task, criterion: Criterion) -> list[Finding]:
    """Whether the interval of a gap is likely to be much wider than the margin. No test label is read."""
    reach = _likely_reach(test_rows, train_target, task, criterion)
    if reach <= 2 * criterion.margin or (criterion.margin == 0 and test_rows >= 1000):
        return []
    amount = margin_text(criterion.model_copy(update={"margin": float(f"{reach:.1g}")}))
    message = (
        f"The test set has {counted(test_rows, 'row')}, probably too few to settle the criterion: as a rule of thumb, "
        f"the choice of that many rows moves a gap in {METRICS[criterion.metric].label} by some {amount} either way, "
        f"and the margin is {margin_text(criterion)}."
    )
    return [Finding(kind="small_test", message=message, limits_result=True)]


def _likely_reach(test_rows: int, y: np.ndarray, task: Task, criterion: Criterion) -> float:
    """Half the width of the 95% interval for the gap between two good models, in the margin's units."""
    metric = criterion.metric
    if not METRICS[metric].higher_is_better:
        # Two models' errors on a row differ by about half of their mean error.
        typical_error = y.std() / 2 if metric in ("mae", "rmse") else 0.3
        return float((1 if criterion.relative else typical_error) / np.sqrt(test_rows))
    if metric in ("accuracy", "r2"):
        return float(0.5 / np.sqrt(test_rows))
    # These metrics weigh classes alike, so the small ones set the noise.
    class_rows = test_rows * np.bincount(y) / len(y)
    noise = np.sqrt((1 / class_rows).sum()) / len(class_rows)
    return float((0.3 if metric == "roc_auc" else 0.6) * noise)
