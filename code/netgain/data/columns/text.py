"""Comparing names and levels as a person would, and working on a column's distinct values only."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from netgain.base.errors import UserError
from netgain.base.phrases import examples, quoted

# Missing among numbers and dates. Among text they are levels: NA is Namibia, and None is a kind of pool.
MISSING_WORDS = r"(?i)^(na|n/a|n\.a\.?|nan|nat|none|null|nil|missing|<na>|\\n|\?|\.|[-–—]+|#[a-z/0]+[!?]?)$"
# Text that may be missing. It is pandas 3's "str", which in pandas 2 would turn a missing value into the word `nan`.
STRING = pd.StringDtype("pyarrow_numpy") if pd.__version__.startswith("2.2.") else pd.StringDtype("pyarrow", np.nan)
Setting = TypeVar("Setting")
_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")
_PUNCTUATION = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014\u2212", "''\"\"---")


def fold(text: str, *, match_case: bool = False) -> str:
    """What `Yes`, `YES` and `yes ` have in common, and so have `2` and `2.0`."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_PUNCTUATION)
    text = " ".join((text if match_case else text.casefold()).split())
    whole = _WHOLE_NUMBER.fullmatch(text)
    return whole[1] if whole else text


def match_column(names: Iterable[str], wanted: str) -> str | None:
    """The name that is `wanted`, or else the only one that differs from it in case or spacing alone."""
    names = list(names)
    if wanted in names:
        return wanted
    alike = [name for name in names if _name_key(name) == _name_key(wanted)]
    return alike[0] if len(alike) == 1 else None


def find_column(names: Iterable[str], wanted: str, *, key: str) -> str:
    """As `match_column`, for a column that must exist. `key` says who asks for it, such as `data.target`."""
    names = list(names)
    if (name := match_column(names, wanted)) is not None:
        return name
    keys = [_name_key(name) for name in names]
    nearest = difflib.get_close_matches(_name_key(wanted), keys, n=1)
    close = [repr(name) for name, name_key in zip(names, keys, strict=True) if name_key in nearest]
    advice = f"Did you mean {' or '.join(close)}?" if close else f"Its columns are {quoted(names, limit=30)}."
    raise UserError(f"{key} names the column {wanted!r}, which the table does not have. {advice}")


def setting_for(name: str, by_column: Mapping[str, Setting]) -> Setting | None:
    """A column's entry in a config key such as `data.last_year`."""
    key = match_column(by_column, name)
    return None if key is None else by_column[key]


def _name_key(name: str) -> str:
    return fold(name).replace(" ", "").replace("_", "")


def as_arrow(cells: pd.Series) -> pa.Array:
    values = pa.array(cells.array if isinstance(cells.dtype, pd.StringDtype) else cells.astype(STRING).array)
    values = values.cast(pa.large_string())
    return values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values


def matches(values: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(values, pattern).fill_null(False).to_numpy(zero_copy_only=False)


def all_match(values: pa.Array, pattern: str) -> bool:
    return len(values) > 0 and all(matches(part, pattern).all() for part in (values[:20], values))


@dataclass(frozen=True)
class Distinct:
    """A column as its distinct values, so that each is parsed once."""

    values: pa.Array
    codes: np.ndarray  # (rows,) index into `values`, -1 where missing
    counts: np.ndarray  # (values,)

    @classmethod
    def of(cls, column: pa.Array) -> Self:
        encoded = column.dictionary_encode()
        codes = encoded.indices.fill_null(-1).to_numpy()
        return cls(encoded.dictionary, codes, np.bincount(codes + 1, minlength=len(encoded.dictionary) + 1)[1:])

    def spread(self, per_value: np.ndarray, missing: object) -> np.ndarray:
        """(values,) -> (rows,)"""
        return np.append(per_value, np.array([missing], per_value.dtype))[self.codes]

    def count(self, chosen: np.ndarray) -> int:
        return int(self.counts[chosen].sum())

    def examples(self, chosen: np.ndarray) -> tuple[str, ...]:
        return examples(value.as_py() for value in self.values.filter(chosen))
