"""The rows outside the test, and which of them train and validate in each fold.

A single validation set is the case of one fold. Fold 0 is always the split's own training and validation part.
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from netgain.base.files import atomic
from netgain.data.parts import Part, read_part, save_part

NEVER_VALIDATED = -1


@dataclass(frozen=True)
class Folds:
    rows: Part  # in file order
    numbers: np.ndarray  # (rows,) the fold in which each row validates, or NEVER_VALIDATED
    in_time_order: bool = False  # fold 0 is then the latest, and each fold trains on earlier rows only

    def __len__(self) -> int:
        return int(self.numbers.max()) + 1

    def training(self, fold: int) -> Part:
        later = (self.numbers >= 0) & (self.numbers < fold) & self.in_time_order
        return self.rows.take(np.flatnonzero((self.numbers != fold) & ~later))

    def validation(self, fold: int) -> Part:
        return self.rows.take(np.flatnonzero(self.numbers == fold))

    @cached_property
    def out_of_fold(self) -> Part:
        """All the validation rows, fold after fold. Every model's `validation_scores` are in this order."""
        return self.rows.take(np.concatenate([np.flatnonzero(self.numbers == fold) for fold in range(len(self))]))

    @property
    def n_averaged(self) -> int:
        """How many of the folds' models predict new rows. In time order, the others have seen only older rows."""
        return 1 if self.in_time_order else len(self)

    def save(self, folder: Path) -> None:
        save_part(self.rows, folder / "rows")
        with atomic(folder / "rows" / "folds.npz") as path:
            np.savez(path, numbers=self.numbers, in_time_order=self.in_time_order)

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Test rows are not in this folder: only the ledger opens them."""
        with np.load(folder / "rows" / "folds.npz") as file:
            return cls(read_part(folder / "rows"), file["numbers"], bool(file["in_time_order"]))
