"""How the neighbourhood models' time grows, on simulated ratings with a long tail."""

import numpy as np
import pandas as pd
import pyarrow as pa

import recsys_helpers as rh

from .harness import print_header, print_row, timed
from .long_tail import ratings_by_item

# ratings, users, items
WIDE_CATALOGUE = (1_000_000, 10_000, 100_000)
GROWING = [(100_000, 1_000, 2_000), (1_000_000, 10_000, 2_000), (1_000_000, 10_000, 20_000)]


def simulated(shape: tuple[int, int, int]) -> pd.DataFrame:
    return pa.concat_tables(ratings_by_item(*shape)).drop_columns("time").to_pandas()


def neighbours_ratings(model: rh.UserKNN, pairs: pd.DataFrame) -> int:
    """The ratings that the formula has to read: every co-rating of each user, and each item's raters."""
    train = model.train_
    u, i = train.locate(pairs)
    co_ratings = np.bincount(train.u, train.item_counts[train.i])
    return int(co_ratings[np.unique(u[u >= 0])].sum() + train.item_counts[i[i >= 0]].sum())


def main() -> None:
    names = "Ratings", "Users", "Items", "`UserKNN.predict`", "Neighbours' ratings read", "Time for each"
    print_header(*names, n_text=0)
    for shape in GROWING:
        train, test = rh.random_split(simulated(shape), 0.2)
        model = rh.UserKNN().fit(train)
        seconds, read = min(timed(model.predict, test)[0] for _ in range(3)), neighbours_ratings(model, test)
        cost = f"{seconds:.2f} s", f"{read / 1e6:,.0f} million", f"{seconds / read * 1e9:.1f} ns"
        print_row(*(f"{size:,}" for size in shape), *cost)

    ratings = simulated(WIDE_CATALOGUE)
    print()
    print_header("Fit, and top 10 for 10,000 users of 100,000 items", "Seconds")
    for model in (rh.MatrixFactorization(), rh.UserKNN(), rh.ItemKNN()):
        model.fit(ratings.head(1000)).recommend()  # Compiles.
        seconds, _ = timed(lambda model=model: model.fit(ratings).recommend())
        print_row(f"`{type(model).__name__}`", f"{seconds:.0f}")
