"""The Coat file layout: matrices of shoppers × coats, with 0 for no rating."""

from pathlib import Path

import numpy as np
import pandas as pd

from .dataset import Dataset


def read_coat(folder: Path) -> Dataset:
    """`ratings` are of coats that the shoppers chose, and `random_ratings` of coats drawn for them."""
    chosen, drawn = _ratings(folder / "train.ascii"), _ratings(folder / "test.ascii")
    propensities = np.loadtxt(folder / "propensities.ascii")
    chosen["propensity"] = propensities[chosen["user"], chosen["item"]]
    coats = _features(folder, "item")
    coats.insert(0, "genres", coats["jackettype"])
    return Dataset(chosen, coats, _features(folder, "user"), name="coat", random_ratings=drawn)


def _ratings(path: Path) -> pd.DataFrame:
    matrix = np.loadtxt(path)
    users, items = matrix.nonzero()
    return pd.DataFrame({"user": users, "item": items, "rating": matrix[users, items]})


def _features(folder: Path, role: str) -> pd.DataFrame:
    """Columns of 0 and 1, named like `gender:men`, as one column of words for each feature."""
    folder = folder / "user_item_features"
    names = (folder / f"{role}_features_map.txt").read_text(encoding="utf-8").splitlines()
    ticks = pd.DataFrame(np.loadtxt(folder / f"{role}_features.ascii", dtype=int), columns=names)
    return pd.from_dummies(ticks, sep=":").astype("str").rename_axis(role)
