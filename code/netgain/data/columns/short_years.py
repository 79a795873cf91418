"""Dates with a two-digit year: which field it is, and which century. Today's date has no say."""

import numpy as np
import pandas as pd

RECENT = range(10, 46)  # the two-digit years among which one century may give way to the other in a column
SURELY_THIS_CENTURY = 2040  # a column that can end by then does
SURELY_BEGUN = 2030  # a column that would begin later lies a century earlier
PANDAS_LAST_YEAR = 2068


def day_plausibility(dates: np.ndarray) -> int:
    """How much the days look like days: 2 for well, 1 for always the same one, and 0 for a range like that of years."""
    index = pd.DatetimeIndex(dates).dropna().unique()
    days = index.day.to_numpy()
    chance_of_so_narrow_a_range = min(1, (np.ptp(days) + 1) / 28) ** len(days)
    is_monthly = (days == 1).all() or index.is_month_end.all()
    if chance_of_so_narrow_a_range > 0.01 or is_monthly or (index.max() - index.min()).days <= 62:
        return 2
    return int(np.ptp(days) == 0)


def find_last_year(dates: np.ndarray) -> int | None:
    """The latest year that two digits stand for in this column, or None if the values do not tell.

    Two-digit years lie on a circle. The column begins after the widest gap in it, and ends before that gap.
    """
    years = np.unique(pd.DatetimeIndex(dates).dropna().year % 100).tolist()
    gaps = sorted(
        (following - year, year)
        for year, following in zip(years, [*years[1:], years[0] + 100], strict=True)
        if any(passed % 100 in RECENT for passed in range(year, following))
    )
    width, end = gaps[-1]
    if width < 5 or (len(gaps) > 1 and width < 2 * gaps[-2][0]):
        return None
    end += 2000
    if end > SURELY_THIS_CENTURY:
        if end + width - 100 <= SURELY_BEGUN and end <= PANDAS_LAST_YEAR:
            return None  # from the present on, as loans fall due, or a century earlier, as people were born
        end -= 100
    elif end + width - 100 > SURELY_BEGUN:
        end -= 100
    return end + width // 2


def in_century(dates: np.ndarray, last_year: int) -> np.ndarray:
    """Move each date by whole centuries into the hundred years that end with `last_year`."""
    years = dates.astype("datetime64[Y]").astype(np.int64) + 1970
    centuries = np.where(np.isnat(dates), 0, (last_year - years) // 100)
    months = dates.astype("datetime64[M]")
    return (months + (1200 * centuries).astype("timedelta64[M]")).astype(dates.dtype) + (dates - months)
