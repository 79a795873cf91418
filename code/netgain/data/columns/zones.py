"""Time zones. A column keeps one clock: that of its training rows' commonest offset from UTC."""

from collections import Counter
from typing import Literal, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from netgain.base.phrases import quoted
from netgain.base.record import Record
from netgain.data.columns.text import Distinct, matches

_OFFSET = r"\d:?\d\d(?:[.,]\d+)?(?: ?[AaPp][Mm])? ?(?P<offset>Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)$"
_TIME = r"\d:\d\d|\dT\d"


def has_offset(values: pa.Array) -> np.ndarray:
    return matches(values, _OFFSET) & matches(values, _TIME)


class Clock(Record):
    offsets: Literal["none", "one", "several"]  # how many the training rows have
    minutes: int = 0  # ahead of UTC

    @classmethod
    def of(cls, filled: Distinct) -> Self:
        zoned = has_offset(filled.values)
        if not zoned.any():
            return cls(offsets="none")
        written = Distinct.of(pc.extract_regex(filled.values.filter(zoned), _OFFSET).field("offset"))
        counts: Counter[int] = Counter()
        for offset, count in zip(written.values.to_pylist(), written.counts, strict=True):
            moment = pd.to_datetime(f"2000-01-01 00:00 {offset}", errors="coerce")
            counts[0 if pd.isna(moment) else int(moment.utcoffset().total_seconds()) // 60] += count
        is_one_clock = len(counts) == 1 or not zoned.all()  # it has met times without an offset already
        return cls(offsets="one" if is_one_clock else "several", minutes=max(sorted(counts), key=counts.__getitem__))

    def local(self, values: pa.Array, utc: np.ndarray) -> np.ndarray:
        """A time without an offset is on this clock already."""
        return utc + has_offset(values) * np.timedelta64(self.minutes, "m") if self.minutes else utc

    def mismatch(self, distinct: Distinct) -> str:
        """Why these new rows cannot be put on this clock, if most cannot."""
        zoned, timed = has_offset(distinct.values), matches(distinct.values, _TIME)
        if self.offsets == "none" and distinct.count(zoned) > distinct.counts.sum() / 2:
            return (
                f"has an offset from UTC ({quoted(distinct.examples(zoned))}), but the training rows had none, so "
                "their time zone is unknown. Write these times on the training rows' clock, without an offset."
            )
        if self.offsets == "several" and distinct.count(timed & ~zoned) > distinct.counts.sum() / 2:
            return (
                f"has no offset from UTC ({quoted(distinct.examples(timed & ~zoned))}), but the training rows had "
                "several, so these times' zone is unknown. Add each one's offset, as in 2024-01-31T18:30-03:00."
            )
        return ""
