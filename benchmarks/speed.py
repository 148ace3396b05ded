"""Processor time beside Cornac, implicit and Surprise: same settings, one thread, compiled code warm."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from typing import Any, NamedTuple

import pandas as pd
import surprise
from sklearn.base import clone

import recsys_helpers as rh

from . import peers
from .harness import best_times, print_header, print_row

# Both libraries get each set of settings in turn, since each one's defaults suit its own order of steps.
SETTINGS = {
    "the course's settings": (rh.MatrixFactorization(), rh.SVDpp()),
    "Surprise's settings": (
        rh.MatrixFactorization(n_epochs=20, learning_rate=0.005, regularization=0.02),
        rh.SVDpp(n_epochs=20, learning_rate=0.007, regularization=0.02, implicit_regularization=0.02),
    ),
}


class Race(NamedTuple):
    job: str
    peer: str
    ours: Callable[[], Any]
    theirs: Callable[[], Any]
    quality: Callable[[Any], str]


def in_surprise_terms(model: rh.MatrixFactorization) -> dict[str, Any]:
    return {
        "n_factors": model.n_factors,
        "n_epochs": model.n_epochs,
        "lr_all": model.learning_rate,
        "reg_all": model.regularization,
        "random_state": 0,
    }


def rmse_on(test: pd.DataFrame, predicted: Any) -> str:
    return f"RMSE {rh.metrics.rmse(test['rating'], predicted):.3f}"


def ndcg_on(test: pd.DataFrame, lists: pd.DataFrame) -> str:
    return f"nDCG {rh.evaluate_lists(lists, test)['nDCG'].mean():.3f}"


def against_cornac(train: pd.DataFrame, test: pd.DataFrame) -> Iterator[Race]:
    def quality(fitted: Any) -> str:
        is_ours = isinstance(fitted, rh.Recommender)
        return rmse_on(test, fitted.predict(test) if is_ours else peers.cornac_predictions(fitted, test))

    for d in (20, 100):
        ours = rh.MatrixFactorization(d, init_std=0.01)  # Cornac's spread.
        job = f"Factorization, {d} factors, fit"
        yield Race(job, "Cornac", partial(ours.fit, train), peers.cornac_fit(ours, train), quality)


def against_implicit(train: pd.DataFrame, test: pd.DataFrame) -> Iterator[Race]:
    def race(job: str, ours: rh.Recommender, theirs: Callable, rows: pd.DataFrame, quality: Callable) -> Race:
        return Race(
            f"{job}, fit and top 10",
            "implicit",
            lambda: ours.fit(rows).recommend(),
            lambda: peers.implicit_lists(theirs(ours), rows),
            quality,
        )

    ndcg = partial(ndcg_on, test)
    for d in (32, 128):
        yield race(f"Implicit ALS, {d} factors", rh.ImplicitALS(d), peers.implicit_als, train, ndcg)
    yield race("BPR, 32 factors", rh.BPR(), peers.implicit_bpr, train, ndcg)
    ratings = rh.load_dataset().ratings
    yield race("Item kNN on the default data", rh.ItemKNN(), peers.implicit_knn, ratings, lambda _: "")


def against_surprise(train: pd.DataFrame, test: pd.DataFrame) -> Iterator[Race]:
    def fit_and_predict(job: str, ours: rh.Recommender, theirs: surprise.AlgoBase) -> Race:
        return Race(
            job,
            "Surprise",
            lambda: ours.fit(train).predict(test),
            partial(peers.surprise_predictions, theirs, train, test),
            partial(rmse_on, test),
        )

    for whose, (plain, svdpp) in SETTINGS.items():
        for d in (20, 100):
            ours = clone(plain).set_params(n_factors=d)
            yield fit_and_predict(
                f"Factorization, {d} factors, {whose}", ours, surprise.SVD(**in_surprise_terms(ours))
            )
        theirs = surprise.SVDpp(
            **in_surprise_terms(svdpp), reg_yj=svdpp.implicit_regularization, cache_ratings=True
        )
        yield fit_and_predict(f"SVD++, 20 factors, {whose}", svdpp, theirs)
    yield fit_and_predict("User kNN", rh.UserKNN(), peers.surprise_knn(user_based=True))
    yield fit_and_predict("Item kNN", rh.ItemKNN(), peers.surprise_knn(user_based=False))

    ours = rh.MatrixFactorization(100).fit(train)
    theirs = peers.surprise_fit(surprise.SVD(**in_surprise_terms(ours)), train)
    job = "Top 10 for every user, from 100 fitted factors"
    yield Race(job, "Surprise", ours.recommend, partial(peers.surprise_lists, theirs), partial(ndcg_on, test))


def main() -> None:
    train, test = rh.load_dataset("ml-100k").published_folds()[0]
    races = [*against_implicit(train, test), *against_surprise(train, test)]
    if find_spec("cornac"):
        races = [*against_cornac(train, test), *races]
    names = "Course", "Peer", "Times quicker", "Course's quality", "Peer's quality"
    print_header("Job", "Against", *names, n_text=2)
    for race in races:
        race.ours()  # Compiles.
        (ours, our_answer), (theirs, their_answer) = best_times(race.ours, race.theirs)
        times = f"{ours:.3f} s", f"{theirs:.3f} s", f"{theirs / ours:.2f}"
        print_row(race.job, race.peer, *times, race.quality(our_answer), race.quality(their_answer))
