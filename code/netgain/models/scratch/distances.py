"""Finding the nearest rows by Euclidean distance."""

import numpy as np

DISTANCES_AT_ONCE = 2**19  # 4 MB, whatever the table's size


def nearest(queries: np.ndarray, points: np.ndarray, k: int, *, skip_self: bool = False) -> tuple[np.ndarray, ...]:
    """The positions and squared distances, each (queries, k), of the k nearest points; the earlier one wins a tie.

    With `skip_self`, the queries are the points, and none is its own neighbour.
    """
    queries, points = queries.astype(float), points.astype(float)
    point_norms = (points**2).sum(axis=1)
    positions = np.empty((len(queries), k), dtype=int)
    distances = np.empty((len(queries), k))
    step = max(1, DISTANCES_AT_ONCE // len(points))
    for start in range(0, len(queries), step):
        chunk = slice(start, start + step)
        squared = (-2 * queries[chunk]) @ points.T  # |q - p|² = |q|² - 2 q·p + |p|², and |q|² changes no order
        squared += point_norms
        squared.round(9, out=squared)  # or rounding errors, which vary with the batch, would break the ties
        rows = np.arange(len(squared))
        if skip_self:
            squared[rows, start + rows] = np.inf
        for rank in range(k):
            closest = squared.argmin(axis=1)
            positions[chunk, rank], distances[chunk, rank] = closest, squared[rows, closest]
            squared[rows, closest] = np.inf
    return positions, distances + (queries**2).sum(axis=1, keepdims=True)
