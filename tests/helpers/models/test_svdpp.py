"""SVD++ and timeSVD++, against Surprise and against their own formulas taken one rating at a time."""

import numpy as np
import pandas as pd
import pytest
import surprise
from planted import planted_ratings
from reference_data import u1_split

import recsys_helpers as rh
from recsys_helpers.compiled import Sparse
from recsys_helpers.models.svdpp_kernel import Parameters, Rates, TimeTerms, When, svdpp_epoch

TRAIN, TEST = rh.random_split(planted_ratings())
SMALL = rh.RatingMatrix.from_frame(TRAIN[TRAIN["user"] < 112])
DAY_ONE = pd.Timestamp("2020-01-01")


def kernel_ratings(matrix):
    users = np.arange(matrix.n_users, dtype=np.uint32)
    residuals = (matrix.r - matrix.mean).astype(np.float32)
    return users, Sparse(matrix.by_user.indptr.view(np.uint32), matrix.i.view(np.uint32), residuals)


def test_joe_and_titanic():
    table = rh.load_example("joe_and_titanic")
    mu = table.stack().mean()
    b_titanic, b_joe = table["Titanic"].mean() - mu, table.loc["Joe"].mean() - mu
    assert [mu, b_titanic, b_joe, mu + b_titanic + b_joe] == pytest.approx([3.7, 0.5, -0.3, 3.9])


def test_one_update_a_user_equals_surprises_one_a_rating():
    algorithm = surprise.SVDpp(n_factors=3, n_epochs=5, lr_all=0.03, reg_all=0.05, reg_yj=0.2, random_state=0)
    theirs = rh.SurpriseModel(algorithm).fit(SMALL.to_frame()).algorithm_
    start = np.random.RandomState(0)
    sizes = SMALL.n_users, SMALL.n_items, SMALL.n_items
    P, Q, Y = (start.normal(0, 0.1, (size, 3)).astype(np.float32) for size in sizes)
    b_u, b_i = np.zeros(SMALL.n_users, np.float32), np.zeros(SMALL.n_items, np.float32)
    users, (starts, _, _) = kernel_ratings(SMALL)
    i, r = zip(*(rating for u in users for rating in theirs.trainset.ur[u]))
    in_their_order = Sparse(starts, np.uint32(i), np.float32(np.array(r) - SMALL.mean))
    rates = Rates(*np.float32([0.03, 0.03, 0.03, 0.05, 0.05, 0.2]))
    run_epoch = svdpp_epoch(in_their_order, Parameters(P, Q, Y, b_u, b_i), rates, None)
    for _ in range(5):
        run_epoch(users, copy_back=True)
    for ours, name in zip((P, Q, Y, b_u, b_i), ("pu", "qi", "yj", "bu", "bi")):
        np.testing.assert_allclose(ours, getattr(theirs, name), atol=1e-5)


@pytest.mark.parametrize("d", [3, 11])
def test_time_steps_equal_a_plain_loop(d):
    rng = np.random.default_rng(0)
    n, users, items = len(SMALL.r), SMALL.n_users, SMALL.n_items
    shapes = [(users, d), (items, d), (items, d), users, items, users, 7, (items, 2), (users, d)]
    ours = [rng.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
    expected = P, Q, Y, b_u, b_i, alpha, b_day, b_bin, A = [x.astype(float) for x in ours]
    when = rng.normal(size=n).astype(np.float32), *rng.integers(0, [[7], [2]], (2, n), dtype=np.int32)
    gamma, lam_u, lam_i, lam_y, lam_t, lam_bin = 0.02, 0.1, 0.2, 0.3, 0.4, 0.5
    rates = Rates(*np.float32([gamma, gamma, gamma, lam_u, lam_i, lam_y]))
    time = TimeTerms(When(*when), *ours[5:], np.float32(lam_t), np.float32(lam_bin))
    in_order, ratings = kernel_ratings(SMALL)
    svdpp_epoch(ratings, Parameters(*ours[:5]), rates, time)(in_order, copy_back=True)

    for u, i, r, dev, day, period in zip(SMALL.u, SMALL.i, SMALL.r, *when):
        N = SMALL.i[SMALL.u == u]
        q, taste = Q[i].copy(), P[u] + A[u] * dev + Y[N].sum(axis=0) / np.sqrt(len(N))
        e = r - (SMALL.mean + b_u[u] + alpha[u] * dev + b_day[day] + b_i[i] + b_bin[i, period] + q @ taste)
        for x, at, slope, lam in [
            *[(b_u, u, 1, lam_u), (b_i, i, 1, lam_i), (P, u, q, lam_u), (Q, i, taste, lam_i)],
            *[(Y, N, q / np.sqrt(len(N)), lam_y), (b_bin, (i, period), 1, lam_bin)],
            *[(alpha, u, dev, lam_t), (b_day, day, 1, lam_t), (A, u, q * dev, lam_t)],
        ]:
            x[at] += gamma * (e * slope - lam * x[at])
    for actual, wanted in zip(ours, expected):
        np.testing.assert_allclose(actual, wanted, atol=1e-5)


def test_predictions_follow_the_formula():
    model = rh.TimeSVDpp(n_factors=3, n_bins=4, time_regularization=0.01, bin_regularization=0.01).fit(TRAIN)
    day = (TRAIN["timestamp"] - pd.Timestamp(0)).dt.days
    for row in TEST.head(30).itertuples():
        u, i, t = row.user - 100, row.item - 500, (row.timestamp - pd.Timestamp(0)).days
        own_days, N = day[TRAIN["user"] == row.user], TRAIN.loc[TRAIN["user"] == row.user, "item"] - 500
        if t in own_days.to_numpy():
            continue
        gap = np.clip(t, own_days.min(), own_days.max()) - own_days.mean()
        dev = np.sign(gap) * abs(gap / 365) ** 0.4
        period = np.digitize(t, np.linspace(day.min(), day.max() + 1, 5)[1:-1])
        taste = model.P_[u] + model.A_[u] * dev + model.Y_[N].sum(axis=0) / np.sqrt(len(N))
        biases = model.b_u_[u] + model.alpha_u_[u] * dev + model.b_i_[i] + model.b_bin_[i, period]
        predicted = model.predict(TEST.loc[[row.Index]], clip=False)
        assert predicted == pytest.approx(model.mu_ + biases + model.Q_[i] @ taste, abs=1e-4)


@pytest.mark.parametrize("effect", ["mood", "drift", "item fashion"])
def test_finds_a_planted_time_effect(effect):
    rng = np.random.default_rng(0)
    u, i = (axis.ravel() for axis in np.indices((60, 60)))
    visit = rng.integers(0, 6, len(u))
    shift = {
        "mood": rng.normal(size=(60, 6))[u, visit],
        "drift": rng.normal(size=60)[u] * (visit - 2.5) / 2,
        "item fashion": rng.normal(size=(60, 6))[i, visit],
    }[effect]
    # Scattered days leave the drift terms no day's mood to lean on.
    days = 200 * visit + (0 if effect == "mood" else rng.integers(0, 200, len(u)))
    ratings = pd.DataFrame({"user": u, "item": i, "rating": shift, "timestamp": days * 86_400})
    train, test = rh.random_split(ratings)
    timed = rh.TimeSVDpp(2, n_bins=6, time_regularization=0.05, bin_regularization=0.05).fit(train)
    assert -timed.score(test) < 0.5 * -rh.SVDpp(2).fit(train).score(test)


def test_what_was_rated_tells_tastes_apart_with_no_ratings_to_go_on():
    ratings = planted_ratings()
    own_block = ratings["user"] % 2 == ratings["item"] % 2
    newcomers = ratings["user"] < 110
    # The newcomers rate only their own block, and give it the mean rating.
    bland = ratings[newcomers & own_block].assign(rating=ratings["rating"].mean())
    model = rh.SVDpp(n_factors=2).fit(pd.concat([ratings[~newcomers], bland]))
    z = np.array([model.Y_[items - 500].sum(axis=0) for _, items in bland.groupby("user")["item"]])
    leaning = z @ (model.Q_[0::2].mean(axis=0) - model.Q_[1::2].mean(axis=0))
    assert leaning[0::2].min() > leaning[1::2].max()


def test_terms_that_are_switched_off_stay_at_zero():
    model = rh.TimeSVDpp(biased=False, implicit=False).fit(TRAIN)
    assert not any(x.any() for x in (model.Y_, model.b_u_, model.b_i_, model.b_day_, model.b_bin_))
    assert model.A_.any()


def test_without_timestamps_there_are_no_time_terms():
    undated = TRAIN.drop(columns="timestamp")
    np.testing.assert_array_equal(
        rh.TimeSVDpp().fit(undated).predict(TEST), rh.SVDpp().fit(TRAIN).predict(TEST)
    )


def test_the_future_is_not_extrapolated_and_undated_pairs_lie_in_it():
    model = rh.TimeSVDpp().fit(TRAIN)
    undated = model.predict(TEST.drop(columns="timestamp"))
    for date in (DAY_ONE, "2200-01-01", 2e9):
        np.testing.assert_array_equal(model.predict(TEST.assign(timestamp=date)), undated)
    assert np.abs(model.predict(TEST) - undated).max() > 0.01


def test_bad_times_and_sizes_are_refused():
    gaps = TRAIN.assign(timestamp=TRAIN["timestamp"].where(TRAIN["user"] != 100))
    with pytest.raises(ValueError, match="timestamp column is missing"):
        rh.TimeSVDpp().fit(gaps)
    with pytest.raises(ValueError, match="timestamp column must hold"):
        rh.TimeSVDpp().fit(TRAIN).predict(TEST.assign(timestamp="last week"))
    with pytest.raises(ValueError, match="n_bins.*limit"):
        rh.TimeSVDpp(n_bins=10**9).fit(TRAIN)


@pytest.mark.parametrize("kind", [rh.SVDpp, rh.TimeSVDpp])
def test_learning_curve_and_divergence(kind):
    model = kind(n_epochs=4).fit(TRAIN, validation=TEST)
    assert model.learning_curve_["validation"][4] == pytest.approx(-model.score(TEST))
    assert model.learning_curve_["validation"][2] == pytest.approx(-kind(n_epochs=2).fit(TRAIN).score(TEST))
    with pytest.raises(rh.DivergenceError, match="learning_rate=5"):
        kind(learning_rate=5).fit(TRAIN)


def test_at_least_as_good_as_surprise_on_ml_100k():
    train, test = u1_split()
    peer = rh.SurpriseModel(surprise.SVDpp(random_state=0, cache_ratings=True))
    surprises_rmse = -peer.fit(train).score(test)
    assert -rh.TimeSVDpp().fit(train).score(test) < -rh.SVDpp().fit(train).score(test) < surprises_rmse
