"""What one column's values say about its type."""

from dataclasses import dataclass

import numpy as np

from netgain.base.fact import Fact
from netgain.data.columns.numbers import Mark
from netgain.data.columns.schema import Column
from netgain.data.columns.text import Distinct, fold

MOST = 0.9  # the share of a column that must fit a type; the rest is read as missing, and reported
FEW_LEVELS = 12  # so few numbers beside a word, as in 1, 2, 3, 4+, lose nothing by being levels


@dataclass(frozen=True)
class Finding:
    column: Column
    mark: Mark | None = None  # the decimal mark that the values prove
    unclear_number: str = ""  # a value such as 1,234
    point_is_likely: bool = True  # as the decimal mark, if no value proves it
    unclear_point: bool = False  # some value is like 1.234
    doubt: str = ""  # what the values leave open, and the key that settles it
    note: Fact | None = None


def fits(filled: Distinct, readable: np.ndarray, *, forced: bool = False) -> bool:
    """One readable value is enough for a type that the config states."""
    return bool(readable.any()) if forced else filled.count(readable) >= MOST * len(filled.codes)


def as_category(name: str, distinct: Distinct, note: Fact | None = None, *, match_case: bool = False) -> Finding:
    commonest: dict[str, str] = {}
    for _, spelling in sorted(zip((-distinct.counts).tolist(), distinct.values.to_pylist(), strict=True)):
        commonest.setdefault(fold(spelling, match_case=match_case), spelling)
    levels = tuple(sorted(commonest.values()))
    return Finding(Column(name=name, kind="category", levels=levels, match_case=match_case), note=note)
