"""Shrunken user and item biases: the baseline, and every model's answer for a stranger."""

from typing import NamedTuple

import numpy as np

from ..compiled import cached_njit
from ..ids import UNKNOWN
from .rating_matrix import RatingMatrix

USER_SHRINKAGE = 15


class Biases(NamedTuple):
    mu: float
    b_u: np.ndarray
    b_i: np.ndarray

    def estimate(self, u: np.ndarray, i: np.ndarray) -> np.ndarray:
        """μ + b_u + b_i, where an unknown user or item has no bias."""
        return self.mu + np.where(u == UNKNOWN, 0, self.b_u[u]) + np.where(i == UNKNOWN, 0, self.b_i[i])

    def table(self, u: np.ndarray, items: slice = slice(None)) -> np.ndarray:
        """The same for known users × items."""
        return self.mu + self.b_u[u, None] + self.b_i[items]

    def with_newcomer(self, i: np.ndarray, r: np.ndarray, shrinkage: float) -> "Biases":
        b_u = np.sum(r - self.mu - self.b_i[i]) / (len(r) + shrinkage)
        return self._replace(b_u=np.append(self.b_u, b_u))


def user_means(train: RatingMatrix) -> Biases:
    return Biases(0.0, np.bincount(train.u, train.r) / train.user_counts, np.zeros(train.n_items))


def item_means(train: RatingMatrix) -> Biases:
    return Biases(0.0, np.zeros(train.n_users), np.bincount(train.i, train.r) / train.item_counts)


def fit_biases(
    train: RatingMatrix,
    user_shrinkage: float = USER_SHRINKAGE,
    item_shrinkage: float = 10,
    n_epochs: int = 10,
) -> Biases:
    """Alternate b_i = Σ(r − μ − b_u) / (n_i + λ_i) and b_u = Σ(r − μ − b_i) / (n_u + λ_u)."""
    b_u, b_i = np.zeros(train.n_users), np.zeros(train.n_items)
    user_weight = np.maximum(train.user_counts + user_shrinkage, 1)
    item_weight = np.maximum(train.item_counts + item_shrinkage, 1)
    for _ in range(n_epochs):
        b_i = _residual_sums(train.i, train.n_items, train.u, b_u, train.r, train.mean) / item_weight
        b_u = _residual_sums(train.u, train.n_users, train.i, b_i, train.r, train.mean) / user_weight
    return Biases(train.mean, b_u, b_i)


@cached_njit()
def _residual_sums(
    own: np.ndarray, size: int, other: np.ndarray, other_bias: np.ndarray, r: np.ndarray, mu: float
) -> np.ndarray:
    sums = np.zeros(size)
    for n in range(len(r)):
        sums[own[n]] += r[n] - mu - other_bias[other[n]]
    return sums
