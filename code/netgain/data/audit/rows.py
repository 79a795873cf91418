"""Notes on the test rows: copies among them, absent classes, and too few to tell the models apart."""

import numpy as np
import pandas as pd

from netgain.base.task import METRICS, Criterion, Task
from netgain.results.pipeline import Finding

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
    return [
        Finding.of(
            "duplicates",
            copies=copies,
            rows=len(test),
            identifiers=identifiers,
            can_regroup=can_regroup,
            limits_result=copies >= WORTH_A_LIMITATION * len(test),
        )
    ]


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


def absent_classes(y: np.ndarray, part: str, task: Task) -> list[Finding]:
    if not task.is_classification:
        return []
    absent = [
        label for label, rows in zip(task.classes, np.bincount(y, minlength=len(task.classes)), strict=True) if not rows
    ]
    return [Finding.of("absent_class", part=part, classes=absent, limits_result=part == "test")] if absent else []


def small_test(test_rows: int, train_target: np.ndarray, task: Task, criterion: Criterion) -> list[Finding]:
    """Whether the interval of a gap is likely to be much wider than the margin. No test label is read."""
    reach = _likely_reach(test_rows, train_target, task, criterion)
    if reach <= 2 * criterion.margin or (criterion.margin == 0 and test_rows >= 1000):
        return []
    stated = criterion.model_dump(include={"metric", "margin", "relative"})
    return [Finding.of("small_test", rows=test_rows, reach=float(f"{reach:.1g}"), **stated, limits_result=True)]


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
