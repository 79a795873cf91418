"""Whether a refit of the team's transformer gives the columns of its first fit, and in which order.

No fitted object is stored, so the transformer is fitted again before the test rows are opened and before predicting.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from netgain.base.record import Record
from netgain.data.encodings import Block, Piecewise, Scaled

PROJECTIONS = 4
TOLERANCE = 1e-3  # of a column's standard deviation: far above rounding, far below what a model would notice
ROUNDING = 1e-6  # of a value's size, which is what float32 keeps
NOISE = 1e-10  # a column of such values holds nothing but rounding

# For a column's position in the first fit, and some columns of the refit: which of those are the same column.
Matcher = Callable[[int, np.ndarray], np.ndarray]


class Signature(Record):
    """A few numbers for each output column of one fit, which move if any of its values does."""

    columns: tuple[tuple[float, ...], ...]  # the mean, the standard deviation, and random sums of the rows

    @classmethod
    def of(cls, fitted: np.ndarray, transformed: np.ndarray) -> Self:
        """From the output of `fit_transform`, and that of `transform` for some of the same rows."""
        # NumPy promises that the numbers of this older generator never change.
        rng = np.random.RandomState(0)
        outputs = [np.nan_to_num(output).clip(-1e30, 1e30) for output in (fitted, transformed)]
        mean, spread = outputs[0].mean(axis=0), outputs[0].std(axis=0)
        sums = [rng.normal(size=(PROJECTIONS, len(rows))) @ (rows - mean) / len(rows) ** 0.5 for rows in outputs]
        return cls(columns=np.vstack([mean, spread, *sums]).T.tolist())

    @property
    def width(self) -> int:
        return len(self.columns)

    def matcher(self, fitted: np.ndarray, transformed: np.ndarray) -> Matcher:
        first, again = np.array(self.columns), np.array(self.of(fitted, transformed).columns)
        allowed = _allowed(first[:, 0], first[:, 1])
        return lambda position, columns: (abs(again[columns] - first[position]) <= allowed[position]).all(axis=1)


@dataclass(frozen=True)
class EncodedColumns:
    """What a model that was saved without a signature knows of the first fit: its encodings' means and bin edges."""

    width: int
    blocks: Sequence[Block]

    def matcher(self, fitted: np.ndarray, transformed: np.ndarray) -> Matcher:
        allowed = _allowed(fitted.mean(axis=0), fitted.std(axis=0))
        blocks: dict[str, list[Block]] = {}
        for block in self.blocks:
            blocks.setdefault(block.source.column, []).append(block)

        def matches(position: int, columns: np.ndarray) -> np.ndarray:
            values, misses = fitted[:, columns], [np.zeros(len(columns))]
            for block in blocks.get(str(position), []):
                if isinstance(block, Scaled):
                    misses.append(abs(values.clip(block.low, block.high).mean(axis=0) - block.mean))
                elif isinstance(block, Piecewise):  # each edge is one of the column's values
                    misses += [abs(values - edge).min(axis=0) for edge in block.edges]
                    misses += [abs(values.min(axis=0) - block.edges[0]), abs(values.max(axis=0) - block.edges[-1])]
            return np.max(misses, axis=0) <= allowed[columns]

        return matches


FirstFit = Signature | EncodedColumns


def column_order(first_fit: FirstFit, fitted: np.ndarray, transformed: np.ndarray) -> np.ndarray | None:
    """For each column of the first fit, its position in the refit. None if one is absent, or could be either of two."""
    if fitted.shape[1] != first_fit.width:
        return None
    matches, order = first_fit.matcher(fitted, transformed), np.arange(first_fit.width)
    moved = free = np.flatnonzero([not matches(position, order[[position]])[0] for position in range(len(order))])
    for position in moved.tolist():
        found = free[matches(position, free)]
        if len(found) == 0 or not (fitted[:, found] == fitted[:, found[:1]]).all():
            return None
        order[position], free = found[0], free[free != found[0]]
    return order


def _allowed(mean: np.ndarray, spread: np.ndarray) -> np.ndarray:
    return TOLERANCE * spread + ROUNDING * abs(mean) + NOISE
