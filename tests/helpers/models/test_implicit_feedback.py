"""ImplicitALS, BPR and EASE, against their equations and the `implicit` library."""

import tracemalloc

import implicit
import numpy as np
import pandas as pd
import pytest
from reference_data import u1_split
from scipy import sparse
from scipy.optimize import approx_fprime
from sklearn.base import clone
from sklearn.linear_model import Ridge

import recsys_helpers as rh
from recsys_helpers.compiled import as_sparse
from recsys_helpers.models.bpr import bpr_epoch
from recsys_helpers.models.bpr_kernel import bpr_epoch_in_lanes, is_unseen
from recsys_helpers.models.lanes import padded

MODELS = [rh.ImplicitALS(n_factors=2, regularization=5.0), rh.BPR(), rh.EASE()]
every_model = pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)


def as_frame(matrix):
    u, i = np.nonzero(matrix)
    return pd.DataFrame({"user": u, "item": i, "rating": matrix[u, i]})


def random_counts(n_users, n_items):
    rng = np.random.default_rng(0)
    counts = rng.integers(1, 6, (n_users, n_items)) * (rng.random((n_users, n_items)) < 0.4)
    counts[0], counts[:, 0] = 1, 1
    return counts


@every_model
def test_finds_blocks_from_clicks_alone(model):
    own = np.add.outer(np.arange(80), np.arange(40)) % 2 == 0
    clicks = np.random.default_rng(0).random(own.shape) < np.where(own, 0.5, 0.05)
    best = clone(model).fit(as_frame(clicks)).recommend(n=2)
    assert np.mean(best["user"] % 2 == best["item"] % 2) > 0.95


@every_model
def test_low_ratings_are_blanks_that_stay_out_of_the_lists(model):
    ratings = as_frame(random_counts(20, 15))
    liked = ratings[ratings["rating"] >= 3]
    fitted = clone(model).set_params(min_rating=3).fit(ratings)
    assert fitted.recommend(n=15).merge(ratings, on=["user", "item"]).empty
    # Another set of low ratings, which keeps every user and item, teaches the same.
    fewer = pd.concat([liked, ratings[(ratings["user"] == 0) | (ratings["item"] == 0)]])
    pd.testing.assert_frame_equal(clone(fitted).fit(fewer).score_table(), fitted.score_table())


@every_model
def test_a_user_who_liked_nothing_gets_popular_items(model):
    ratings = as_frame(np.array([[1, 0, 0], [5, 0, 5], [0, 5, 5]]))
    assert clone(model).set_params(min_rating=4).fit(ratings).recommend([0])["item"].tolist() == [2, 1]


@pytest.mark.parametrize("use_counts", [False, True])
def test_als_solves_the_weighted_least_squares_problem(use_counts):
    counts = random_counts(12, 9)
    X = counts > 0
    C = 1 + 2 * (counts if use_counts else X)
    model = rh.ImplicitALS(3, alpha=2, regularization=0.5, n_epochs=300, use_counts=use_counts)
    model.fit(as_frame(counts))
    for solved, fixed, targets, weights in ((model.P_, model.Q_, X, C), (model.Q_, model.P_, X.T, C.T)):
        ridge = Ridge(0.5, fit_intercept=False)
        expected = [
            ridge.fit(fixed.astype(float), x, sample_weight=c).coef_ for x, c in zip(targets, weights)
        ]
        np.testing.assert_allclose(solved, expected, atol=1e-3)


@pytest.mark.parametrize(("alpha", "regularization"), [(0, 1e-3), (1e6, 1e-3), (1e6, 1e9), (0, 1e9)])
def test_als_is_finite_at_its_limits_with_more_factors_than_items(alpha, regularization):
    model = rh.ImplicitALS(50, alpha, regularization).fit(as_frame(random_counts(12, 9)))
    assert np.isfinite(model.score_table()).all(axis=None)


def test_a_bpr_step_follows_the_gradient():
    def loss(theta):
        p, q_i, q_j, b = theta.reshape(4, 2)
        return np.logaddexp(0, -(b[0] - b[1] + p @ (q_i - q_j))) + 0.3 / 2 * theta @ theta

    for seed in range(4):
        before = np.random.default_rng(seed).normal(size=(4, 2))
        after = before.astype(np.float32)
        met = bpr_epoch(*np.uint32([[0], [0], [1]]), after[:1], after[1:3], after[3], *np.float32([0.1, 0.3]))
        np.testing.assert_allclose(
            (before - after).ravel(), 0.1 * approx_fprime(before.ravel(), loss), atol=1e-6
        )
        assert met == pytest.approx(loss(before.ravel()) - 0.15 * np.sum(before**2), abs=1e-5)


def test_bpr_tells_seen_items_from_unseen():
    X = random_counts(9, 11) > 0
    rng = np.random.default_rng(0)
    for _ in range(20):
        order, others = rng.permutation(X.sum()), rng.integers(11, size=X.sum())
        unseen = is_unseen(others, np.argsort(order), as_sparse(sparse.csr_array(X)), 11)
        np.testing.assert_array_equal(unseen, ~X[X.nonzero()[0][order], others])


@pytest.mark.parametrize("n_factors", [1, 8, 20])
def test_bprs_quick_loop_takes_the_plain_ones_steps(n_factors):
    rng = np.random.default_rng(0)
    # Enough steps that the product of their losses would overflow.
    triples = np.uint32(rng.integers([0, 0, 3], [4, 3, 7], size=(5000, 3)).T.copy())
    P, Q, b = (rng.normal(0, 0.5, shape).astype("f4") for shape in ((4, n_factors), (7, n_factors), 7))
    quick_P, quick_Q, quick_b, rates = padded(P), padded(Q), b.copy(), np.float32([0.001, 0.3])
    loss = bpr_epoch_in_lanes(*triples, quick_P, quick_Q, quick_b, *rates)
    assert loss == pytest.approx(bpr_epoch(*triples, P, Q, b, *rates), rel=1e-4)
    for ours, reference in ((quick_P, padded(P)), (quick_Q, padded(Q)), (quick_b, b)):
        np.testing.assert_allclose(ours, reference, atol=1e-4)


def test_bpr_says_when_it_diverges():
    with pytest.raises(rh.DivergenceError, match="learning_rate=50"):
        rh.BPR(learning_rate=50).fit(as_frame(random_counts(20, 15)))


@pytest.mark.parametrize("shape", [(7, 12), (12, 7), (300, 310)], ids=str)
def test_ease_equals_the_textbook_closed_form(shape):
    X = 1.0 * (random_counts(*shape) > 0)
    G = np.linalg.inv(X.T @ X + 2 * np.eye(shape[1]))
    B = np.eye(shape[1]) - G / np.diag(G)
    model = rh.EASE(2).fit(as_frame(X))
    np.testing.assert_allclose(model.score_table(), X @ B, atol=1e-9)
    for item in range(1, 7):
        ridge = Ridge(2, fit_intercept=False).fit(np.delete(X, item, axis=1), X[:, item])
        np.testing.assert_allclose(np.delete(B[:, item], item), ridge.coef_, atol=1e-9)
        reasons = model.explain(3, item)
        np.testing.assert_allclose(reasons["weight"], B[reasons["item"], item], atol=1e-9)
        assert reasons["weight"].sum() == pytest.approx(X[3] @ B[:, item])
        assert reasons["weight"].is_monotonic_decreasing


def test_ease_never_builds_the_item_square_on_the_default_data():
    ratings = rh.load_dataset().ratings
    rh.EASE().fit(ratings.head()).recommend()
    tracemalloc.start()
    try:
        rh.EASE().fit(ratings).recommend()
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 2 * ratings["item"].nunique() ** 2  # a quarter of the square, in float64


@pytest.mark.parametrize(
    ("model", "ratings", "cause"),
    [
        (rh.EASE(), pd.DataFrame({"user": range(50_000), "item": range(50_000), "rating": 1}), "20.0 GB"),
        (rh.EASE(0), as_frame(np.eye(2)), "regularization"),
        (rh.EASE(min_rating=4), as_frame(np.eye(2)), "min_rating"),
        (rh.ImplicitALS(n_factors=10**6), as_frame(np.eye(2)), "n_factors"),
        (rh.ImplicitALS(use_counts=True, min_rating=-1), as_frame(-np.eye(2)), "lowest is -1"),
        (rh.ImplicitALS(use_counts=True), as_frame(1e9 * np.eye(2)), "log1p"),
    ],
)
def test_bad_input_is_refused_by_cause(model, ratings, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(ratings)


class Peer(rh.Recommender):
    """A model from `implicit`, put under the same protocol as ours."""

    def __init__(self, model):
        self.model = model

    def learn(self, train):
        self.model.fit(sparse.csr_matrix(train.by_user > 0, dtype=np.float32), show_progress=False)

    def estimate_all_items(self, u):
        return self.model.user_factors[u] @ self.model.item_factors.T


def ndcg_on_u1(model):
    train, test = u1_split()
    return rh.evaluate_lists(model.fit(train), test)["nDCG"].mean()


@pytest.mark.filterwarnings("ignore:.*BLAS is configured")
def test_als_ranks_as_well_as_the_implicit_library():
    ours = rh.ImplicitALS()
    # The library's alpha is a filled cell's whole confidence, our 1 + α.
    theirs = implicit.cpu.als.AlternatingLeastSquares(
        ours.n_factors,
        ours.regularization,
        1 + ours.alpha,
        iterations=ours.n_epochs,
        num_threads=1,
        random_state=0,
    )
    assert ndcg_on_u1(ours) > ndcg_on_u1(Peer(theirs)) - 0.01


def test_bpr_ranks_as_well_as_the_implicit_library():
    # The library draws popular items as negatives, and wants other settings. These did best of nine
    # on a validation part of the training ratings.
    theirs = implicit.cpu.bpr.BayesianPersonalizedRanking(32, 0.003, 0.003, num_threads=1, random_state=0)
    assert ndcg_on_u1(rh.BPR()) > ndcg_on_u1(Peer(theirs)) - 0.01
