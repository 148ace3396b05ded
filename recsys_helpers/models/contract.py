"""What every model in the course can do, and the two methods that a new one must write."""

import inspect
import warnings
from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Self, TypeAlias

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from ..evaluation.errors import rmse
from ..evaluation.lists import evaluate_lists
from ..ids import UNKNOWN, as_ids, positions
from ..validation import check_columns, check_count, check_size, rating_values
from .arguments import history_cells, rating_scale, warn_if_all_unknown, with_target
from .biases import fit_biases
from .rating_matrix import RatingMatrix
from .top_n import keep_best

CELLS_PER_BATCH = 4_000_000
MAX_TABLE_CELLS = 100_000_000
MAX_LIST_ROWS = 20_000_000

# When each pair is asked about, if that is known.
Times: TypeAlias = pd.Series | None


class Block(NamedTuple):
    """Part of a table of users × items."""

    rows: slice
    items: slice
    scores: np.ndarray


@dataclass(eq=False, repr=False)
class Recommender(BaseEstimator):
    """A scikit-learn estimator over a frame of user, item and rating.

    A subclass writes `learn` and `estimate`, which work on positions. Every prediction, table and list
    then comes from `estimate`. This class checks the input, translates ids, clips predictions, ranks
    items and answers for strangers.

    Every model takes `rating_scale=(lowest, highest)`, which `predict` clips to. By default it is the
    range of the training ratings.
    """

    rating_scale: tuple[float, float] | None = field(default=None, kw_only=True)

    # False where scores only order the items: they are then not clipped, and a stranger's is 0.
    predicts_ratings: ClassVar[bool] = True

    # What a model writes.

    def learn(self, train: RatingMatrix) -> None:
        """Work out the model's parameters, and store them in attributes that end in `_`."""
        raise NotImplementedError(f"{type(self).__name__} must define learn(self, train).")

    def estimate(self, u: np.ndarray, i: np.ndarray) -> np.ndarray:
        """One unclipped score for each pair of positions (u[n], i[n]), of known users and items.

        To be told each pair's timestamp, add a third parameter, `times=None`.
        """
        raise NotImplementedError(f"{type(self).__name__} must define estimate(self, u, i).")

    # What a model may write.

    def estimate_all_items(self, u: np.ndarray) -> np.ndarray:
        """A new array of users × items with the same numbers as `estimate`, where there is a quicker way.

        It is passed over in a subclass that has an `estimate` of its own.
        """
        items = np.arange(self.train_.n_items, dtype=np.int32)
        return self.estimate_pairs(np.repeat(u, len(items)), np.tile(items, len(u))).reshape(len(u), -1)

    def estimate_unknown(self, u: np.ndarray, i: np.ndarray, times: Times = None) -> np.ndarray:
        """Scores where the user's or the item's position is −1: the mean, plus whichever bias is known."""
        if not self.predicts_ratings:
            return np.zeros(len(u))
        if self._fallback is None:
            self._fallback: Any = fit_biases(self.train_)
        return self._fallback.estimate(u, i)

    def learn_newcomer(self, i: np.ndarray, r: np.ndarray) -> None:
        """Add parameters for one more user, who gave the items i the ratings r, oldest first.

        `recommend_for` calls this on a shallow copy: replace arrays, and don't change them in place.
        """
        raise NotImplementedError(
            f"{type(self).__name__} can't fold a newcomer in. Add their ratings to the others and fit "
            "again, or use a model that can, such as ItemKNN, MatrixFactorization or EASE."
        )

    # What every model then does.

    def fit(self, ratings: pd.DataFrame, y: Any = None) -> Self:
        """Learn from a frame with the columns user, item and rating. The ratings may come as `y` instead."""
        self._fitted = False
        self._check_settings()
        self.train_: RatingMatrix = self._index(with_target(ratings, y))
        self.scale_ = rating_scale(self.rating_scale, self.train_.r)
        self._fallback = None
        self.learn(self.train_)
        self._fitted = True
        return self

    def predict(self, pairs: pd.DataFrame, *, clip: bool = True) -> np.ndarray:
        """One prediction per row of a frame with user and item, clipped to the rating scale."""
        check_is_fitted(self)
        check_columns(pairs, "user", "item")
        u, i = self.train_.locate(pairs)
        warn_if_all_unknown(users=u, items=i)
        scores = self.estimate_pairs(u, i, pairs.get("timestamp"))
        return scores.clip(*self.scale_) if clip and self.predicts_ratings else scores

    def estimate_pairs(self, u: np.ndarray, i: np.ndarray, times: Times = None) -> np.ndarray:
        """`estimate` for the known pairs of positions, and `estimate_unknown` for the rest."""
        known = (u != UNKNOWN) & (i != UNKNOWN)
        if len(u) and known.all():
            return self._estimate_known(u, i, times)
        scores = np.empty(len(u))
        for rows, method in ((known, self._estimate_known), (~known, self.estimate_unknown)):
            if rows.any():
                scores[rows] = method(u[rows], i[rows], None if times is None else times[rows])
        return scores

    def recommend(self, users: Any = None, n: int = 10, *, candidates: Any = None) -> pd.DataFrame:
        """Each user's n best unseen items, as user, item, rank and unclipped score; ties go to the lower id.

        No `users` means all. `candidates` limits the items to choose from. An unknown user gets the
        most rated items, scored by the share of users who rated them.
        """
        check_is_fitted(self)
        ids, u = self._locate_users(users)
        row, lists = self._lists(u, n, candidates)
        lists.insert(0, "user", ids[row])
        return lists

    def recommend_for(
        self, history: Mapping[Any, float], n: int = 10, *, candidates: Any = None
    ) -> pd.DataFrame:
        """The n best other items for a newcomer, as item, rank and score. The model is not changed.

        `history` maps item ids to ratings, oldest first. An empty one gets the most rated items.
        """
        check_is_fitted(self)
        i, r = history_cells(history, self.train_, self.scale_ if self.predicts_ratings else None)
        if not len(i):
            return self._lists(np.array([UNKNOWN]), n, candidates)[1]
        twin = copy(self)
        twin.learn_newcomer(i, r)
        twin.train_ = self.train_.with_newcomer(i, r)
        try:
            return twin._lists(np.array([self.train_.n_users], np.int32), n, candidates)[1]
        except IndexError as error:
            raise NotImplementedError(
                f"{type(self).__name__} can't fold a newcomer in: it keeps something for each user that "
                "its learn_newcomer does not add."
            ) from error

    def score_table(self, users: Any = None) -> pd.DataFrame:
        """Unclipped scores as a table of users × all the items that the model knows, seen ones too."""
        check_is_fitted(self)
        ids, u = self._locate_users(users)
        shape = len(u), self.train_.n_items
        what = f"A table of {shape[0]:,} users × {shape[1]:,} items"
        check_size(what, shape[0] * shape[1], MAX_TABLE_CELLS, "cells", "Ask for fewer, or use recommend.")
        table = np.empty(shape)
        for batch in batches(*shape):
            table[batch] = self._table(u[batch])
        return pd.DataFrame(table, index=ids.rename("user"), columns=self.train_.items, copy=False)

    def score(self, ratings: pd.DataFrame, y: Any = None) -> float:
        """What scikit-learn's searches maximize: minus the RMSE or, if the model only ranks, nDCG@10.

        For nDCG the relevant items are the rows that reach the model's `min_rating`, if it has one.
        """
        ratings = with_target(ratings, y)
        if self.predicts_ratings:
            score = -rmse(rating_values(ratings), self.predict(ratings))
        else:
            score = evaluate_lists(self, ratings, min_rating=getattr(self, "min_rating", None))["nDCG"].mean()
        if 0.5 < np.mean(positions(self.train_.users, ratings["user"]) == UNKNOWN) < 1:
            warnings.warn(
                "Most of these ratings are by users that the model has not seen. If the frame is sorted "
                "by user, cross-validate with cv=KFold(5, shuffle=True, random_state=0).",
                stacklevel=2,
            )
        return float(score)

    def __sklearn_is_fitted__(self) -> bool:
        return getattr(self, "_fitted", False)

    def _check_settings(self) -> None:
        """Raise a ValueError for a setting that makes no sense."""

    def _index(self, ratings: pd.DataFrame) -> RatingMatrix:
        """Overridden to give positions to users or items that have features but no ratings."""
        return RatingMatrix.from_frame(ratings)

    def _knows_nothing_of(self, u: np.ndarray) -> np.ndarray:
        """Which of these users get the most rated items."""
        return u == UNKNOWN

    def _asks_for_times(self) -> bool:
        return "times" in inspect.signature(self.estimate).parameters

    def _estimate_known(self, u: np.ndarray, i: np.ndarray, times: Times) -> np.ndarray:
        when = {"times": times} if self._asks_for_times() else {}
        scores = np.asarray(self.estimate(u, i, **when), dtype=np.float64)
        if scores.shape != u.shape:
            raise ValueError(
                f"{type(self).__name__}.estimate must return one score per pair, "
                f"shape {u.shape}, not {scores.shape}."
            )
        if not np.isfinite(scores).all():
            raise ValueError(f"{type(self).__name__}.estimate returned NaN or infinite scores.")
        return scores

    def _locate_users(self, users: Any) -> tuple[pd.Index, np.ndarray]:
        ids = self.train_.users if users is None else as_ids(users).unique()
        u = positions(self.train_.users, ids)
        warn_if_all_unknown(users=u)
        return ids, u

    def _table(self, u: np.ndarray) -> np.ndarray:
        """Users × items, for known users and unknown ones."""
        known = u != UNKNOWN
        if known.all():
            return (
                self.estimate_all_items(u)
                if _shortcut_holds(self)
                else Recommender.estimate_all_items(self, u)
            )
        scores = np.tile(Recommender.estimate_all_items(self, np.array([UNKNOWN])), (len(u), 1))
        if known.any():
            scores[known] = self._table(u[known])
        return scores

    def _blocks(self, u: np.ndarray) -> Iterator[Block]:
        """The table that lists are made from, in parts that fit in memory, with the items in order."""
        n_items = self.train_.n_items
        for batch in batches(len(u), n_items):
            yield Block(batch, slice(0, n_items), self._table(u[batch]))

    def _lists(self, u: np.ndarray, n: int, candidates: Any) -> tuple[np.ndarray, pd.DataFrame]:
        """A frame of item, rank and score, and for each of its rows the user's place in u."""
        check_count("n", n)
        train = self.train_
        allowed = np.arange(train.n_items) if candidates is None else positions(train.items, candidates)
        warn_if_all_unknown(items=allowed)
        is_allowed = np.isin(np.arange(train.n_items), allowed)
        n = min(n, max(1, int(is_allowed.sum())))
        what = f"Lists of {n:,} items for {len(u):,} users"
        check_size(what, len(u) * n, MAX_LIST_ROWS, "rows", "Ask for fewer users at a time, or a smaller n.")

        best_items, best_scores = np.empty((len(u), n), np.int32), np.full((len(u), n), -np.inf)
        for rows, part, scores in self._blocks(u):
            if (strangers := self._knows_nothing_of(u[rows])).any():
                scores[strangers] = train.item_counts[part] / train.n_users
            scores[train.seen_by(u[rows], part)] = -np.inf
            scores[:, np.flatnonzero(~is_allowed[part])] = -np.inf
            keep_best(scores, part.start, best_items[rows], best_scores[rows])
        row, place = np.nonzero(best_scores > -np.inf)
        items = train.items[best_items[row, place]]
        return row, pd.DataFrame({"item": items, "rank": place + 1, "score": best_scores[row, place]})


def batches(n_rows: int, n_columns: int) -> list[slice]:
    """The rows of a table, a few million cells at a time."""
    size = max(1, CELLS_PER_BATCH // max(1, n_columns))
    return [slice(start, start + size) for start in range(0, n_rows, size)]


def _shortcut_holds(model: Recommender) -> bool:
    """Whether `estimate_all_items` was written for the `estimate` that is in force, or after it."""
    for owner in (model, *type(model).__mro__):
        if "estimate_all_items" in vars(owner):
            return True
        if "estimate" in vars(owner):
            break
    return False
