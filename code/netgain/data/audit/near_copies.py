"""Rows that are almost the same, such as repeated measurements of one case that no column names."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.neighbors import NearestNeighbors

from netgain.data.audit.quick_model import MAX_ROWS, as_matrix
from netgain.data.audit.suspects import Suspect

ANCHORS = 400  # the rows whose neighbours are looked up
NEIGHBOURS = 20
GAP = 5  # near-copies are so many times closer to a row than its next neighbour is
MIN_COLUMNS = 3  # of varied numbers: in fewer, rows lie close together by chance
MIN_SHARE = 0.2  # of the rows


def near_copies(features: pd.DataFrame, rng: np.random.Generator) -> list[Suspect]:
    """The suspect's groups join a sample of the rows to their near-copies."""
    if (features.select_dtypes("number").nunique() > NEIGHBOURS).sum() < MIN_COLUMNS:
        return []
    distinct = np.flatnonzero(~features.duplicated())
    x, anchors = as_matrix(features), rng.permutation(distinct)[:ANCHORS]
    anchor, neighbour = _close_pairs(x[anchors], x[distinct])
    pairs = np.stack([anchors[anchor], distinct[neighbour]])
    if len(np.unique(pairs[0, pairs[0] != pairs[1]])) < MIN_SHARE * len(anchors):
        return []
    groups = connected_components(coo_array((np.ones(len(anchor)), tuple(pairs)), shape=(len(x), len(x))))[1]
    sample = np.union1d(anchors, pairs[1, :MAX_ROWS])
    return [Suspect("copies", None, groups, sample=sample)]


def share_nearly_copied(rows: pd.DataFrame, known: pd.DataFrame) -> float:
    """The share of `rows` that have a near-copy in `known`."""
    sample = rows.sample(min(len(rows), ANCHORS), random_state=0)
    x = as_matrix(pd.concat([sample, known]).astype(known.dtypes))
    return len(np.unique(_close_pairs(x[: len(sample)], x[len(sample) :])[0])) / len(sample)


def _close_pairs(rows: np.ndarray, known: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Positions in `rows` and in `known`: each row's neighbours, up to the last wide gap in their distances."""
    search = NearestNeighbors(n_neighbors=NEIGHBOURS, algorithm="brute").fit(known)
    distances, neighbours = search.kneighbors(rows)  # (rows, NEIGHBOURS), nearest first
    before_gap = GAP * distances[:, :-1] < distances[:, 1:]
    row, place = np.nonzero(np.logical_or.accumulate(before_gap[:, ::-1], axis=1)[:, ::-1])
    return row, neighbours[row, place]
