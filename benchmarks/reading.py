"""`read_ratings` beside `pandas.read_csv` on a million rows of CSV: the least processor time of a few runs.

`read_csv` gets no options, so it checks nothing and leaves the times as numbers or text.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import recsys_helpers as rh

from .harness import best_times, print_header, print_row

N_ROWS, N_USERS, N_ITEMS = 1_000_000, 10_000, 10_000


def files() -> dict[str, pd.DataFrame]:
    random = np.random.default_rng(0)
    ratings = pd.DataFrame(
        {
            "user": random.integers(N_USERS, size=N_ROWS),
            "item": random.integers(N_ITEMS, size=N_ROWS),
            "rating": random.integers(1, 11, size=N_ROWS) / 2,
            "timestamp": random.integers(1_000_000_000, 1_700_000_000, size=N_ROWS),
        }
    )
    return {
        "Integer ids, Unix times": ratings,
        "Text ids, Unix times": ratings.assign(
            user="u" + ratings["user"].astype("str"), item="B00" + ratings["item"].astype("str")
        ),
        "Integer ids, ISO times": ratings.assign(timestamp=pd.to_datetime(ratings["timestamp"], unit="s")),
    }


def main() -> None:
    print_header("File", "`read_ratings`", "`pandas.read_csv`", "Times quicker")
    with TemporaryDirectory() as folder:
        path = Path(folder) / "ratings.csv"
        for name, ratings in files().items():
            ratings.to_csv(path, index=False)
            (ours, _), (theirs, _) = best_times(lambda: rh.read_ratings(path), lambda: pd.read_csv(path))
            print_row(name, f"{ours:.3f} s", f"{theirs:.3f} s", f"{theirs / ours:.2f}")
