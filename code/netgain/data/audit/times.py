"""Which columns may tell when a row was recorded, judged from the values alone."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.stats import chisquare

from netgain.base.task import Task
from netgain.data.audit.suspects import MAX_SUSPECTS, Suspect
from netgain.data.eda import as_numbers, column_kind

MIN_TIMES = 4
MANY_TIMES = 8  # fewer small numbers could as well count rooms as periods
SHUFFLED_TIMES = 12  # the same, in a file that is not sorted by them
MONTHS = range(1, 13)
CYCLES = (4, 5, 7, 12, 24, 31, 48, 52, 53, 60, 96, 365, 366)
GENERATION = pd.Timedelta(days=25 * 365)  # unsorted dates that span more may be an attribute, such as a date of birth
CHILDHOOD = pd.Timedelta(days=15 * 365)


def time_columns(table: pd.DataFrame, y: np.ndarray, task: Task) -> list[Suspect]:
    """Dates first, then numbers that count periods, then numbers that count the rows. `table` is in file order."""
    series = [name for name, column in table.items() if _is_in_runs(as_numbers(column))]  # the file is sorted by these
    kinds = [name for name in series if _jumps(table[name], y)]  # such as stores, which are numbered but no periods
    labels = [name for name in series if name in kinds or column_kind(table[name]) == "category"]
    dates, periods, counters, doubtful = [], [], [], []
    for name, column in table.items():
        times = as_numbers(column)
        present = times[~np.isnan(times)]
        if column_kind(column) == "category" or len(present) < 0.9 * len(times):
            continue
        if len(distinct := np.unique(present)) < MIN_TIMES:
            continue
        suspect = Suspect("drift", str(name), np.nan_to_num(times, nan=distinct[0]))
        if (days := _as_dates(column, distinct)) is not None:
            is_log = is_sorted(present, tolerance=0.2) or days.max() - days.min() < GENERATION
            if is_log and not _is_long_before_another(days, table.select_dtypes("datetime")):
                dates.append(suspect)
            else:
                doubtful.append(replace(suspect, is_doubtful=True))
        elif not _is_regular(distinct):
            continue
        elif len(distinct) == len(present):
            if not kinds and not _numbers_sorted_rows(column, table, y, task):
                counters.append(suspect)
        elif (are_years := 1900 <= distinct[0] < distinct[-1] <= 2100) or name not in kinds:
            # Hours that start anew with each day, or months with each year, are no time line.
            within = [table[own] for own in (labels if len(distinct) in CYCLES else series)[:MAX_SUSPECTS]]
            in_order = is_sorted(present, tolerance=0.25) if are_years else _counts_periods(column.dropna(), within)
            if in_order and (are_years or len(distinct) >= MANY_TIMES or _is_panel(column, level=0.1)):
                periods.append(suspect)
            elif in_order:
                doubtful.append(replace(suspect, is_doubtful=True))
            elif (are_years or _could_count_periods(column)) and _is_trend(column, y):
                is_sure = len(distinct) >= SHUFFLED_TIMES and _is_panel(column, level=0.01)
                (periods if is_sure else doubtful).append(replace(suspect, is_doubtful=not is_sure))
    return [*dates, *periods, *counters, *doubtful][:MAX_SUSPECTS]


def is_sorted(values: np.ndarray, *, tolerance: float = 0) -> bool:
    """Rising or falling. The tolerance admits several series, one after the other."""
    steps = np.diff(values)
    rising, falling = (steps > 0).sum(), (steps < 0).sum()
    return bool(min(rising, falling) <= tolerance * (rising + falling))


def _is_long_before_another(dates: pd.Series, others: pd.DataFrame) -> bool:
    """As births are before visits. A loan, too, starts long before it ends, but its ends are no closer together."""
    dates = dates.dt.as_unit("us")  # finer units do not reach 9999-12-31
    return any(
        other.nunique() > 1 and (other - dates).median() > CHILDHOOD and other.std() < dates.std() / 2
        for _, other in others.items()
    )


def _as_dates(column: pd.Series, distinct: np.ndarray) -> pd.Series | None:
    """Dates, and numbers such as 202403, 20240315, or the seconds or milliseconds since 1970."""
    if column_kind(column) == "date":
        return column
    low, high = distinct[0], distinct[-1]
    for per_second in (1, 1000):
        if 0.9e9 < low / per_second < high / per_second < 2.2e9 and (high - low) / per_second < 0.5e9:
            return pd.to_datetime(column / per_second, unit="s")
    months = column // 100 if low > 1e7 else column
    if low % 1 == 0 and 190_000 < months.min() < months.max() < 210_000 and months.dropna().mod(100).isin(MONTHS).all():
        return pd.to_datetime(months.map("{:.0f}".format), format="%Y%m", errors="coerce")
    return None


def _is_regular(distinct: np.ndarray) -> bool:
    """Evenly spaced, apart from the gaps that the held-out rows leave."""
    steps = np.diff(distinct)
    return bool(np.isclose(steps, steps.min(), rtol=0.05, atol=0).mean() >= 1 / 3)


def _is_in_runs(values: np.ndarray) -> bool:
    """Whether the rows of each value stand together, and there are several of them."""
    values = values[~np.isnan(values)]
    runs = 1 + np.count_nonzero(np.diff(values))
    return bool(1 < runs <= len(values) / 3 and runs < 2 * len(pd.unique(values)))


def _jumps(column: pd.Series, y: np.ndarray) -> bool:
    """Whether the target differs between the values, but is no more alike in neighbouring ones. Drift is gradual."""
    ranks = pd.Series(y).rank().groupby(as_numbers(column), sort=False)
    means, by_chance = ranks.mean(), (ranks.var() / ranks.size()).mean()
    return bool(means.var() > 4 * by_chance and (means.diff() ** 2).mean() > means.var())


def _is_trend(column: pd.Series, y: np.ndarray) -> bool:
    """Whether the target ends far from where it began. Hours and seasons come round again."""
    means = pd.Series(y).rank().groupby(as_numbers(column)).mean()
    return bool(abs(means.iloc[-1] - means.iloc[0]) > max(3 * means.diff().abs().median(), np.ptp(means) / 2))


def _could_count_periods(column: pd.Series) -> bool:
    """From 0 or 1, each with a like share of the rows."""
    sizes = column.value_counts()
    return bool(len(sizes) >= SHUFFLED_TIMES and column.min() in (0, 1) and sizes.std() < sizes.mean() / 2)


def _is_panel(column: pd.Series, *, level: float) -> bool:
    """Whether the values' row counts are closer than chance makes them, as when each period lists the same cases."""
    return bool(chisquare(column.value_counts()).pvalue > 1 - level)


def _counts_periods(column: pd.Series, series: list[pd.Series]) -> bool:
    """Sorted, in the file or within each series, from near zero or in the thousands. An age starts in between."""
    low, high = column.min(), column.max()
    if not (0 <= low <= 1 + (high - low) / 10 or low >= 1000):
        return False
    return is_sorted(column.to_numpy()) or any((column.groupby(own).diff().dropna() > 0).all() for own in series)


def _numbers_sorted_rows(counter: pd.Series, table: pd.DataFrame, y: np.ndarray, task: Task) -> bool:
    """Whether the rows were sorted by the target or by a feature, and then numbered."""
    order = np.argsort(counter.to_numpy())
    if _is_in_runs(y[order]) if task.is_classification else is_sorted(y[order], tolerance=0.05):
        return True
    for _, column in table.select_dtypes("number").items():
        if is_sorted(values := column.to_numpy()[order]):
            distinct = np.unique(values[~np.isnan(values)])
            if len(distinct) >= MIN_TIMES and not (len(distinct) == len(values) and _is_regular(distinct)):
                return True
    return False
