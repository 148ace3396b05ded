"""Weighted matrix factorization for implicit feedback, by alternating least squares."""

from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy import sparse

from ..compiled import FAST_SUMS, Sparse, as_sparse, cached_njit
from ..validation import check_choice, check_count, check_number
from .factors import dot_products, random_factors, with_row
from .interactions import ImplicitRecommender
from .rating_matrix import RatingMatrix
from .training import epochs

MAX_FACTORS = 2_000
# Beyond these, single precision can't tell the light terms of the loss from rounding.
MAX_WEIGHT = 1e6
MIN_REGULARIZATION = 1e-3


@dataclass(eq=False, repr=False)
class ImplicitALS(ImplicitRecommender):
    """The score q_i · p_u, where P and Q minimize, over every cell of the matrix,

        Σ c_ui (x_ui − q_i · p_u)² + λ (Σ |p_u|² + Σ |q_i|²).

    x is 1 where the frame has a row and 0 elsewhere, and the confidence c is 1 + α x. An epoch solves for
    P and then for Q, each by a few steps of conjugate gradient from the last answer.

    n_factors        the length of p_u and q_i
    alpha            α
    regularization   λ
    n_epochs         how many times P and Q are each solved for
    use_counts       c = 1 + α r instead, for a rating column that counts plays or purchases
    cg_steps         steps of conjugate gradient in one solution
    random_state     seeds the start
    min_rating       the lowest rating that counts as a choice; by default every row does

    After `fit`, the rows of `P_` and `Q_` follow `train_.users` and `train_.items`.

    Hu, Koren and Volinsky, Collaborative filtering for implicit feedback datasets, ICDM 2008.
    """

    n_factors: int = 32
    alpha: float = 3.0
    regularization: float = 30.0
    n_epochs: int = 10
    use_counts: bool = False
    cg_steps: int = 3
    random_state: int | None = 0

    def _check_settings(self) -> None:
        check_count("n_factors", self.n_factors)
        check_number("n_factors", self.n_factors, 1, MAX_FACTORS)
        check_number("alpha", self.alpha, 0, MAX_WEIGHT)
        check_number("regularization", self.regularization, MIN_REGULARIZATION)
        check_count("n_epochs", self.n_epochs)
        check_choice("use_counts", self.use_counts, (True, False))
        check_count("cg_steps", self.cg_steps)

    def learn(self, train: RatingMatrix) -> None:
        train = self._interactions(train)
        by_user, by_item = self._filled_cells(train.by_user), self._filled_cells(train.by_item)
        P, Q = random_factors(np.random.default_rng(self.random_state), train, self.n_factors, std=0.1)
        for _ in epochs(self.n_epochs, 2 * (self.cg_steps + 1) * len(train.r)):
            P = self._solve(P, Q, by_user)
            Q = self._solve(Q, P, by_item)
        self.P_, self.Q_ = P, Q

    def estimate(self, u: np.ndarray, i: np.ndarray) -> np.ndarray:
        return dot_products(u, i, self.P_, self.Q_)

    def estimate_all_items(self, u: np.ndarray) -> np.ndarray:
        return self.P_[u] @ self.Q_.T

    def learn_newcomer(self, i: np.ndarray, r: np.ndarray) -> None:
        """One more row of P, solved exactly."""
        i, r = self._newcomers_interactions(i, r)
        Q, extra = self.Q_.astype(np.float64), self._extra_confidence(r)
        system = Q.T @ Q + self.regularization * np.eye(Q.shape[1]) + (extra * Q[i].T) @ Q[i]
        self.P_ = with_row(self.P_, np.linalg.solve(system, (1 + extra) @ Q[i]))

    def _filled_cells(self, matrix: sparse.csr_array) -> Sparse:
        return as_sparse(matrix)._replace(values=self._extra_confidence(matrix.data))

    def _extra_confidence(self, r: np.ndarray) -> np.ndarray:
        """c − 1 for filled cells with these ratings."""
        counts = r if self.use_counts else np.ones(len(r), np.float32)
        if counts.min(initial=0) < 0:
            raise ValueError(
                f"use_counts=True needs ratings of 0 or more, but the lowest is {counts.min():g}."
            )
        if self.alpha * counts.max(initial=0) > MAX_WEIGHT:
            raise ValueError(
                f"alpha × the largest count is {self.alpha * counts.max():g}, past the limit of "
                f"{MAX_WEIGHT:g}. Lower alpha, or take np.log1p of the counts."
            )
        return (self.alpha * counts).astype(np.float32)

    def _solve(self, P: np.ndarray, Q: np.ndarray, filled: Sparse) -> np.ndarray:
        """A better P for this Q. A row solves (QᵀQ + λI + Σ (c − 1) q qᵀ) p = Σ c q, over its filled cells.

        All rows share QᵀQ + λI, so we work in the coordinates in which it is the identity. A step then
        touches only the filled cells, and fewer steps are needed.
        """
        spread, axes = np.linalg.eigh((Q.T @ Q).astype(np.float64))
        scale = np.sqrt(spread.clip(min=0) + self.regularization)
        stretch, shrink = (axes * scale).astype(np.float32), (axes / scale).astype(np.float32)
        P = P @ stretch
        conjugate_gradient(P, Q @ shrink, filled, self.cg_steps)
        return P @ shrink.T


@cached_njit(fastmath=FAST_SUMS, nogil=True)
def conjugate_gradient(P: np.ndarray, Q: np.ndarray, filled: Sparse, n_steps: int) -> None:
    """Move each row p of P towards the solution of (I + Σ extra · q qᵀ) p = Σ (1 + extra) q."""
    starts, columns, extra = filled
    n_factors = P.shape[1]
    # The residual, the direction of search, and the system's matrix times that direction.
    r, d, Ad = np.empty(n_factors, P.dtype), np.empty(n_factors, P.dtype), np.empty(n_factors, P.dtype)
    for u in range(len(P)):
        p = P[u]
        for f in range(n_factors):
            r[f] = -p[f]
        for n in range(starts[u], starts[u + 1]):
            q = Q[columns[n]]
            _add(r, np.float32(1) + extra[n] - extra[n] * _dot(q, p), q)
        for f in range(n_factors):
            d[f] = r[f]
        error = _dot(r, r)
        for _ in range(n_steps):
            if error < 1e-14:
                break
            for f in range(n_factors):
                Ad[f] = d[f]
            for n in range(starts[u], starts[u + 1]):
                q = Q[columns[n]]
                _add(Ad, extra[n] * _dot(q, d), q)
            step = error / _dot(d, Ad)
            _add(p, step, d)
            _add(r, -step, Ad)
            error, last_error = _dot(r, r), error
            for f in range(n_factors):
                d[f] = r[f] + error / last_error * d[f]


@njit(inline="always")
def _dot(a: np.ndarray, b: np.ndarray) -> np.float32:
    total = np.float32(0)
    for f in range(len(a)):
        total += a[f] * b[f]
    return total


@njit(inline="always")
def _add(target: np.ndarray, weight: np.float32, vector: np.ndarray) -> None:
    for f in range(len(target)):
        target[f] += weight * vector[f]
