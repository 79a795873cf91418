"""Permutation importance: how much worse a model gets on validation when one whole source column is shuffled.

The column is shuffled before it is encoded, so all the inputs that come from it move together.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from netgain.config.evaluation import CostsConfig
from netgain.data.eda import as_numbers, column_kind
from netgain.data.parts import Part
from netgain.evaluation.intervals import standard_deviation
from netgain.evaluation.metrics import scorer
from netgain.evaluation.ranges import range_edges
from netgain.results.analysis import Importance
from netgain.task import METRICS, Task

LEAST_ROWS, MOST_ROWS = 200, 1200  # in one repeat; each repeat draws its own
REPEAT_CELLS = 12_000_000  # rows × columns × inputs in one repeat, which sets the rows between those two
MOST_COLUMNS = 60  # a wider table is screened first
EDA_COLUMNS = 10  # the EDA's strongest pass the screen regardless, so that the two rankings can disagree about them
SCREEN_ROWS = 16
BATCH_CELLS = 12_000_000  # rows × inputs that are encoded at a time
RELATION_ROWS = 5000


@dataclass(frozen=True)
class Permutation:
    predict: Callable[[pd.DataFrame], np.ndarray]  # source columns to scores
    width: int  # of the encoded inputs
    threshold: float | None
    metric: str
    task: Task
    validation: Part
    costs: CostsConfig

    @property
    def rows(self) -> int:
        """How many one repeat uses."""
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
        columns = min(self.validation.features.shape[1], MOST_COLUMNS)
        budget = np.clip(REPEAT_CELLS // (columns * self.width), LEAST_ROWS, MOST_ROWS)
        return sizes if sizes.sum() <= budget else np.minimum(sizes, max(budget // len(sizes), 1))

    def importance(self, eda_order: Sequence[str], repeats: int, rng: np.random.Generator) -> tuple[Importance, ...]:
        """Most important first. `eda_order` names every column, strongest first."""
        columns = list(eda_order) if len(eda_order) <= MOST_COLUMNS else self._screen(eda_order, rng)
        drops = np.transpose([self._drops(columns, rng) for _ in range(repeats)])  # (columns, repeats)
        related = related_columns(self.validation.features[columns], rng)
        found = [
            Importance(
                column=column,
                mean=np.nan_to_num(own).sum() / max(np.isfinite(own).sum(), 1),  # R² is NaN on a constant sample
                std=standard_deviation(own),
                eda_rank=eda_order.index(column) + 1,
                related=related[column],
            )
            for column, own in zip(columns, drops, strict=True)
        ]
        return tuple(sorted(found, key=lambda one: -one.mean))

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

    def _screen(self, eda_order: Sequence[str], rng: np.random.Generator) -> list[str]:
        """The columns that move the predictions most. That needs no targets, so a few rows show it."""
        sample = rng.permutation(len(self.validation))[:SCREEN_ROWS]
        others = eda_order[EDA_COLUMNS:]
        intact, *shuffled = self._scores(sample, others, rng)
        moves = np.array([np.abs(scores - intact).mean() for scores in shuffled])
        passed = np.sort(np.argsort(-moves, kind="stable")[: MOST_COLUMNS - EDA_COLUMNS])
        return [*eda_order[:EDA_COLUMNS], *(others[index] for index in passed)]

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
            yield from np.split(self.predict(changed[frame.columns]), len(batch))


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


def rank_agreement(importance: Sequence[Importance]) -> float | None:
    """Spearman's correlation between the importances and the EDA's ranking, over the columns that were measured."""
    ranks = pd.DataFrame([(-one.mean, one.eda_rank) for one in importance]).rank().to_numpy()
    if len(importance) < 3 or np.ptp(ranks[:, 0]) == 0:
        return None
    return float(np.corrcoef(ranks.T)[0, 1])


def _codes(column: pd.Series) -> np.ndarray:
    """(rows,) small whole numbers: the commonest levels, or ranges. Few rows can fill only a few."""
    most = int(np.clip(len(column) ** 0.5 / 2, 2, 20))
    values = as_numbers(column)
    if column_kind(column) != "category":
        return np.where(np.isnan(values), 0, 1 + np.searchsorted(range_edges(values, most), values))
    _, levels, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.minimum(np.argsort(np.argsort(-counts, kind="stable")), most)[levels]


def _entropy(a: np.ndarray, b: np.ndarray) -> float:
    """Of the pair of codes, in nats."""
    shares = np.bincount(a * (b.max() + 1) + b) / len(a)
    return float(-(shares[shares > 0] * np.log(shares[shares > 0])).sum())
