"""CPU time and peak memory of reading, factorizing and predicting, on simulated ratings with a long tail.

python benchmarks/scale.py             1 and 10 million ratings, from a CSV file
python benchmarks/scale.py --netflix   100 million in the Netflix Prize's shape and layout (2 GB of disk)

Each size runs in a new process, on Linux or macOS.
The exit status is 1 if the peak reaches 2 GB for 10 million ratings, or 8 GB for 100 million.
"""

import argparse
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import long_tail
import numpy as np
import pandas as pd

import recsys_helpers as rh

# ratings, users, items
CSV_SHAPES = [(1_000_000, 10_000, 10_000), (10_000_000, 100_000, 10_000)]
NETFLIX_SHAPE = (100_000_000, 480_000, 17_770)
MOST_PREDICTIONS = 10_000_000


def peak_gb() -> float:
    return (
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    )


def measure(path: Path, n_epochs: int) -> pd.DataFrame:
    """Each step's CPU seconds, and the process's peak memory by its end."""
    steps = {}

    def step(name: str, work: Callable[[], Any]) -> Any:
        start = time.process_time()
        result = work()
        steps[name] = {"CPU s": time.process_time() - start, "peak GB": peak_gb()}
        return result

    model = rh.MatrixFactorization(n_epochs=n_epochs)
    few = pd.DataFrame({"user": [1, 2], "item": [1, 2], "rating": [1.0, 2.0]})
    step("start", lambda: (rh.read_ratings, rh.read_netflix, model.fit(few).predict(few), model.recommend()))
    is_csv = path.suffix == ".csv"
    data = step("read", lambda: rh.Dataset(rh.read_ratings(path)) if is_csv else rh.read_netflix(path))
    step("fit", lambda: model.fit(data.ratings))
    pairs = data.ratings.iloc[:: max(1, len(data.ratings) // MOST_PREDICTIONS)]
    predicted = step("predict", lambda: model.predict(pairs))
    step("top 10 for 10,000 users", lambda: model.recommend(model.train_.users[:10_000]))
    train, error = model.train_, np.sqrt(np.mean((predicted - pairs["rating"]) ** 2))
    head = np.sort(train.item_counts)[-train.n_items // 10 :].sum() / len(train.r)
    print(f"\n{len(train.r):,} ratings, {train.n_users:,} users, {train.n_items:,} items", end="; ")
    print(f"the top tenth of items has {head:.0%} of the ratings")
    print(f"training RMSE {error:.3f} after {n_epochs} epochs; the mean alone {pairs['rating'].std():.3f}")
    return pd.DataFrame(steps).T


def in_new_process(function: Callable, *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def run(write: Callable, name: str, shape: tuple[int, int, int], n_epochs: int) -> pd.DataFrame:
    with TemporaryDirectory() as folder:
        in_new_process(write, Path(folder) / name, *shape)
        steps = in_new_process(measure, Path(folder) / name, n_epochs)
    print(steps.round(2))
    return steps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--netflix", action="store_true")
    if parser.parse_args().netflix:
        large, ceiling = run(long_tail.write_netflix, "combined_data_1.txt", NETFLIX_SHAPE, n_epochs=3), 8
    else:
        small, large = (run(long_tail.write_csv, "ratings.csv", shape, n_epochs=30) for shape in CSV_SHAPES)
        print(f"\nGrowth for ten times the ratings\n{(large / small).drop('start').round(1)}")
        ceiling = 2
    if large["peak GB"].max() >= ceiling:
        sys.exit(f"The peak is not under {ceiling} GB.")


if __name__ == "__main__":
    main()
