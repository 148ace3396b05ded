"""A ratings frame in the form that models compute with."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from ..compiled import cached_njit, picked
from ..ids import UNKNOWN, number_ids, positions
from ..repeats import latest_of_each_pair
from ..times import as_times
from ..validation import rating_values


@dataclass(eq=False, repr=False)
class RatingMatrix:
    """The known cells of the user-item matrix: user `u[n]` gave item `i[n]` the rating `r[n]`.

    `u` and `i` are positions in `users` and `items`, which hold the sorted ids. Cells are sorted by
    user and then item, so no result depends on the order of the frame's rows.
    """

    users: pd.Index
    items: pd.Index
    u: np.ndarray
    i: np.ndarray
    r: np.ndarray
    timestamps: pd.Series | None = None

    @classmethod
    def from_frame(cls, ratings: pd.DataFrame, *, extra_users: Any = None, extra_items: Any = None) -> Self:
        """Check and index a frame. The extra ids get a position though they have no ratings."""
        r = rating_values(ratings)
        users, u = number_ids(ratings["user"], extra_users)
        items, i = number_ids(ratings["item"], extra_items)
        rows = np.arange(len(r), dtype=np.uint32)
        rows = _counting_sort(rows, i.view(np.uint32), len(items))
        rows = _counting_sort(rows, u.view(np.uint32), len(users))
        # One at a time, so that each unsorted array is freed before the next is copied.
        r = picked(r, rows)
        u = picked(u, rows)
        i = picked(i, rows)
        if ((i[1:] == i[:-1]) & (u[1:] == u[:-1])).any():
            return cls.from_frame(latest_of_each_pair(ratings), extra_users=users, extra_items=items)
        if "timestamp" not in ratings:
            return cls(users, items, u, i, r)
        timestamps = pd.Series(ratings["timestamp"].array[rows], name="timestamp", copy=False)
        return cls(users, items, u, i, r, timestamps)

    @property
    def n_users(self) -> int:
        return len(self.users)

    @property
    def n_items(self) -> int:
        return len(self.items)

    @cached_property
    def mean(self) -> float:
        return float(self.r.mean())

    @cached_property
    def by_user(self) -> sparse.csr_array:
        """Users × items. A rating of 0 is a stored entry; a gap is not."""
        starts = np.searchsorted(self.u, np.arange(self.n_users + 1, dtype=np.int32)).astype(np.int32)
        return sparse.csr_array((self.r, self.i, starts), shape=(self.n_users, self.n_items))

    @cached_property
    def by_item(self) -> sparse.csr_array:
        """Items × users."""
        return self.by_user.T.tocsr()

    @cached_property
    def user_counts(self) -> np.ndarray:
        return np.diff(self.by_user.indptr)

    @cached_property
    def item_counts(self) -> np.ndarray:
        return np.bincount(self.i, minlength=self.n_items)

    @cached_property
    def times(self) -> np.ndarray | None:
        """When each rating was given, as datetime64, if the frame said."""
        return None if self.timestamps is None else as_times(self.timestamps)

    def locate(self, pairs: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """The positions of a frame's users and items, with −1 for an unknown one."""
        return positions(self.users, pairs["user"]), positions(self.items, pairs["item"])

    def holds(self, pairs: pd.DataFrame) -> np.ndarray:
        """Whether each row of a frame with user and item is one of these cells."""
        u, i = self.locate(pairs)
        own = self.u.astype(np.int64) * self.n_items + self.i
        asked = u.astype(np.int64) * self.n_items + i
        return (i != UNKNOWN) & (own.take(own.searchsorted(asked), mode="clip") == asked)

    def seen_by(self, u: np.ndarray, items: slice = slice(None)) -> tuple[np.ndarray, np.ndarray]:
        """The rows and columns of the rated cells in a table of these users × items."""
        known = np.flatnonzero(u != UNKNOWN)
        seen = self.by_user[u[known]][:, items]
        return np.repeat(known, np.diff(seen.indptr)), seen.indices

    def with_newcomer(self, i: np.ndarray, r: np.ndarray) -> "RatingMatrix":
        """With one more user, who has no id, at the last position. The times are left out."""
        order = np.argsort(i)
        users = self.users.astype(object).insert(self.n_users, None)
        u = np.append(self.u, np.full(len(i), self.n_users, self.u.dtype))
        grown = RatingMatrix(users, self.items, u, np.append(self.i, i[order]), np.append(self.r, r[order]))
        grown.mean = self.mean  # The other parameters were fitted around it.
        return grown

    def to_frame(self) -> pd.DataFrame:
        """The same ratings under their own ids, for handing on to another model."""
        frame = pd.DataFrame({"user": self.users[self.u], "item": self.items[self.i], "rating": self.r})
        return frame if self.timestamps is None else frame.assign(timestamp=self.timestamps)


@cached_njit()
def _counting_sort(rows: np.ndarray, keys: np.ndarray, n_keys: int) -> np.ndarray:
    """`rows` in stable order of their keys, in linear time."""
    next_slot = np.zeros(n_keys + 1, np.uint32)
    for key in keys:
        next_slot[key + 1] += 1
    for key in range(n_keys):
        next_slot[key + 1] += next_slot[key]
    ordered = np.empty_like(rows)
    for row in rows:
        key = keys[row]
        ordered[next_slot[key]] = row
        next_slot[key] += 1
    return ordered
