"""Processor time to import the package, and of each model's first use, with and without numba's cache."""

import os
import subprocess
import sys
from tempfile import TemporaryDirectory

from .harness import print_header, print_row

SMALL = """
import pandas as pd, recsys_helpers as rh
rh.Baseline
cells = [(u, i, 1.0 + u * i % 5, 86_400 * i) for u in range(9) for i in range(9) if u != i]
ratings = pd.DataFrame(cells, columns=["user", "item", "rating", "timestamp"])
def use(model):
    model.fit(ratings).predict(ratings)
    model.recommend()
"""
WARM_UP = "from recsys_course.warm_up import use_every_model"
MODELS = ["Baseline", "ItemKNN", "MatrixFactorization", "SVDpp", "ImplicitALS", "BayesianFM"]
# What is timed, and what runs before the stopwatch starts.
STEPS = {
    "`import recsys_helpers`": ("import recsys_helpers", ""),
    "Naming a model: imports pandas, scikit-learn and numba": ("rh.Baseline", "import recsys_helpers as rh"),
    **{f"First fit, predict and recommend of `{name}`": (f"use(rh.{name}())", SMALL) for name in MODELS},
    "First `frequent_itemsets`": ("rh.frequent_itemsets([{'a', 'b'}], 1)", SMALL),
    "Every model, as `start` does in the background": ("use_every_model()", WARM_UP),
}


def seconds_in_new_process(statement: str, setup: str, cache: str) -> float:
    program = (
        f"{setup}\nimport time\nstart = time.process_time()\n{statement}\nprint(time.process_time() - start)"
    )
    environment = {**os.environ, "NUMBA_CACHE_DIR": cache}
    return float(subprocess.check_output([sys.executable, "-c", program], env=environment, text=True))


def main() -> None:
    print_header("Step", "First run ever", "Later runs")
    for name, step in STEPS.items():
        with TemporaryDirectory() as cache:
            print_row(name, *(f"{seconds_in_new_process(*step, cache):.2f} s" for _ in range(2)))
