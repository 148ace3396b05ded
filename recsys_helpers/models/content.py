"""Content-based neighbours: items are alike if their descriptions are."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from ..compiled import cached_njit
from ..ids import position, positions
from ..validation import check_choice, check_count, check_id_table, check_number, check_size, feature_values
from .biases import USER_SHRINKAGE, fit_biases, user_means
from .contract import MAX_TABLE_CELLS, Recommender, batches
from .rating_matrix import RatingMatrix
from .top_n import insert_ranked

# Equal cosines must tie, and meet a threshold such as 0.5, exactly and on every processor.
DECIMALS = 9


@dataclass(eq=False, repr=False)
class ContentKNN(Recommender):
    """r̂_ui = c_ui + Σ s_ij (r_uj − c_uj) / (Σ s_ij + damping), over the k most similar items j that u rated.

    s_ij is the cosine of two items' features. A neighbour needs s > 0, and ties go to the lower id. With
    no neighbour, r̂ = c.

    items            a table of numbers, indexed by item id; its items are scored even if nobody rated them
    k                the most neighbours that one prediction uses, or None for all
    min_similarity   the lowest s that a neighbour may have
    max_similarity   the highest, to keep near-duplicates out
    centring         "baseline" for c = μ + b_u + b_i, or "mean" for the user's own mean, so that nobody
                     else's ratings play any part
    damping          how far a prediction from weak neighbours is pulled back to c

    Pazzani and Billsus, Content-based recommendation systems, in The Adaptive Web, 2007.
    """

    items: pd.DataFrame
    k: int | None = 40
    min_similarity: float = 0
    max_similarity: float = 1
    centring: str = "baseline"
    damping: float = 0

    def _check_settings(self) -> None:
        if self.k is not None:
            check_count("k", self.k)
        check_number("min_similarity", self.min_similarity, 0, 1)
        check_number("max_similarity", self.max_similarity, self.min_similarity, 1)
        check_choice("centring", self.centring, ("baseline", "mean"))
        check_number("damping", self.damping)
        check_id_table("items", self.items)
        remedy = "Keep fewer features, or reduce them with TruncatedSVD."
        what = f"A table of {len(self.items):,} rows × {self.items.shape[1]:,} features"
        check_size(what, self.items.size, MAX_TABLE_CELLS, "cells", remedy)

    def _index(self, ratings: pd.DataFrame) -> RatingMatrix:
        return RatingMatrix.from_frame(ratings, extra_items=self.items.index)

    def learn(self, train: RatingMatrix) -> None:
        features = np.zeros((train.n_items, self.items.shape[1]))
        features[positions(train.items, self.items.index)] = feature_values("items", self.items)
        # Items with one description have the same neighbours, and genres repeat a lot.
        self._description, _ = pd.factorize(np.array([row.tobytes() for row in features], dtype=object))
        vectors = features[np.unique(self._description, return_index=True)[1]]
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        self._vectors = np.divide(vectors, lengths, out=vectors, where=lengths > 0)
        self._centre = fit_biases(train) if self.centring == "baseline" else user_means(train)
        self._centred = train.r - self._centre.estimate(train.u, train.i)

    def learn_newcomer(self, i: np.ndarray, r: np.ndarray) -> None:
        self._centre = self._centre.with_newcomer(i, r, USER_SHRINKAGE if self.centring == "baseline" else 0)
        centred = r - self._centre.estimate(np.full(len(i), self.train_.n_users), i)
        self._centred = np.append(self._centred, centred[np.argsort(i)])

    def estimate(self, u: np.ndarray, i: np.ndarray) -> np.ndarray:
        # Each distinct pair of a user and a description is worked out once, a user at a time.
        shape = self.train_.n_users, len(self._vectors)
        pairs, back = np.unique(np.ravel_multi_index((u, self._description[i]), shape), return_inverse=True)
        users, descriptions = np.unravel_index(pairs, shape)
        users, starts = np.unique(users, return_index=True)
        offsets = np.empty(len(pairs))
        for user, start, end in zip(users, starts, [*starts[1:], len(pairs)]):
            offsets[start:end] = self._offsets(user, descriptions[start:end])
        return self._centre.estimate(u, i) + offsets[back]

    def neighbours(self, user: Any, item: Any) -> pd.DataFrame:
        """The rated items behind one prediction: item, similarity, rating and centred rating."""
        check_is_fitted(self)
        train = self.train_
        rated = self._cells_of(position(train.users, user))
        s = self._similarities(self._description[[position(train.items, item)]], rated)[0]
        best = np.argsort(-s, kind="stable")[: np.count_nonzero(s)][: self.k]
        return pd.DataFrame(
            {
                "item": train.items[train.i[rated][best]],
                "similarity": s[best],
                "rating": train.r[rated][best],
                "centred": self._centred[rated][best],
            }
        )

    def estimate_all_items(self, u: np.ndarray) -> np.ndarray:
        scores = self._centre.table(u)
        for row, user in enumerate(u):
            scores[row] += self._offsets(user, np.arange(len(self._vectors)))[self._description]
        return scores

    def _cells_of(self, user: int) -> slice:
        return slice(*self.train_.by_user.indptr[user : user + 2])

    def _similarities(self, descriptions: np.ndarray, rated: slice) -> np.ndarray:
        """Descriptions × one user's rated items, with 0 for whatever is no neighbour."""
        s = self._vectors[descriptions] @ self._vectors[self._description[self.train_.i[rated]]].T
        s.round(DECIMALS, out=s)
        s *= (self.min_similarity <= s) & (s <= self.max_similarity)
        return s

    def _offsets(self, user: int, descriptions: np.ndarray) -> np.ndarray:
        rated = self._cells_of(user)
        x = self._centred[rated]
        k = len(x) if self.k is None else min(int(self.k), len(x))
        offsets = np.empty(len(descriptions))
        for batch in batches(len(descriptions), max(len(x), self._vectors.shape[1])):
            s = self._similarities(descriptions[batch], rated)
            votes, weight = (s @ x, s.sum(axis=1)) if k == len(x) else _sums_over_nearest(s, x, k)
            offsets[batch] = votes / np.where(weight > 0, weight + self.damping, 1)
        return offsets


@cached_njit()
def _sums_over_nearest(s: np.ndarray, x: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Σ s·x and Σ s over the k largest positive entries of each row of s."""
    votes, weight = np.zeros(len(s)), np.zeros(len(s))
    best, columns = np.empty(k), np.empty(k, np.int64)
    for i in range(len(s)):
        found, to_beat = 0, 0.0
        for j in range(len(x)):
            if s[i, j] > to_beat:
                found = insert_ranked(best, columns, found, s[i, j], j)
                if found == k:
                    to_beat = best[-1]
        for m in range(found):
            votes[i] += best[m] * x[columns[m]]
            weight[i] += best[m]
    return votes, weight
