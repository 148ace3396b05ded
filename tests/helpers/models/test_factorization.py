import numpy as np
import pandas as pd
import pytest
import surprise
from planted import planted_ratings
from reference_data import u1_split

import recsys_helpers as rh
from recsys_helpers.models import factorization
from recsys_helpers.models.factorization import sgd_epoch
from recsys_helpers.models.sgd_kernel import epoch_in_lanes

TRAIN, VALIDATION = rh.random_split(planted_ratings())


def test_one_step_by_hand():
    P, Q, no_bias = np.float32([[0.1, 0.2]]), np.float32([[0.3, 0.4]]), np.zeros(1, np.float32)
    first = np.zeros(1, np.uint32)
    squared = sgd_epoch(
        first, first, np.float32([4]), P, Q, no_bias, no_bias, *np.float32([0.1, 0, 0.02, 0.02])
    )
    assert squared**0.5 == pytest.approx(3.89)
    np.testing.assert_allclose([P[0], Q[0]], [[0.2165, 0.3552], [0.3383, 0.4770]], atol=5e-5)


def test_from_the_same_start_and_order_the_loop_is_surprises():
    svd = surprise.SVD(
        4, n_epochs=5, lr_all=0.02, reg_pu=0.1, reg_bu=0.1, reg_qi=0.3, reg_bi=0.3, random_state=0
    )
    wrapped = rh.SurpriseModel(svd).fit(TRAIN)
    train, theirs, rng = wrapped.train_, wrapped.algorithm_, np.random.RandomState(0)
    P, Q = (rng.normal(0, 0.1, (n, 4)).astype(np.float32) for n in (train.n_users, train.n_items))
    b_u, b_i = np.zeros(train.n_users, np.float32), np.zeros(train.n_items, np.float32)
    u, i, r = zip(*theirs.trainset.all_ratings())
    cells = np.uint32(u), np.uint32(i), np.float32(np.array(r) - train.mean)
    for _ in range(5):
        sgd_epoch(*cells, P, Q, b_u, b_i, *np.float32([0.02, 0.02, 0.1, 0.3]))
    for ours, reference in zip((P, Q, b_u, b_i), (theirs.pu, theirs.qi, theirs.bu, theirs.bi)):
        np.testing.assert_allclose(ours, reference, atol=1e-4)


@pytest.mark.parametrize("n_factors", [0, 1, 6, 7, 20, 100])
@pytest.mark.parametrize("gamma_bias", [0, 0.03])
def test_the_quick_loop_takes_the_plain_ones_steps(n_factors, gamma_bias):
    rng = np.random.default_rng(0)
    # So few users and items that a step often needs the rows that the step before has changed.
    cells = (
        rng.integers(3, size=200, dtype="u4"),
        rng.integers(5, size=200, dtype="u4"),
        rng.random(200, "f4"),
    )
    plain = [rng.normal(0, 0.1, shape).astype("f4") for shape in ((3, n_factors), (5, n_factors), 3, 5)]
    quick = [terms.copy() for terms in plain]
    rates = np.float32([0.02, gamma_bias, 0.1, 0.3])
    run_epoch = epoch_in_lanes(*cells, *quick, *rates)
    for copy_back in (False, True):
        assert run_epoch(copy_back) == pytest.approx(sgd_epoch(*cells, *plain, *rates), rel=1e-4)
    for ours, reference in zip(quick, plain):
        np.testing.assert_allclose(ours, reference, atol=1e-5)


def test_is_as_accurate_as_surprise_on_ml_100k():
    ours = rh.MatrixFactorization(n_factors=100, learning_rate=0.005, regularization=0.02, n_epochs=20)
    train, test = (part[["user", "item", "rating"]] for part in u1_split())
    trainset = surprise.Dataset.load_from_df(train, surprise.Reader()).build_full_trainset()
    answers = surprise.SVD(random_state=0).fit(trainset).test(test.itertuples(index=False))
    assert -ours.fit(train).score(test) < surprise.accuracy.rmse(answers, verbose=False) + 0.005


def test_the_learning_curve_is_what_shorter_runs_score():
    curve = rh.MatrixFactorization(n_epochs=6).fit(TRAIN, validation=VALIDATION).learning_curve_
    assert curve.index.tolist() == list(range(7))
    shorter = rh.MatrixFactorization(n_epochs=3).fit(TRAIN)
    assert curve.loc[3].tolist() == pytest.approx([-shorter.score(TRAIN), -shorter.score(VALIDATION)])


@pytest.mark.parametrize("learning_rate", [0.8, 1e6])
def test_divergence_is_an_error_and_leaves_no_model(learning_rate):
    model = rh.MatrixFactorization().fit(TRAIN).set_params(learning_rate=learning_rate)
    with pytest.raises(rh.DivergenceError, match="learning_rate") as caught:
        model.fit(TRAIN, validation=VALIDATION)
    assert len(caught.value.learning_curve) == caught.value.epoch
    with pytest.raises(ValueError, match="not fitted"):
        model.predict(VALIDATION)
    with pytest.raises(rh.DivergenceError, match=f"in epoch {caught.value.epoch}:"):
        model.fit(TRAIN)


def test_a_blow_up_in_the_very_last_steps_is_an_error():
    # No step meets the rows that another has changed, so every error met on the way is small.
    ratings = pd.DataFrame({"user": [1, 2], "item": [1, 2], "rating": [1, 5]})
    with pytest.raises(rh.DivergenceError, match="in epoch 1:"):
        rh.MatrixFactorization(learning_rate=1e30, n_epochs=1).fit(ratings)


def test_latent_neighbours_come_from_the_same_block():
    near = rh.MatrixFactorization().fit(TRAIN).similar_items(500, n=10)
    assert (near["item"] % 2 == 0).all() and 500 not in near["item"].to_numpy()
    assert near["similarity"].is_monotonic_decreasing


def test_a_large_set_is_shuffled_within_blocks_and_loses_no_rating(monkeypatch):
    monkeypatch.setattr(factorization, "RATINGS_PER_BLOCK", 100)
    order = factorization.shuffled_in_blocks(1050, np.random.default_rng(0))
    assert sorted(order) == list(range(1050))
    assert np.count_nonzero(np.diff(order // 100)) == 10
    assert 0.4 < np.mean(order[1:] > order[:-1]) < 0.6
