"""kNN scores whole rows by another route than single pairs. The two must agree to the last bit."""

import numpy as np
import pandas as pd
import pytest
from planted import planted_ratings

import recsys_helpers as rh
from recsys_helpers.models import contract


@pytest.mark.parametrize("kind", [rh.UserKNN, rh.ItemKNN])
@pytest.mark.parametrize("settings", [{}, {"k": 3, "centring": "mean", "damping": 0.3, "shrinkage": 0}])
@pytest.mark.parametrize("users", [None, [101], list(range(170, 110, -1))], ids=["all", "one", "most"])
def test_rows_equal_pairs(kind, settings, users):
    model = kind(**settings).fit(planted_ratings())
    cells = model.score_table(users).stack().reset_index(name="score")
    np.testing.assert_array_equal(cells["score"], model.predict(cells, clip=False))


def lists_by_sorting(model, ratings, users, candidates):
    pairs = pd.MultiIndex.from_product([users, candidates], names=["user", "item"])
    pairs = pairs.difference(pd.MultiIndex.from_frame(ratings[["user", "item"]])).to_frame(index=False)
    scored = pairs.assign(score=model.predict(pairs, clip=False))
    ranked = scored.sort_values(["user", "score", "item"], ascending=[True, False, True])
    return ranked.groupby("user").head(5).reset_index(drop=True)


class Contrary(rh.ItemKNN):
    def estimate(self, u, i):
        return -super().estimate(u, i)


@pytest.mark.parametrize("kind", [rh.UserKNN, rh.ItemKNN, Contrary])
@pytest.mark.parametrize("cells_per_batch", [1, 50, 10_000])
def test_lists_do_not_depend_on_the_blocks(kind, cells_per_batch, monkeypatch):
    monkeypatch.setattr(contract, "CELLS_PER_BATCH", cells_per_batch)
    ratings = planted_ratings()
    model = kind(k=3).fit(ratings)
    users, candidates = [101, 105, 120], np.unique(ratings["item"])[::2]
    lists = model.recommend([*users, 99_999], n=5, candidates=candidates)
    is_stranger = lists["user"] == 99_999
    expected = lists_by_sorting(model, ratings, users, candidates)
    pd.testing.assert_frame_equal(lists[~is_stranger].drop(columns="rank"), expected, check_dtype=False)
    counts = ratings["item"].value_counts()[candidates].sort_values(ascending=False, kind="stable")
    assert lists[is_stranger]["item"].tolist() == counts.index[:5].tolist()
    assert model.recommend([]).empty and model.score_table([]).empty
