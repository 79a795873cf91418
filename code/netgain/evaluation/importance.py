"""Permutation importance: how much worse a model gets on validation when one whole source column is shuffled.

The column is shuffled before it is encoded, so all the inputs that come from it move together.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from netgain.base.task import METRICS, Task
from netgain.config.evaluation import CostsConfig
from netgain.data.eda import as_numbers, column_kind
from netgain.data.parts import Part
from netgain.evaluation.intervals import standard_deviation
from netgain.evaluation.metrics import scorer
from netgain.evaluation.ranges import range_edges
from netgain.results.analysis import Importance
from netgain.results.evaluation import Spread

LEAST_ROWS, MOST_ROWS = 200, 1200  # in one repeat; each repeat draws its own
REPEAT_CELLS = 12_000_000  # rows × columns × inputs in one repeat, which sets the rows between those two
MOST_COLUMNS = 60  # a wider table is screened first
STRONGEST_COLUMNS = 10  # stage 00's strongest pass the screen regardless, so that the two rankings can disagree
SCREEN_ROWS = 16
BATCH_CELLS = 12_000_000  # rows × inputs that are encoded at a time
RELATION_ROWS = 5000


@dataclass(frozen=True)
class Permutation:
    predict: Callable[[pd.DataFrame, np.ndarray], np.ndarray]  # source columns and each row's fold, to scores
    width: int  # of the encoded inputs
    threshold: float | None
    metric: str
    task: Task
    validation: Part
    folds: np.ndarray  # (rows,) the fold in which each of those validates
    costs: CostsConfig
    n_columns: int  # of the table, which sets how many rows a shuffle can afford

    @property
    def rows(self) -> int:
        """The number of validation rows that one shuffle is scored on."""
        return int(self._quotas.sum())

    @cached_property
    def _strata(self) -> np.ndarray:
        """(rows,) each row's class, numbered from 0; a regression has one."""
        y = self.validation.target
        return np.unique(y, return_inverse=True)[1] if self.task.is_classification else np.zeros(len(y), dtype=int)

    @cached_property
    def _quotas(self) -> np.ndarray:
        """(strata,) rows to draw from each. They share the budget equally, so that a rare class is not lost."""
        sizes = np.bincount(self._strata)
        columns = min(self.n_columns, MOST_COLUMNS)
        budget = np.clip(REPEAT_CELLS // (columns * self.width), LEAST_ROWS, MOST_ROWS)
        return sizes if sizes.sum() <= budget else np.minimum(sizes, max(budget // len(sizes), 1))

    def importance(
        self, by_strength: Sequence[str], repeats: int, rng: np.random.Generator, always: Sequence[str] = ()
    ) -> tuple[Importance, ...]:
        """Most important first. `by_strength` names every column. Those in `always` need not pass the screen."""
        passed = {*(by_strength if len(by_strength) <= MOST_COLUMNS else self._screen(by_strength, rng)), *always}
        columns = [column for column in by_strength if column in passed]
        drops, related = self.drops(columns, repeats, rng), related_columns(self.validation.features[columns], rng)
        found = [
            Importance(column=name, **dict(drop), strength_rank=by_strength.index(name) + 1, related=related[name])
            for name, drop in drops.items()
        ]
        return tuple(sorted(found, key=lambda one: -one.mean))

    def drops(self, columns: Sequence[str], repeats: int, rng: np.random.Generator) -> dict[str, Spread]:
        """How much worse the metric gets when each column is shuffled."""
        drops = np.transpose([self._drops(columns, rng) for _ in range(repeats)])  # (columns, repeats)
        return {  # R² is NaN on a constant sample
            column: Spread(mean=np.nansum(own) / max(np.isfinite(own).sum(), 1), std=standard_deviation(own))
            for column, own in zip(columns, drops, strict=True)
        }

    def _drops(self, columns: Sequence[str], rng: np.random.Generator) -> list[float]:
        sample, weights = self._sample(rng)
        y = self.validation.target[sample]
        intact, *shuffled = (
            scorer(self.metric, self.task, y, scores, threshold=self.threshold, costs=self.costs)(weights[None])[0]
            for scores in self._scores(sample, columns, rng)
        )
        return [METRICS[self.metric].sign * (intact - value) for value in shuffled]

    def _sample(self, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Rows, and the weights that give each class its true share again."""
        strata, quotas = self._strata, self._quotas
        sample = np.concatenate([rng.permutation(np.flatnonzero(strata == k))[:n] for k, n in enumerate(quotas)])
        return sample, (np.bincount(strata) / quotas)[strata[sample]]

    def _screen(self, by_strength: Sequence[str], rng: np.random.Generator) -> list[str]:
        """The columns that move the predictions most. That needs no targets, so a few rows show it."""
        sample = rng.permutation(len(self.validation))[:SCREEN_ROWS]
        others = by_strength[STRONGEST_COLUMNS:]
        intact, *shuffled = self._scores(sample, others, rng)
        moves = np.array([np.abs(scores - intact).mean() for scores in shuffled])
        passed = np.sort(np.argsort(-moves, kind="stable")[: MOST_COLUMNS - STRONGEST_COLUMNS])
        return [*by_strength[:STRONGEST_COLUMNS], *(others[index] for index in passed)]

    def _scores(self, sample: np.ndarray, columns: Sequence[str], rng: np.random.Generator) -> Iterator[np.ndarray]:
        """The sample's scores as it is, and then with each column in turn taken from other validation rows."""
        frame, variants = self.validation.features, [None, *columns]
        step = max(1, BATCH_CELLS // (len(sample) * self.width))
        for start in range(0, len(variants), step):
            batch = variants[start : start + step]
            rows = np.tile(sample, len(batch))
            copies = frame.iloc[rows].reset_index(drop=True)
            shuffled = {}
            for place, column in enumerate(batch):
                if column is not None:
                    donors = rows.copy()
                    donors.reshape(len(batch), -1)[place] = rng.choice(len(frame), len(sample), replace=False)
                    shuffled[column] = frame[column].array.take(donors)
            changed = pd.concat([copies.drop(columns=list(shuffled)), pd.DataFrame(shuffled, copies.index)], axis=1)
            yield from np.split(self.predict(changed[frame.columns], self.folds[rows]), len(batch))


def related_columns(frame: pd.DataFrame, rng: np.random.Generator) -> dict[str, str | None]:
    """For each column, another that holds much of its information: either can then look unimportant alone.

    Much means 0.5 nats, as two normal columns with a correlation of about 0.85 share, or 60% of what it has.
    """
    frame = frame.iloc[rng.permutation(len(frame))[:RELATION_ROWS]]
    codes = {name: _codes(column) for name, column in frame.items()}
    related: dict[str, str | None] = {}
    for name, own in codes.items():
        # The rows are in random order, so moving one column down a row shows what two columns share by chance.
        shared = {
            other: _entropy(own, np.roll(theirs, 1)) - _entropy(own, theirs)
            for other, theirs in codes.items()
            if other != name
        }
        closest = max(shared, key=shared.__getitem__, default=None)
        enough = np.clip(0.6 * _entropy(own, own), 0.1, 0.5)
        related[name] = closest if closest is not None and shared[closest] >= enough else None
    return related


def rank_agreement(importances: Sequence[float], ranks: Sequence[int]) -> float | None:
    """Spearman's correlation between the importances and another ranking of the same columns, in which 1 is first."""
    if len(importances) < 3 or np.ptp(importances) == 0:
        return None
    return float(-pd.Series(importances).corr(pd.Series(ranks), method="spearman"))


def _codes(column: pd.Series) -> np.ndarray:
    """(rows,) small whole numbers: the commonest levels, or ranges. Few rows can fill only a few."""
    most = int(np.clip(len(column) ** 0.5 / 2, 2, 20))
    values = as_numbers(column)
    if column_kind(column) in ("number", "date"):
        return np.where(np.isnan(values), 0, 1 + np.searchsorted(range_edges(values, most), values))
    _, levels, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.minimum(np.argsort(np.argsort(-counts, kind="stable")), most)[levels]


def _entropy(a: np.ndarray, b: np.ndarray) -> float:
    """Of the pair of codes, in nats."""
    shares = np.bincount(a * (b.max() + 1) + b) / len(a)
    return float(-(shares[shares > 0] * np.log(shares[shares > 0])).sum())
