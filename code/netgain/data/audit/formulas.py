"""Whether the target is computed from other columns: by a weighted sum, a product or a ratio."""

from itertools import combinations, permutations

import numpy as np
import pandas as pd

MIN_ROWS = 20
EXACT = 1e-3  # of the target's standard deviation: room for rounding, none for noise
MAX_TERMS = 100
PAIRED_COLUMNS = 8


def linear_terms(frame: pd.DataFrame, y: np.ndarray, tolerance: float = EXACT) -> list[str]:
    """The columns of which the target is a linear function, or none."""
    # Columns join, fullest first, for as long as enough complete rows are left.
    frame = frame.iloc[:, np.argsort(frame.isna().sum().to_numpy(), kind="stable")]
    complete = np.logical_and.accumulate(frame.notna().to_numpy(), axis=1)
    n_columns = int((complete.sum(axis=0) >= max(MIN_ROWS, len(y) / 4)).sum())
    if n_columns == 0:
        return []
    rows = complete[:, n_columns - 1]
    x, y = frame.iloc[rows, :n_columns].to_numpy(float), y[rows]
    varies = np.ptp(x, axis=0) > 0
    if np.ptp(y) == 0 or not varies.any():
        return []
    x, y, names = _standardized(x[:, varies]), _standardized(y), frame.columns[:n_columns][varies]
    closest = np.sort(np.argsort(-np.abs(y @ x), kind="stable")[: len(y) // 2])
    x, names = x[:, closest], names[closest]
    weights, errors = _least_squares(x, y)
    # The median guards against a few huge rows, which would make any fit through them look exact.
    deviations = np.abs(y - np.median(y))
    if _size(errors) > tolerance or np.median(np.abs(errors)) > 10 * tolerance * np.median(deviations[deviations > 0]):
        return []

    # However small its weight, a term is needed if the fit is clearly worse without it.
    terms = np.argsort(np.abs(weights), kind="stable")[-MAX_TERMS:].tolist()
    for term in list(terms):
        others = [other for other in terms if other != term]
        before, after = (_size(_least_squares(x[:, kept], y)[1]) for kept in (terms, others))
        if after <= before * (1.05 + 10 / len(y)) + 1e-7:
            terms = others
    return list(names[sorted(terms)])


def product_terms(frame: pd.DataFrame, y: np.ndarray) -> list[str]:
    """The columns from which the target follows with a product or a ratio, or none."""
    return _powers(frame, y) or _sum_with_a_product(frame, y)


def _powers(frame: pd.DataFrame, y: np.ndarray) -> list[str]:
    """Such as weight / height², which is linear in the logarithms. The target may have been rounded afterwards."""
    frame, y = frame[y != 0].abs(), np.abs(y[y != 0])
    if len(np.unique(y)) < MIN_ROWS:
        return []
    tolerance = float(np.clip(_size(_rounding(y) / y) / np.log(y).std(), EXACT, 50 * EXACT))
    return linear_terms(frame.where(frame > 0).transform(np.log), np.log(y), tolerance)


def _rounding(y: np.ndarray) -> float:
    """The standard deviation of the error that rounding left in the target, and half as much again."""
    unit = next((10.0**-places for places in range(7) if np.allclose(y, y.round(places), rtol=1e-12, atol=0)), 0)
    return float(1.5 * unit / np.sqrt(12))


def _sum_with_a_product(frame: pd.DataFrame, y: np.ndarray) -> list[str]:
    """Such as quantity × price × (1 - discount) or a / (a + b), among the columns closest to the target."""
    frame = frame.loc[:, frame.nunique() > 1]
    closeness = frame.rank().apply(lambda ranks: abs(ranks.corr(pd.Series(y, frame.index).rank())))
    names = list(closeness.nlargest(PAIRED_COLUMNS).index) if len(closeness) else []
    terms: list[tuple[tuple[str, ...], pd.Series]] = [((name,), frame[name]) for name in frame]
    terms += [((a, b), frame[a] * frame[b]) for a, b in combinations(names, 2)]
    terms += [((a, b), frame[a] / frame[b]) for a, b in permutations(names, 2) if (frame[b] != 0).all()]
    terms += [((a, b, c), frame[a] * frame[b] * frame[c]) for a, b, c in combinations(names, 3)]
    amounts = [name for name in names if frame[name].min() >= 0]
    terms += [((a, b), (frame[a] / (frame[a] + frame[b])).fillna(0)) for a, b in combinations(amounts, 2)]
    tolerance = float(np.clip(_rounding(y) / (y.std() or 1), EXACT, 20 * EXACT))
    table = pd.DataFrame({str(place): values for place, (_, values) in enumerate(terms)})
    found = [terms[int(place)][0] for place in linear_terms(table, y, tolerance)]
    if found and linear_terms(frame, y, tolerance):  # a rounded sum is no product
        return []
    return [name for name in frame if any(name in term for term in found)]


def _least_squares(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The weights and the errors. With a trace of ridge, as columns may be copies of each other."""
    weights = np.linalg.solve(x.T @ x + 1e-9 * len(y) * np.eye(x.shape[1]), x.T @ y)
    return weights, y - x @ weights


def _size(errors: np.ndarray) -> float:
    return float(np.sqrt((errors**2).mean()))


def _standardized(values: np.ndarray) -> np.ndarray:
    return (values - values.mean(axis=0)) / values.std(axis=0)
