"""Dates that tell an age, and not when a row was recorded. A target that follows an age does not drift."""

import pandas as pd

YEAR = pd.Timedelta(days=365)
GENERATION = 25 * YEAR
CHILDHOOD = 15 * YEAR
MANY_YEARS = 8 * YEAR


def is_long_before_another(dates: pd.Series, others: pd.DataFrame) -> bool:
    """As births are before visits. A loan, too, starts long before it ends, but its ends are no closer together."""
    dates = dates.dt.as_unit("us")  # finer units do not reach 9999-12-31
    return any(
        other.nunique() > 1 and (other - dates).median() > CHILDHOOD and other.std() < dates.std() / 2
        for _, other in others.items()
    )


def could_be_births(dates: pd.Series) -> bool:
    """Over a generation, or over many years on days that fall by chance. Records follow a clock or a calendar."""
    dates = dates.dropna()
    if dates.max() - dates.min() >= GENERATION:
        return True
    if dates.quantile(0.99) - dates.quantile(0.01) < MANY_YEARS or (dates != dates.dt.normalize()).any():
        return False
    weekdays = dates.dt.day_of_week.value_counts().reindex(range(7), fill_value=0)
    days = dates.value_counts().sort_index().asfreq("D", fill_value=0)
    is_daily = days.var() < 0.7 * days.mean()  # chance makes the two equal
    is_monthly = dates.dt.day.nunique() < 20
    return bool(weekdays.min() > weekdays.max() / 3 and not is_daily and not is_monthly)
