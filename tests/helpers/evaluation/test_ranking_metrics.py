"""The measures of one ranked list, against worked examples, scikit-learn and trec_eval."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as sk

from recsys_helpers import metrics

seeded = settings(derandomize=True, deadline=None, max_examples=60)
grade_lists = st.lists(st.sampled_from([0, 0, 0, 1, 2, 3, 4]), min_size=2, max_size=15)


def about(value):
    return pytest.approx(value, abs=5e-4)


def test_the_worked_example_of_graded_relevance():
    grades = [2, 1, 0, 4, 0]
    assert metrics.dcg(grades) == about(10.091)
    assert metrics.dcg(sorted(grades, reverse=True)) == about(17.393)
    assert metrics.ndcg(grades) == about(0.580)
    assert metrics.ndcg(grades, gain="linear") == about(0.756)
    assert metrics.ndcg([1, 2, 0, 4, 0]) == about(0.538)
    assert metrics.ndcg([4, 2, 0, 1, 0]) == about(0.996)


def test_the_worked_example_of_binary_relevance():
    assert metrics.average_precision([1, 0, 0, 1, 1]) == about(0.700)
    assert metrics.precision_at_k([1, 0, 0, 1, 1], 5) == about(0.6)
    assert metrics.r_precision([1, 0, 0, 1, 1]) == about(0.333)
    assert metrics.average_precision([0, 1, 1, 1, 0]) == about(0.639)


@seeded
@given(grade_lists, st.none() | st.integers(1, 20))
def test_equal_to_scikit_learn(grades, k):
    truth, scores = np.array([grades]), -np.arange(len(grades))[None]
    for gain, gains in (("linear", truth), ("exponential", 2**truth - 1)):
        assert metrics.dcg(grades, k, gain) == pytest.approx(sk.dcg_score(gains, scores, k=k))
        assert metrics.ndcg(grades, k, gain) == pytest.approx(sk.ndcg_score(gains, scores, k=k))
    if any(grades):
        expected = sk.average_precision_score(truth[0] > 0, scores[0])
        assert metrics.average_precision(grades) == pytest.approx(expected)


@seeded
@given(grade_lists, grade_lists, st.integers(1, 20))
def test_equal_to_trec_eval_when_relevant_items_are_left_out(listed, unlisted, k):
    judged = listed + unlisted
    n_relevant = np.count_nonzero(judged)
    ours = {
        f"P_{k}": metrics.precision_at_k(listed, k),
        f"recall_{k}": metrics.recall_at_k(listed, k, n_relevant),
        f"success_{k}": metrics.hit_rate(listed, k),
        "recip_rank": metrics.reciprocal_rank(listed),
        "Rprec": metrics.r_precision(listed, n_relevant),
        "map": metrics.average_precision(listed, n_relevant),
        "ndcg": metrics.ndcg(listed, gain="linear", ideal=judged),
        f"ndcg_cut_{k}": metrics.ndcg(listed, k, "linear", judged),
    }
    pytrec_eval = pytest.importorskip("pytrec_eval", reason="needs pytrec-eval-terrier")
    judge = pytrec_eval.RelevanceEvaluator(
        {"u": {str(n): grade for n, grade in enumerate(judged)}}, set(ours)
    )
    assert ours == pytest.approx(judge.evaluate({"u": {str(n): -float(n) for n in range(len(listed))}})["u"])


@pytest.mark.parametrize("relevance", [[], [0, 0], [False]])
def test_a_list_with_nothing_relevant_scores_zero(relevance):
    for measure in (metrics.ndcg, metrics.dcg, metrics.average_precision, metrics.r_precision):
        assert measure(relevance) == 0
    assert metrics.precision_at_k(relevance, 3) == metrics.recall_at_k(relevance, 3) == 0


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: metrics.ndcg([1, np.nan]), "NaN"),
        (lambda: metrics.ndcg([1, -1]), "negative"),
        (lambda: metrics.ndcg([[1, 0]]), "one list"),
        (lambda: metrics.ndcg(["Alien"]), "numbers"),
        (lambda: metrics.ndcg([0, 0], k=0), "k must"),
        (lambda: metrics.ndcg([1], gain="square"), "gain must"),
        (lambda: metrics.ndcg([3, 1], ideal=[2, 1]), "ideal must hold all"),
        (lambda: metrics.ndcg([1, 1], ideal=[1]), "ideal must hold all"),
        (lambda: metrics.ndcg([5000]), "linear"),
        (lambda: metrics.precision_at_k([1], 1.5), "k must"),
        (lambda: metrics.average_precision([1, 1], n_relevant=1), "n_relevant is 1"),
    ],
)
def test_bad_input_is_refused_by_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
