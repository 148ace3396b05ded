"""timeSVD++: SVD++ with biases and tastes that change over time."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..compiled import FAST_SUMS, cached_njit
from ..ids import UNKNOWN
from ..times import whole_times
from ..validation import check_count, check_number, check_size
from .contract import Times
from .factorization import Terms
from .factors import MAX_PARAMETERS
from .rating_matrix import RatingMatrix
from .svdpp import SVDpp
from .svdpp_kernel import TimeTerms, When

DRIFT_EXPONENT = 0.4
# Short histories drift little: a gap is measured against this many days, the same for every user.
DRIFT_DAYS = 365


@dataclass(eq=False, repr=False)
class TimeSVDpp(SVDpp):
    """r̂ = μ + b_u(t) + b_i(t) + q_i · (p_u(t) + z_u), which is `SVDpp` with, on day t (UTC),

        b_u(t) = b_u + α_u dev_u(t) + b_{u,t}        a slow drift, and that day's mood
        b_i(t) = b_i + b_{i,bin(t)}                  over periods of equal length
        p_u(t) = p_u + a_u dev_u(t)
        dev_u(t) = sign(t − t_u) (|t − t_u| / 365)^0.4, where t_u is the mean day of u's ratings

    The new terms take the same steps as the others.

    n_bins                the number of periods
    time_regularization   λ for a user's time terms
    bin_regularization    λ for an item's; lower it where items have thousands of ratings

    n_factors, learning_rate, regularization, n_epochs, biased, random_state, init_std,
    implicit_regularization and implicit are as for `SVDpp`.

    Nothing is extrapolated: dev_u stays as at u's first or last rating, and an unseen day has no mood.
    Lists, and pairs with no timestamp, are scored as on a new day after the last rating.
    Trained on a frame with no timestamp column, it has no time terms and equals `SVDpp`.

    Koren, Collaborative filtering with temporal dynamics, KDD 2009.
    """

    n_bins: int = 10
    time_regularization: float = 0.5
    bin_regularization: float = 5

    def _check_settings(self) -> None:
        super()._check_settings()
        check_count("n_bins", self.n_bins)
        check_number("time_regularization", self.time_regularization)
        check_number("bin_regularization", self.bin_regularization)

    def _time_terms(
        self, train: RatingMatrix, order: np.ndarray, factors: Terms, biases: Terms
    ) -> TimeTerms | None:
        self.calendar_: Calendar | None = None
        if train.timestamps is None:
            return None
        what = f"n_bins={self.n_bins} for {train.n_items:,} items"
        check_size(what, train.n_items * int(self.n_bins), MAX_PARAMETERS, "parameters", "Lower it.")
        days = whole_times(train.timestamps, "D")
        self.calendar_ = Calendar(train, days, self.n_bins)
        self.A_ = factors["A_"] = np.zeros_like(self.P_)
        self.alpha_u_ = biases["alpha_u_"] = np.zeros_like(self.b_u_)
        self.b_day_ = biases["b_day_"] = np.zeros(len(self.calendar_.user_days), np.float32)
        self.b_bin_ = biases["b_bin_"] = np.zeros((train.n_items, self.n_bins), np.float32)
        return self._terms_at(self.calendar_.locate(train.u[order], days[order]))

    def estimate(self, u: np.ndarray, i: np.ndarray, times: Times = None) -> np.ndarray:
        return self._known_terms(u, i, times)

    def estimate_all_items(self, u: np.ndarray) -> np.ndarray:
        scores = super().estimate_all_items(u)
        if self.calendar_ is not None:
            dev, _, periods = self.calendar_.locate(u, np.full(len(u), self.calendar_.tomorrow))
            scores += dev[:, None] * (self.alpha_u_[u, None] + self.A_[u] @ self.Q_.T)
            scores += self.b_bin_.T[periods]
        return scores

    def learn_newcomer(self, i: np.ndarray, r: np.ndarray) -> None:
        """A history has no dates. It is taken as given today, when only the items' last period counts."""
        if self.calendar_ is not None:
            self.b_i_, self.calendar_ = self.b_i_ + self.b_bin_[:, -1], None
        super().learn_newcomer(i, r)

    def _known_terms(self, u: np.ndarray, i: np.ndarray, times: Times = None) -> np.ndarray:
        scores = super()._known_terms(u, i)
        if self.calendar_ is not None:
            days = np.full(len(u), self.calendar_.tomorrow) if times is None else whole_times(times, "D")
            scores += _time_scores(u, i, self.Q_, self._terms_at(self.calendar_.locate(u, days)))
        return scores

    def _terms_at(self, when: When) -> TimeTerms:
        penalties = np.float32(self.time_regularization), np.float32(self.bin_regularization)
        return TimeTerms(when, self.alpha_u_, self.b_day_, self.b_bin_, self.A_, *penalties)


class Calendar:
    """What the training ratings' dates fix: each user's days, and the items' periods."""

    def __init__(self, train: RatingMatrix, days: np.ndarray, n_bins: int) -> None:
        starts = train.by_user.indptr[:-1]
        self.first, self.last = np.minimum.reduceat(days, starts), np.maximum.reduceat(days, starts)
        self.mean = np.add.reduceat(days, starts) / train.user_counts
        self.start, self.tomorrow = int(days.min()), int(days.max()) + 1
        self.n_bins = int(n_bins)
        self.user_days = pd.Index(pd.unique(self._user_day(train.u, days)))

    def locate(self, u: np.ndarray, days: np.ndarray) -> When:
        """dev_u(t), the position of (u, t) in `user_days` or UNKNOWN, and bin(t)."""
        gap = days.clip(self.first[u], self.last[u]) - self.mean[u]
        dev = np.sign(gap) * (np.abs(gap) / DRIFT_DAYS) ** DRIFT_EXPONENT
        bins = ((days - self.start) * self.n_bins // (self.tomorrow - self.start)).clip(0, self.n_bins - 1)
        user_days = self.user_days.get_indexer(self._user_day(u, days))
        return When(dev.astype(np.float32), user_days.astype(np.int32), bins.astype(np.int32))

    def _user_day(self, u: np.ndarray, days: np.ndarray) -> np.ndarray:
        return np.where(u == UNKNOWN, np.iinfo(np.int64).min, days * len(self.mean) + u)


@cached_njit(fastmath=FAST_SUMS, nogil=True)
def _time_scores(users: np.ndarray, items: np.ndarray, Q: np.ndarray, time: TimeTerms) -> np.ndarray:
    """What time adds to each pair's score, without the terms of an unknown user, item or day."""
    (devs, user_days, bins), alpha_u, b_day, b_bin, A, _, _ = time
    terms = np.zeros(len(users))
    for n in range(len(users)):
        u, i = users[n], items[n]
        if u != UNKNOWN:
            terms[n] += alpha_u[u] * devs[n]
        if user_days[n] != UNKNOWN:
            terms[n] += b_day[user_days[n]]
        if i != UNKNOWN:
            terms[n] += b_bin[i, bins[n]]
        if u != UNKNOWN and i != UNKNOWN:
            for f in range(Q.shape[1]):
                terms[n] += Q[i, f] * A[u, f] * devs[n]
    return terms
