"""The ranking protocol, and the measures of everyone's lists."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from planted import planted_ratings
from scipy.spatial.distance import cosine
from scipy.stats import ttest_rel
from sklearn.exceptions import NotFittedError

import recsys_helpers as rh
from recsys_helpers import metrics

TRAIN, TEST = rh.random_split(planted_ratings())
MODEL = rh.Popularity().fit(TRAIN)
LISTS = MODEL.recommend(n=6)
FEATURES = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 3)), index=range(500, 540))
pytestmark = pytest.mark.filterwarnings("error")


def frame(*rows, third="rating"):
    return pd.DataFrame(rows, columns=["user", "item", third][: len(rows[0])])


def nested(table, values):
    cells = table.assign(value=values).astype({"user": str, "item": str})
    return {user: dict(zip(rows["item"], rows["value"].tolist())) for user, rows in cells.groupby("user")}


@pytest.mark.parametrize(("k", "min_rating"), [(1, None), (3, 4), (10, 5), (100, None)])
def test_each_user_scores_as_in_trec_eval(k, min_rating):
    pytrec_eval = pytest.importorskip("pytrec_eval", reason="needs pytrec-eval-terrier")
    test = pd.concat([TEST, frame((1, 500, 5), (100, 999, 5))])
    liked = test[test["rating"] >= (min_rating or 0)]
    lists = MODEL.recommend(liked["user"], n=40)
    names = {f"P_{k}": "precision", f"recall_{k}": "recall", f"map_cut_{k}": "AP", f"ndcg_cut_{k}": "nDCG"}
    theirs = pytrec_eval.RelevanceEvaluator(nested(liked, 1), set(names)).evaluate(
        nested(lists, -1.0 * lists["rank"])
    )
    expected = pd.DataFrame(theirs).T.rename(index=int, columns=names).sort_index().rename_axis("user")
    for ranker in (MODEL, lists.sample(frac=1, random_state=0)):
        table = rh.evaluate_lists(ranker, test, k, min_rating=min_rating)
        pd.testing.assert_frame_equal(table, expected[list(names.values())])


@pytest.mark.parametrize("k", [1, 4])
def test_hit_rate_and_mrr_equal_trec_evals(k):
    pytrec_eval = pytest.importorskip("pytrec_eval", reason="needs pytrec-eval-terrier")
    lists = MODEL.recommend(TEST["user"], n=k)
    names = {f"success_{k}": "hit rate", "recip_rank": "MRR"}
    judge = pytrec_eval.RelevanceEvaluator(nested(TEST, 1), set(names))
    theirs = pd.DataFrame(judge.evaluate(nested(lists, -1.0 * lists["rank"]))).T.rename(
        index=int, columns=names
    )
    ours = rh.evaluate_lists(MODEL, TEST, k, measures=["hit rate", "MRR"])
    np.testing.assert_allclose(ours, theirs.loc[ours.index, ours.columns])


def test_a_user_with_no_list_scores_zero_and_a_repeat_counts_once():
    lists = frame(("a", "x", 1), ("c", "x", 1), third="rank")
    table = rh.evaluate_lists(lists, frame(("a", "x"), ("a", "x"), ("b", "x")), k=2)
    assert table.to_dict("split")["data"] == [[0.5, 1, 1, 1], [0, 0, 0, 0]]
    assert (rh.evaluate_lists(LISTS.iloc[:0], TEST) == 0).all(axis=None)


def test_candidates_limit_the_lists_but_not_what_is_relevant():
    expected = rh.evaluate_lists(MODEL.recommend(candidates=[500, 501]), TEST)
    pd.testing.assert_frame_equal(rh.evaluate_lists(MODEL, TEST, candidates=[500, 501]), expected)


def test_an_unfitted_model_is_refused():
    with pytest.raises(NotFittedError):
        rh.evaluate_lists(rh.Popularity(), TEST)


def test_diversity_is_the_mean_distance_over_pairs():
    expected = LISTS.groupby("user")["item"].agg(
        lambda items: np.mean([cosine(a, b) for a, b in combinations(FEATURES.loc[items].to_numpy(), 2)])
    )
    pd.testing.assert_series_equal(metrics.diversity(LISTS, FEATURES), expected, check_names=False)


def test_diversity_of_twins_of_a_blank_and_of_one_item():
    features = pd.DataFrame([[1, 1], [2, 2], [0, 0]], index=list("xyz"))
    lists = frame((1, "x"), (1, "y"), (2, "x"), (2, "z"), (3, "x"))
    np.testing.assert_allclose(metrics.diversity(lists, features), [0, 1, np.nan], atol=1e-12)


def test_novelty_and_coverage_by_hand():
    ratings = frame((1, "hit"), (2, "hit"), (3, "hit"), (4, "hit"), (1, "cult"), (2, "cult"), (2, "cult"))
    lists = frame((7, "hit"), (7, "cult"), (8, "new"))
    assert metrics.novelty(lists, ratings).to_dict() == {7: 0.5, 8: 2}
    assert metrics.coverage(lists, ["hit", "hit", "cult", "flop", "dud"]) == 0.5
    assert metrics.coverage(lists.iloc[:0], ["hit"]) == 0


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: rh.evaluate_lists(MODEL, TRAIN), "training part alone"),
        (lambda: rh.evaluate_lists(MODEL, TEST.iloc[:0]), "empty"),
        (lambda: rh.evaluate_lists(MODEL, TEST.assign(rating=np.nan)), "rating column is missing"),
        (lambda: rh.evaluate_lists(MODEL, TEST, k=0), "k must"),
        (lambda: rh.evaluate_lists(MODEL, TEST, min_rating=6), "min_rating"),
        (lambda: rh.evaluate_lists(MODEL, TEST.astype({"item": str})), "int.*str"),
        (lambda: rh.evaluate_lists(LISTS.astype({"user": str}), TEST), "int.*str"),
        (lambda: rh.evaluate_lists({"popular": MODEL}, TEST), "fitted model"),
        (lambda: rh.evaluate_lists(LISTS, TEST, candidates=[500]), "candidates"),
        (lambda: rh.evaluate_lists(LISTS.assign(rank=LISTS["rank"] - 1), TEST), "start at 1"),
        (lambda: rh.evaluate_lists(LISTS.assign(item=500), TEST), "same item twice"),
        (lambda: rh.evaluate_lists(LISTS.assign(rank=1), TEST), "same rank twice"),
        (lambda: metrics.diversity(LISTS, FEATURES.iloc[:2]), "no row for"),
        (lambda: metrics.diversity(LISTS, FEATURES.assign(title="Heat")), "table of numbers"),
        (lambda: metrics.diversity(LISTS, FEATURES.assign(year=np.nan)), "NaN"),
        (lambda: metrics.diversity(LISTS, pd.concat([FEATURES, FEATURES])), "more than one row"),
        (lambda: metrics.novelty(LISTS.iloc[:0], TRAIN), "empty"),
        (lambda: metrics.novelty(LISTS, TRAIN.astype({"item": str})), "str.*int"),
        (lambda: metrics.novelty(LISTS, TRAIN.assign(rating=np.nan)), "rating column is missing"),
        (lambda: metrics.coverage(LISTS, 40), "item ids"),
        (lambda: metrics.coverage(LISTS, TRAIN), "item ids"),
    ],
)
def test_bad_input_is_refused_by_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_a_comparison_of_lists_has_the_interval_of_a_paired_t_test():
    models = {"popular": LISTS, "EASE": rh.EASE(min_rating=4).fit(TRAIN)}
    table = rh.compare_lists(models, TEST, against="popular", measure="recall", k=5)
    popular, ease = (rh.evaluate_lists(model, TEST, k=5)["recall"] for model in models.values())
    low, high = ttest_rel(ease, popular).confidence_interval()
    expected = [[popular.mean(), 0, 0], [ease.mean(), (low + high) / 2, (high - low) / 2]]
    np.testing.assert_allclose(table[["recall", "lead", "margin"]], expected)
    with pytest.raises(ValueError, match="against must be one of 'popular', 'EASE'"):
        rh.compare_lists(models, TEST, against="ease")
    with pytest.raises(ValueError, match="at least two users"):
        rh.compare_lists(models, TEST[TEST["user"] == 100], against="EASE")
