"""Matrix factorization by stochastic gradient descent."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from ..compiled import picked
from ..ids import position
from ..validation import check_choice, check_count, check_number
from .contract import Times
from .factors import factor_scores, random_factors, ridge, with_row
from .rating_matrix import RatingMatrix
from .sgd_kernel import epoch_in_lanes
from .sgd_kernel import sgd_epoch as sgd_epoch  # Released under this module's name.
from .training import Epoch, EpochRecommender, all_finite

RATINGS_PER_BLOCK = 2**20
# From half a star to five.
SPAN_OF_STARS = 4.5

# Arrays of parameters, by the name of their attribute.
Terms = dict[str, np.ndarray]


@dataclass(eq=False, repr=False)
class MatrixFactorization(EpochRecommender):
    """r̂ = μ + b_u + b_i + q_i · p_u, or q_i · p_u alone if not `biased`.

    Each step takes one rating's error e = r − r̂ and moves, from the old values,

        p_u += γ (e q_i − λ p_u)        b_u += γ (e − λ b_u)
        q_i += γ (e p_u − λ q_i)        b_i += γ (e − λ b_i)

    n_factors        the length of p_u and q_i
    learning_rate    γ
    regularization   λ: one number, or a pair (users, items)
    n_epochs         passes over the ratings
    biased           whether there are μ, b_u and b_i
    random_state     seeds the start and the order of the ratings
    init_std         the spread of the random numbers that p and q start from

    The settings are for stars. Ratings on another scale are trained on as if they spanned 4.5 stars,
    and the result is scaled back. After `fit`, the rows of `P_`, `b_u_`, `Q_` and `b_i_` follow
    `train_.users` and `train_.items`.

    Koren, Bell and Volinsky, Matrix factorization techniques for recommender systems, Computer, 2009.
    """

    n_factors: int = 20
    learning_rate: float = 0.02
    regularization: float | tuple[float, float] = 0.1
    n_epochs: int = 30
    biased: bool = True
    random_state: int | None = 0
    init_std: float = 0.1

    def _check_settings(self) -> None:
        check_choice("biased", self.biased, (True, False))
        check_count("n_factors", self.n_factors, minimum=0 if self.biased else 1)
        check_number("learning_rate", self.learning_rate, exclusive=True)
        check_count("n_epochs", self.n_epochs)
        check_number("init_std", self.init_std, exclusive=True)
        for penalty in self._penalties():
            check_number("regularization", penalty)

    def _penalties(self) -> tuple[Any, Any]:
        given: Any = self.regularization
        return tuple(given) if np.shape(given) == (2,) else (given, given)

    def learn(self, train: RatingMatrix) -> None:
        rng = np.random.default_rng(self.random_state)
        star = one_star(train.r)
        self.mu_ = train.mean if self.biased else 0.0
        self.P_, self.Q_ = random_factors(rng, train, self.n_factors, self.init_std)
        self.b_u_, self.b_i_ = np.zeros(train.n_users, np.float32), np.zeros(train.n_items, np.float32)
        factors, biases = {"P_": self.P_, "Q_": self.Q_}, {"b_u_": self.b_u_, "b_i_": self.b_i_}
        residuals = np.subtract(train.r, self.mu_, out=np.empty(len(train.r), np.float32))
        residuals /= star
        epoch_in_stars = self._prepare_epoch(train, residuals, factors, biases, rng)

        def run_epoch(copy_back: bool) -> float:
            squared_error = epoch_in_stars(copy_back)
            if copy_back:
                if not all_finite(*factors.values(), *biases.values()):
                    return np.nan
                self._store(factors, biases, star)
            return squared_error * star**2

        self._store(factors, biases, star)
        self._run_epochs(run_epoch, self.n_epochs, self.learning_rate)

    def _prepare_epoch(
        self,
        train: RatingMatrix,
        residuals: np.ndarray,
        factors: Terms,
        biases: Terms,
        rng: np.random.Generator,
    ) -> Epoch:
        """A function that trains the terms for one epoch. A subclass adds terms of its own here."""
        # Shuffled once: a new order every epoch would cost more than the epoch.
        order = shuffled_in_blocks(len(train.r), rng)
        residuals[:] = picked(residuals, order)
        users, items = picked(train.u, order).view(np.uint32), picked(train.i, order).view(np.uint32)
        rates = np.array([self.learning_rate, self.learning_rate * self.biased, *self._penalties()], "f4")
        P, Q, b_u, b_i = factors["P_"], factors["Q_"], biases["b_u_"], biases["b_i_"]
        return epoch_in_lanes(users, items, residuals, P, Q, b_u, b_i, *rates)

    def _store(self, factors: Terms, biases: Terms, star: float) -> None:
        """Make the terms attributes, on the ratings' own scale. Factors come in products of two."""
        for terms, size in ((factors, star**0.5), (biases, star)):
            for name, values in terms.items():
                setattr(self, name, values if star == 1 else values * size)

    def estimate(self, u: np.ndarray, i: np.ndarray) -> np.ndarray:
        return self._known_terms(u, i)

    def estimate_all_items(self, u: np.ndarray) -> np.ndarray:
        scores = self._tastes()[u] @ self.Q_.T
        scores += self.b_i_
        scores += self.b_u_[u, None] + np.float32(self.mu_)
        return scores

    def estimate_unknown(self, u: np.ndarray, i: np.ndarray, times: Times = None) -> np.ndarray:
        return self._known_terms(u, i, times) if self.biased else super().estimate_unknown(u, i)

    def learn_newcomer(self, i: np.ndarray, r: np.ndarray) -> None:
        """The p_u and b_u that the steps would settle on, with the items held still."""
        star = one_star(self.train_.r)
        # In stars, p_u multiplies q_i / √star, and b_u multiplies 1.
        X = np.column_stack([self.Q_[i] / star**0.5, np.full(len(i), float(self.biased))])
        *p, b = ridge(X, (r - self.mu_ - self.b_i_[i]) / star, self._penalties()[0] * len(i))
        self.P_, self.b_u_ = with_row(self.P_, np.multiply(p, star**0.5)), with_row(self.b_u_, b * star)

    def similar_items(self, item: Any, n: int = 10, *, min_ratings: int = 1) -> pd.DataFrame:
        """The items whose factors have the highest cosine with this one's: item and similarity."""
        check_is_fitted(self)
        check_count("n", n)
        target = position(self.train_.items, item)
        lengths = np.linalg.norm(self.Q_.astype(np.float64), axis=1)
        cosines = self.Q_ @ self.Q_[target] / np.maximum(lengths * lengths[target], 1e-300)
        order = np.argsort(-cosines, kind="stable")
        best = order[(order != target) & (self.train_.item_counts[order] >= min_ratings)][:n]
        return pd.DataFrame({"item": self.train_.items[best], "similarity": cosines[best]})

    def _tastes(self) -> np.ndarray:
        """For every user, what q_i is multiplied by."""
        return self.P_

    def _known_terms(self, u: np.ndarray, i: np.ndarray, times: Times = None) -> np.ndarray:
        """The formula, without the terms of an unknown user or item."""
        return factor_scores(u, i, self.mu_, self._tastes(), self.Q_, self.b_u_, self.b_i_)


def one_star(r: np.ndarray) -> float:
    """How much of these ratings' scale is one star: 1 for stars, and 20 for 10 to 100."""
    lowest, highest = float(r.min()), float(r.max())
    span = highest - lowest
    are_stars = 2 <= span <= 5 or 1 <= lowest <= highest <= 5
    return 1 if are_stars or span == 0 else span / SPAN_OF_STARS


def shuffled_in_blocks(n_ratings: int, rng: np.random.Generator) -> np.ndarray:
    """A random order that finishes one block of users before the next, so their factors stay in the cache."""
    blocks = [
        start + rng.permutation(min(RATINGS_PER_BLOCK, n_ratings - start)).astype(np.uint32)
        for start in range(0, n_ratings, RATINGS_PER_BLOCK)
    ]
    return np.concatenate([blocks[n] for n in rng.permutation(len(blocks))])
