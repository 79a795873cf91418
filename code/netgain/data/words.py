"""Free text as numbers: the TF-IDF of its words and word pairs, and a ridge regression on that."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from netgain.base.record import Record

MIN_TEXTS = 5  # a term in fewer different texts is not kept, so a saved model holds nobody's name or number from one
MAX_TERMS = 5_000
MAX_CHARACTERS = 5_000  # of a text, the rest is not read
VOCABULARY_TEXTS = 20_000  # bounds the memory that counting every word pair takes
PENALTY = 2.0  # of the ridge regression
_UNSPACED = "\u3040-\u30ff\u4e00-\u9fff"  # Chinese and Japanese put no spaces between words, so each sign counts as one
_WORD = rf"[{_UNSPACED}]|[^\W{_UNSPACED}]{{1,30}}"


class Vocabulary(Record):
    terms: tuple[str, ...]  # words and pairs of words, commonest first
    idf: tuple[float, ...]  # inverse document frequency: the rarer a term, the more it weighs

    @classmethod
    def fit(cls, texts: pd.Series, max_terms: int = MAX_TERMS) -> Self:
        different = texts.dropna().drop_duplicates()
        different = different.iloc[:: 1 + len(different) // VOCABULARY_TEXTS]
        counter = _counter(min_df=MIN_TEXTS, binary=True)
        try:
            frequency = np.ravel(counter.fit_transform(different).sum(axis=0))
        except ValueError:  # no term is common enough
            return cls(terms=(), idf=())
        kept = np.argsort(-frequency, kind="stable")[:max_terms]
        idf = 1 + np.log(len(different) / frequency[kept])
        return cls(terms=counter.get_feature_names_out()[kept].tolist(), idf=idf.round(3).tolist())

    def tf_idf(self, texts: pd.Series) -> csr_array:
        """(rows, terms), each row of length 1. A missing text, or one without a known term, is all zeros."""
        rows, different = pd.factorize(texts.fillna(""))
        counts = csr_array(_counter(vocabulary=self.terms).transform(different), dtype=np.float64)
        counts.data = (1 + np.log(counts.data)) * np.array(self.idf)[counts.indices]
        from sklearn.preprocessing import normalize

        return normalize(counts)[rows]


def _counter(**options: object) -> Any:
    from sklearn.feature_extraction.text import CountVectorizer  # slow to import, and most tables have no text

    return CountVectorizer(
        preprocessor=lambda text: text[:MAX_CHARACTERS].casefold(), token_pattern=_WORD, ngram_range=(1, 2), **options
    )


def predict_out_of_fold(texts: pd.Series, vocabulary: Vocabulary, targets: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """(rows, target columns) how far from the mean each row's terms put its target, going by the other folds."""
    predicted = np.zeros(targets.shape)
    if vocabulary.terms and np.ptp(folds):
        x = vocabulary.tf_idf(texts)
        for fold in np.unique(folds):
            inside = folds == fold
            scores = x @ ridge_weights(x[~inside], targets[~inside])
            predicted[inside] = scores[inside] - scores[~inside].mean(axis=0)
    return predicted


def ridge_weights(x: csr_array, targets: np.ndarray) -> np.ndarray:
    """(terms, target columns)"""
    from sklearn.linear_model import Ridge

    return Ridge(PENALTY, solver="lsqr", tol=1e-8).fit(x, targets).coef_.reshape(targets.shape[1], -1).T
