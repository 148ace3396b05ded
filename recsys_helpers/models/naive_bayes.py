"""Naive Bayes: a rating is a class, and the user's other ratings are the evidence."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse, special
from sklearn.utils.validation import check_is_fitted

from ..compiled import cached_njit
from ..ids import UNKNOWN
from ..validation import check_choice, check_columns, check_count, check_number, check_size
from .contract import Recommender, batches
from .rating_matrix import RatingMatrix

MAX_LEVELS = 50
MAX_LIKELIHOODS = 200_000_000
# Equally probable ratings must tie on every processor, so that the lower one wins.
DECIMALS = 5


@dataclass(eq=False, repr=False)
class NaiveBayes(Recommender):
    """P(r_ui = y | u's ratings) ∝ P(r_i = y) Π_j P(r_j = r_uj | r_i = y), over u's other rated items j.

    Both factors are counted over users and smoothed by α, with V the number of distinct ratings:

        P(r_i = y)           = (gave i a y + α) / (rated i + αV)
        P(r_j = x | r_i = y) = (gave i a y and j an x + α) / (gave i a y and rated j + αV)

    alpha        α
    decision     "expected" predicts the posterior's mean, and "most probable" its mode
    n_evidence   only this many of the most rated items serve as j, since a table for every pair of items
                 would be huge; None for all

    After `fit`, `levels_` holds the distinct ratings, and `log_prior_` and `log_likelihood_` are the model.

    Miyahara and Pazzani, Collaborative filtering with the simple Bayesian classifier, PRICAI 2000.
    """

    alpha: float = 1
    decision: str = "expected"
    n_evidence: int | None = 50

    def _check_settings(self) -> None:
        check_number("alpha", self.alpha, exclusive=True)
        check_choice("decision", self.decision, ("expected", "most probable"))
        if self.n_evidence is not None:
            check_count("n_evidence", self.n_evidence, minimum=0)

    def learn(self, train: RatingMatrix) -> None:
        self.levels_, level = np.unique(train.r, return_inverse=True)
        V = len(self.levels_)
        if V > MAX_LEVELS:
            raise ValueError(
                f"Naive Bayes takes each distinct rating as a class, and {V:,} is past the limit of "
                f"{MAX_LEVELS}. Round the ratings."
            )
        classes = train.i.astype(np.int64) * V + level
        class_counts = np.bincount(classes, minlength=train.n_items * V).reshape(-1, V)
        self.log_prior_ = np.log(class_counts + self.alpha) - np.log(
            train.item_counts[:, None] + self.alpha * V
        )
        # Most (item, rating) classes never occur. They share row 0, where nothing is counted.
        self._row_of_class = np.where(class_counts, np.cumsum(class_counts > 0).reshape(-1, V), 0)
        self._evidence_items = np.argsort(-train.item_counts, kind="stable")[: self.n_evidence]
        shape = (int(self._row_of_class.max()) + 1, len(self._evidence_items), V)
        remedy = f"Lower n_evidence, which is {self.n_evidence}."
        check_size("The model", int(np.prod(shape)), MAX_LIKELIHOODS, "likelihoods", remedy)
        j = pd.Index(self._evidence_items).get_indexer(train.i)
        evidence = _flags(train.u[j >= 0], (j * V + level)[j >= 0], (train.n_users, shape[1] * V))
        self._evidence = evidence.indptr, *np.divmod(evidence.indices, V)
        members = _flags(self._row_of_class.ravel()[classes], train.u, (shape[0], train.n_users))
        table = (members @ evidence).toarray().reshape(shape)
        table += self.alpha
        table /= table.sum(axis=2, keepdims=True)
        self.log_likelihood_ = np.log(table, out=table)

    def estimate(self, u: np.ndarray, i: np.ndarray) -> np.ndarray:
        scores = np.empty(len(u))
        for batch in batches(len(u), len(self.levels_)):
            posterior = self._posterior(u[batch], i[batch])
            if self.decision == "expected":
                scores[batch] = posterior @ self.levels_
            else:
                scores[batch] = self.levels_[posterior.round(DECIMALS).argmax(axis=1)]
        return scores

    def posterior(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """The probability of each rating (columns) for each row of a frame of known users and items."""
        check_is_fitted(self)
        check_columns(pairs, "user", "item")
        u, i = self.train_.locate(pairs)
        for role, found in (("user", u), ("item", i)):
            if (found == UNKNOWN).any():
                stranger = pairs[role].tolist()[found.argmin()]
                raise ValueError(f"The {role} {stranger!r} is unknown: it was not in the training ratings.")
        return pd.DataFrame(self._posterior(u, i), pairs.index, pd.Index(self.levels_, name="rating"))

    def _posterior(self, u: np.ndarray, i: np.ndarray) -> np.ndarray:
        starts, j, x = self._evidence
        log_joint = self.log_prior_[i] + _sum_log_likelihoods(
            u, i, starts, j, x, self._evidence_items, self._row_of_class, self.log_likelihood_
        )
        return special.softmax(log_joint, axis=1)


def _flags(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)


@cached_njit()
def _sum_log_likelihoods(
    u: np.ndarray,
    i: np.ndarray,
    starts: np.ndarray,
    j: np.ndarray,
    x: np.ndarray,
    evidence_items: np.ndarray,
    row_of_class: np.ndarray,
    log_likelihood: np.ndarray,
) -> np.ndarray:
    """Σ_j log P(r_j = x | r_i = y) for every y. User u's evidence is (j, x)[starts[u] : starts[u + 1]]."""
    sums = np.zeros((len(u), row_of_class.shape[1]))
    for n in range(len(u)):
        for cell in range(starts[u[n]], starts[u[n] + 1]):
            if evidence_items[j[cell]] != i[n]:
                for y in range(sums.shape[1]):
                    sums[n, y] += log_likelihood[row_of_class[i[n], y], j[cell], x[cell]]
    return sums
