"""SVD++: a factorization that also learns from which items a user chose to rate."""

from dataclasses import dataclass

import numpy as np

from ..compiled import Sparse, as_sparse
from ..validation import check_choice, check_number
from .factorization import MatrixFactorization, Terms
from .factors import with_row
from .rating_matrix import RatingMatrix
from .svdpp_kernel import Parameters, Rates, TimeTerms, implicit_taste, implicit_tastes, svdpp_epoch
from .training import Epoch


@dataclass(eq=False, repr=False)
class SVDpp(MatrixFactorization):
    """r̂ = μ + b_u + b_i + q_i · (p_u + z_u), with z_u = Σ y_j / √|N(u)| over the items N(u) that u rated.

    The steps are `MatrixFactorization`'s, with p_u + z_u in the step of q_i, and for every j in N(u)

        y_j += γ (e q_i / √|N(u)| − λ_y y_j)

    Ratings are visited user by user, so these steps can be summed and applied once per user, with the
    same result.

    implicit_regularization   λ_y
    implicit                  whether the y_j move from their start at 0

    n_factors, learning_rate, regularization, n_epochs, biased, random_state and init_std are as for
    `MatrixFactorization`. After `fit`, `Y_` holds the y_j.

    Koren, Factorization meets the neighborhood: a multifaceted collaborative filtering model, KDD 2008.
    """

    learning_rate: float = 0.01
    implicit_regularization: float = 0.02
    implicit: bool = True

    def _check_settings(self) -> None:
        super()._check_settings()
        check_choice("implicit", self.implicit, (True, False))
        check_number("implicit_regularization", self.implicit_regularization)

    def _prepare_epoch(
        self,
        train: RatingMatrix,
        residuals: np.ndarray,
        factors: Terms,
        biases: Terms,
        rng: np.random.Generator,
    ) -> Epoch:
        self.Y_ = factors["Y_"] = np.zeros_like(factors["Q_"])
        parameters = Parameters(factors["P_"], factors["Q_"], factors["Y_"], biases["b_u_"], biases["b_i_"])
        shuffled_within_users = np.argsort(train.u + rng.random(len(train.u)) / 2)
        starts, items, _ = as_sparse(train.by_user)
        ratings = Sparse(starts, items[shuffled_within_users], residuals[shuffled_within_users])
        gammas = self.learning_rate * np.array([1, self.biased, self.implicit])
        rates = Rates(*np.array([*gammas, *self._penalties(), self.implicit_regularization], np.float32))
        time = self._time_terms(train, shuffled_within_users, factors, biases)
        epoch = svdpp_epoch(ratings, parameters, rates, time)

        def run_epoch(copy_back: bool) -> float:
            self._cached_tastes: np.ndarray | None = None
            return epoch(rng.permutation(train.n_users).astype(np.uint32), copy_back)

        self._cached_tastes = None
        return run_epoch

    def _time_terms(
        self, train: RatingMatrix, order: np.ndarray, factors: Terms, biases: Terms
    ) -> TimeTerms | None:
        """`TimeSVDpp` adds its terms here, for the ratings in this order."""
        return None

    def learn_newcomer(self, i: np.ndarray, r: np.ndarray) -> None:
        tastes, z = self._tastes(), implicit_taste(i, self.Y_)
        super().learn_newcomer(i, r - self.Q_[i] @ z)
        self._cached_tastes = with_row(tastes, self.P_[-1] + z)

    def _tastes(self) -> np.ndarray:
        """p_u + z_u for every user."""
        if self._cached_tastes is None:
            rated = self.train_.by_user
            self._cached_tastes = self.P_ + implicit_tastes(rated.indptr, rated.indices, self.Y_)
        return self._cached_tastes
