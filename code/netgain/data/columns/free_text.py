"""Telling free text from the levels of a category and from identifiers."""

import re

import pandas as pd

from netgain.data.columns.text import STRING

MIN_ROWS = 20  # fewer values than this can all differ by chance
ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|guid)$|^id[\W_]|^(index|unnamed: 0)$)|[a-z](Id|ID)$")


def is_free_text(name: str, values: pd.Series) -> bool:
    """Several words that seldom repeat as a whole. A word with a digit, as in `Order A-1041`, is taken for a code."""
    values = values.dropna()
    if len(values) < MIN_ROWS or ID_NAME.search(name) or (distinct_share := values.nunique() / len(values)) < 0.5:
        return False
    first = values.iloc[:1000].astype(STRING)
    words = first.str.replace(r"\S*\d\S*", "", regex=True).str.count(r"\S+").mean()
    return bool(words >= 2 and (distinct_share >= 0.9 or word_counts(first).mean() >= 5))


def word_counts(texts: pd.Series) -> pd.Series:
    """As float64, with NaN for a missing text."""
    return texts.str.count(r"\S+").astype("float64")
