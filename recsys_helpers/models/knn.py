"""Neighbourhood models: ask similar users, or look at similar items."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from inspect import getattr_static
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from ..compiled import Sparse, as_sparse
from ..ids import position
from ..validation import check_choice, check_count, check_number
from .biases import USER_SHRINKAGE, fit_biases, item_means, user_means
from .contract import Block, Recommender, batches
from .knn_kernels import nearest, neighbour_keys, pair_offsets, row_offsets, unpacked, workspace
from .rating_matrix import RatingMatrix

# Centring a constant rating such as 0.1 leaves rounding dust, which would correlate perfectly.
ROUNDING_DUST = 1e-9


@dataclass(eq=False, repr=False)
class _KNN(Recommender):
    k: int = 40
    shrinkage: float = 100
    centring: str = "baseline"
    damping: float = 0

    _user_based: ClassVar[bool]

    def _check_settings(self) -> None:
        check_count("k", self.k)
        check_number("shrinkage", self.shrinkage)
        check_number("damping", self.damping)
        check_choice("centring", self.centring, ("baseline", "mean"))

    def learn(self, train: RatingMatrix) -> None:
        own_means, _ = self._oriented(user_means, item_means)
        self._centre = fit_biases(train) if self.centring == "baseline" else own_means(train)
        centred = replace(train, r=self._centred(train.u, train.i, train.r))
        self._rows, self._columns = self._oriented(as_sparse(centred.by_user), as_sparse(centred.by_item))

    def learn_newcomer(self, i: np.ndarray, r: np.ndarray) -> None:
        """The newcomer joins the ratings by user but not those by item, and so changes no similarity."""
        # A mean is a bias with no shrinkage, and the items' means leave the user no bias at all.
        shrinkage = USER_SHRINKAGE if self.centring == "baseline" else 0 if self._user_based else np.inf
        self._centre = self._centre.with_newcomer(i, r, shrinkage)
        order = np.argsort(i)
        old, by_item = self._oriented(self._rows, self._columns)
        by_user = Sparse(
            np.append(old.starts, len(old.others) + len(i)).astype(np.uint32),
            np.append(old.others, i[order]).astype(np.uint32),
            np.append(old.values, self._centred(np.full(len(i), self.train_.n_users), i, r)[order]),
        )
        self._rows, self._columns = self._oriented(by_user, by_item)

    def estimate(self, u: np.ndarray, i: np.ndarray) -> np.ndarray:
        a, c = self._oriented(u, i)
        by_row = np.argsort(a, kind="stable")
        offsets = np.empty(len(a))
        offsets[by_row] = pair_offsets(
            a[by_row],
            c[by_row],
            self._rows,
            self._columns,
            self._k(),
            float(self.shrinkage),
            float(self.damping),
            workspace(self._rows.n_lines),
        )
        return self._centre.estimate(u, i) + offsets

    def neighbours(self, user: Any, item: Any) -> pd.DataFrame:
        """What is behind one prediction: each neighbour's id, similarity, rating and centred rating."""
        check_is_fitted(self)
        train = self.train_
        # Of the type that `estimate` passes, so that one compiled version of each loop serves both.
        a, c = self._oriented(np.int32(position(train.users, user)), np.int32(position(train.items, item)))
        weights, cells = np.empty(self._k()), np.empty(self._k(), np.int64)
        cells = cells[: nearest(self._similarities(a), c, self._columns, weights, cells)]
        ids, _ = self._oriented(train.users, train.items)
        _, ratings = self._oriented(train.by_user, train.by_item)
        return pd.DataFrame(
            {
                ids.name: ids[self._columns.others[cells]],
                "similarity": weights[: len(cells)],
                "rating": ratings.data[cells],
                "centred": self._columns.values[cells],
            }
        )

    def _oriented(self, for_users: Any, for_items: Any) -> tuple[Any, Any]:
        """The side that neighbours come from, then the other."""
        return (for_users, for_items) if self._user_based else (for_items, for_users)

    def _k(self) -> int:
        return min(int(self.k), self._rows.n_lines)

    def _similarities(self, a: np.int32) -> np.ndarray:
        s = np.zeros(self._rows.n_lines)
        keys = neighbour_keys(a, self._rows, self._columns, float(self.shrinkage), workspace(len(s)))
        for key in keys:
            b, s[b] = unpacked(key)
        return s

    def _centred(self, u: np.ndarray, i: np.ndarray, r: np.ndarray) -> np.ndarray:
        residuals = r - self._centre.estimate(u, i)
        residuals[np.abs(residuals) < ROUNDING_DUST * np.abs(r).max()] = 0
        return residuals

    def _offsets(self, wanted: np.ndarray, columns: Sparse, votes: Sparse, n_columns: int) -> np.ndarray:
        """Wanted rows × the columns of `votes`. The neighbours are looked for in `columns`."""
        offsets, sums = np.zeros((len(wanted), n_columns)), workspace(self._rows.n_lines)
        k, shrinkage, damping = self._k(), float(self.shrinkage), float(self.damping)
        for a, row in zip(wanted.astype(np.int32), offsets):
            keys = neighbour_keys(a, self._rows, columns, shrinkage, sums)
            if len(keys):
                keys.sort()  # Several times quicker here than in compiled code.
                row_offsets(keys, votes, k, damping, row)
        return offsets


class UserKNN(_KNN):
    """r̂_ui = c_ui + Σ s_uv (r_vi − c_vi) / (Σ s_uv + damping), over the k most similar users v who rated i.

    The similarity s is the Pearson correlation about the centre c, over the n items that both rated,
    times (n − 1) / (n − 1 + shrinkage). Only positive similarities count; with none, r̂ = c.

    k           the most neighbours that one prediction uses
    shrinkage   how far a similarity over few shared items is distrusted
    centring    "baseline" for c = μ + b_u + b_i, or "mean" for the user's mean
    damping     how far a prediction from weak neighbours is pulled back to c

    On sparse ratings, use `UserKNN(damping=0.2)`. With no damping, an item's few raters are followed
    blindly, and on the course's default data the model then loses to `Baseline`.

    Resnick, Iacovou, Suchak, Bergstrom and Riedl, GroupLens: an open architecture for collaborative
    filtering of netnews, CSCW 1994.
    """

    _user_based = True

    def estimate_all_items(self, u: np.ndarray) -> np.ndarray:
        return self._centre.table(u) + self._offsets(u, self._columns, self._rows, self.train_.n_items)


class ItemKNN(_KNN):
    """r̂_ui = c_ui + Σ s_ij (r_uj − c_uj) / (Σ s_ij + damping), over the k most similar items j that u rated.

    It is `UserKNN` with the roles swapped, and k, shrinkage, centring and damping are as there.
    `centring="mean"` centres on the item's mean.

    Sarwar, Karypis, Konstan and Riedl, Item-based collaborative filtering recommendation algorithms,
    WWW 2001.
    """

    _user_based = False

    def estimate_all_items(self, u: np.ndarray) -> np.ndarray:
        return np.hstack([scores for _, _, scores in self._item_by_item(u)])

    def _blocks(self, u: np.ndarray) -> Iterator[Block]:
        # A subclass that changes the scores needs them to pass through its own method.
        methods = ("estimate", "estimate_all_items")
        if all(getattr_static(self, name) is getattr(ItemKNN, name) for name in methods):
            return self._item_by_item(u)
        return super()._blocks(u)

    def _item_by_item(self, u: np.ndarray) -> Iterator[Block]:
        """One walk down an item's neighbours serves all these users."""
        n_items = self.train_.n_items
        by_user = self._columns.as_csr(n_items)
        votes = as_sparse(by_user[u].tocsc())
        # Only an item that one of them has rated can vote, and only if it has two ratings to correlate.
        can_vote = (np.diff(votes.starts) > 0) & (self.train_.item_counts > 1)
        voters = self._columns.only_at(can_vote)
        for batch in batches(n_items, len(u)):
            offsets = self._offsets(np.arange(n_items)[batch], voters, votes, len(u))
            yield Block(slice(None), batch, self._centre.table(u, batch) + offsets.T)
