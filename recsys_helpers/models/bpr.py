"""Bayesian personalized ranking: learning from pairs of a chosen and an unchosen item."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from ..compiled import as_sparse
from ..validation import check_count, check_number
from .bpr_kernel import bpr_epoch as bpr_epoch  # Released under this module's name.
from .bpr_kernel import bpr_epoch_in_lanes, is_unseen
from .factors import factor_scores, random_factors, with_row
from .interactions import ImplicitRecommender
from .lanes import padded
from .rating_matrix import RatingMatrix
from .training import all_finite, diverged, epochs

# Guessing costs ln 2 a pair. A mean loss this high never recovers.
BLOW_UP = 100
# A newcomer's items are compared with a sample of at most this many others.
MAX_OTHERS = 2_000


@dataclass(eq=False, repr=False)
class BPR(ImplicitRecommender):
    """The score s_ui = b_i + q_i · p_u, trained to put a user's own items above the rest.

    Each step takes one row (u, i) of the frame and a uniformly random item j that u does not have.
    It lowers −ln σ(s_ui − s_uj): with e = σ(s_uj − s_ui), and from the old values,

        p_u += γ (e (q_i − q_j) − λ p_u)
        q_i += γ (e p_u − λ q_i)            b_i += γ (e − λ b_i)
        q_j += γ (−e p_u − λ q_j)           b_j += γ (−e − λ b_j)

    n_factors        the length of p_u and q_i
    learning_rate    γ
    regularization   λ
    n_epochs         passes over the rows
    random_state     seeds the start, the order of the rows and the draws of j
    min_rating       the lowest rating that counts as a choice; by default every row does

    After `fit`, the rows of `P_`, `Q_` and `b_i_` follow `train_.users` and `train_.items`, and `loss_`
    holds the mean loss met in each epoch.

    Rendle, Freudenthaler, Gantner and Schmidt-Thieme, BPR: Bayesian personalized ranking from implicit
    feedback, UAI 2009.
    """

    n_factors: int = 32
    learning_rate: float = 0.05
    regularization: float = 0.01
    n_epochs: int = 60
    random_state: int | None = 0

    def _check_settings(self) -> None:
        check_count("n_factors", self.n_factors)
        check_number("learning_rate", self.learning_rate, exclusive=True)
        check_number("regularization", self.regularization)
        check_count("n_epochs", self.n_epochs)

    def learn(self, train: RatingMatrix) -> None:
        train = self._interactions(train)
        rng = np.random.default_rng(self.random_state)
        P, Q = map(padded, random_factors(rng, train, self.n_factors, std=0.01))
        self.b_i_ = np.zeros(train.n_items, np.float32)
        order = rng.permutation(len(train.r))
        users, items = train.u[order].view(np.uint32), train.i[order].view(np.uint32)
        gamma, lam = np.array([self.learning_rate, self.regularization], np.float32)
        seen, step_of_cell = as_sparse(train.by_user), np.argsort(order).astype(np.uint32)
        self.loss_ = np.empty(self.n_epochs)
        for epoch in epochs(self.n_epochs, len(train.r)):
            others = rng.integers(train.n_items, size=len(users), dtype=np.uint32)
            usable = is_unseen(others, step_of_cell, seen, train.n_items)
            triples = users[usable], items[usable], others[usable]
            loss = bpr_epoch_in_lanes(*triples, P, Q, self.b_i_, gamma, lam)
            self.loss_[epoch - 1] = loss
            if not (loss < BLOW_UP and all_finite(P, Q, self.b_i_)):
                raise diverged(epoch, self.learning_rate)
        self.P_, self.Q_ = P[:, : self.n_factors].copy(), Q[:, : self.n_factors].copy()

    def estimate(self, u: np.ndarray, i: np.ndarray) -> np.ndarray:
        return factor_scores(u, i, 0.0, self.P_, self.Q_, np.zeros(len(self.P_), np.float32), self.b_i_)

    def estimate_all_items(self, u: np.ndarray) -> np.ndarray:
        return self.P_[u] @ self.Q_.T + self.b_i_

    def learn_newcomer(self, i: np.ndarray, r: np.ndarray) -> None:
        """The p_u that minimizes the mean loss of the newcomer's pairs, with the items held still."""
        i, _ = self._newcomers_interactions(i, r)
        others = np.setdiff1d(np.arange(len(self.Q_)), i)
        j = np.random.default_rng(0).permutation(others)[:MAX_OTHERS]
        Q_i, Q_j, lam = self.Q_[i], self.Q_[j], self.regularization

        def loss_and_slope(p: np.ndarray) -> tuple[float, np.ndarray]:
            lead = np.subtract.outer(self.b_i_[i] + Q_i @ p, self.b_i_[j] + Q_j @ p)
            e = expit(-lead) / lead.size
            slope = e.sum(axis=0) @ Q_j - e.sum(axis=1) @ Q_i
            return np.logaddexp(0, -lead).mean() + lam / 2 * p @ p, slope + lam * p

        p = np.zeros(self.Q_.shape[1])
        if len(i) and len(j):
            p = minimize(loss_and_slope, p, jac=True, method="L-BFGS-B").x
        self.P_ = with_row(self.P_, p)
