"""The rows on one side of the split, as they pass from stage 00 to the later ones."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from netgain.base.files import atomic


@dataclass(frozen=True)
class Part:
    features: pd.DataFrame  # source columns as float64, category or datetime64; the index is the file's `row`
    target: np.ndarray  # (rows,), as `netgain.base.task` describes
    groups: np.ndarray | None = None  # (rows,) int: the group or time block, where rows are not independent

    def __len__(self) -> int:
        return len(self.target)

    def select(self, columns: list[str]) -> "Part":
        return Part(self.features[columns], self.target, self.groups)

    def take(self, positions: np.ndarray) -> "Part":
        groups = None if self.groups is None else self.groups[positions]
        return Part(self.features.iloc[positions], self.target[positions], groups)


def save_part(part: Part, folder: Path) -> None:
    with atomic(folder / "features.parquet") as path:
        part.features.to_parquet(path, index=True)
    labels = {"target": part.target} | ({} if part.groups is None else {"groups": part.groups})
    with atomic(folder / "target.parquet") as path:
        pd.DataFrame(labels).to_parquet(path)


def read_part(folder: Path) -> Part:
    labels = pd.read_parquet(folder / "target.parquet")
    groups = labels["groups"].to_numpy(copy=True) if "groups" in labels else None
    return Part(pd.read_parquet(folder / "features.parquet"), labels["target"].to_numpy(copy=True), groups)
