"""Compiling the models' loops ahead of the reader, who would otherwise wait at each model's first use."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def compiling_in_the_background() -> Iterator[subprocess.Popen]:
    """The kernels find the result in numba's cache. Whatever is not there yet, they compile themselves."""
    process = subprocess.Popen(
        [sys.executable, "-m", __name__], stdin=subprocess.DEVNULL, start_new_session=True
    )
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


def use_every_model() -> None:
    """On a few ratings, with the models of the core lessons first."""
    import recsys_helpers as rh

    data = rh.load_dataset()
    ratings = data.ratings[data.ratings["item"].isin(data.most_rated(30))].head(500)
    train, validation = rh.random_split(ratings)
    models = [
        rh.Baseline(),
        rh.MatrixFactorization(),
        rh.UserKNN(),
        rh.ItemKNN(),
        rh.ContentKNN(data.genre_table(), k=2),
        rh.NaiveBayes(),
        rh.SVDpp(),
        rh.TimeSVDpp(),
        rh.ImplicitALS(min_rating=4),
        rh.BPR(min_rating=4),
        rh.BayesianFM(n_sweeps=10),
    ]
    for model in models:
        model.fit(train).predict(validation)
        model.recommend()
        if isinstance(model, rh.MatrixFactorization):
            model.fit(train, validation=validation)
    rh.frequent_itemsets([{"bread", "milk"}], min_support=1)


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)
    use_every_model()
