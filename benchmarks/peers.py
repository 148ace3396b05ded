"""Other libraries, each driven through its own interface from a data frame to the answer."""

import heapq
import warnings
from collections import defaultdict
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd
import surprise
from implicit.cpu.als import AlternatingLeastSquares
from implicit.cpu.bpr import BayesianPersonalizedRanking
from implicit.nearest_neighbours import CosineRecommender
from implicit.utils import ParameterWarning
from scipy import sparse

import recsys_helpers as rh
from recsys_helpers.models.factors import factor_scores
from recsys_helpers.models.fm_features import side_groups, unit_rows


def surprise_knn(user_based: bool) -> surprise.AlgoBase:
    """The same formula as the course's kNN at its defaults."""
    similarity = {"name": "pearson_baseline", "shrinkage": 100, "user_based": user_based}
    return surprise.KNNBaseline(k=40, sim_options=similarity, verbose=False)


def surprise_fit(algorithm: surprise.AlgoBase, train: pd.DataFrame) -> surprise.AlgoBase:
    reader = surprise.Reader(rating_scale=(train["rating"].min(), train["rating"].max()))
    dataset = surprise.Dataset.load_from_df(train[["user", "item", "rating"]], reader)
    return algorithm.fit(dataset.build_full_trainset())


def surprise_predictions(algorithm: surprise.AlgoBase, train: pd.DataFrame, test: pd.DataFrame) -> np.ndarray:
    surprise_fit(algorithm, train)
    pairs = zip(test["user"].tolist(), test["item"].tolist())
    return np.array([algorithm.predict(user, item).est for user, item in pairs])


def surprise_lists(fitted: surprise.AlgoBase, n: int = 10) -> pd.DataFrame:
    """Surprise has no method for lists, so this predicts every unrated pair, unclipped like the course's."""
    scored = defaultdict(list)
    for user, item, _ in fitted.trainset.build_anti_testset():
        scored[user].append((fitted.predict(user, item, clip=False).est, item))
    rows = [
        (user, item, rank)
        for user, pairs in scored.items()
        for rank, (_, item) in enumerate(heapq.nlargest(n, pairs), start=1)
    ]
    return pd.DataFrame(rows, columns=["user", "item", "rank"])


def implicit_als(like: rh.ImplicitALS) -> AlternatingLeastSquares:
    """With the same settings. Its alpha is the whole confidence, not the extra."""
    return AlternatingLeastSquares(
        factors=like.n_factors,
        regularization=like.regularization,
        alpha=1 + like.alpha,
        iterations=like.n_epochs,
        num_threads=1,
        random_state=0,
    )


def implicit_bpr(like: rh.BPR) -> BayesianPersonalizedRanking:
    """With the same factors and epochs, and the γ and λ that did best on a fifth of u1's training part."""
    return BayesianPersonalizedRanking(
        factors=like.n_factors,
        iterations=like.n_epochs,
        learning_rate=0.01,
        regularization=0.003,
        num_threads=1,
        random_state=0,
    )


def implicit_knn(like: rh.ItemKNN) -> CosineRecommender:
    """A simpler method: it keeps k neighbours for each item, whoever asks, and adds up their cosines."""
    return CosineRecommender(K=like.k, num_threads=1)


def implicit_lists(model: Any, train: pd.DataFrame, n: int = 10) -> pd.DataFrame:
    """Fit one of implicit's models, and list for everyone."""
    (u, users), (i, items) = pd.factorize(train["user"]), pd.factorize(train["item"])
    chosen = sparse.csr_matrix((np.ones(len(u), np.float32), (u, i)))
    with warnings.catch_warnings(action="ignore", category=ParameterWarning):
        model.fit(chosen, show_progress=False)
    best, _ = model.recommend(np.arange(len(users)), chosen, N=n)
    ranks = np.tile(np.arange(1, n + 1), len(users))
    return pd.DataFrame({"user": users.repeat(n), "item": items[best.ravel()], "rank": ranks})


def cornac_fit(like: rh.MatrixFactorization, train: pd.DataFrame) -> Callable[[], Any]:
    """A function that fits Cornac's MF with the same settings. Building its data set is left outside."""
    cornac = import_module("cornac")
    dataset = cornac.data.Dataset.from_uir(train[["user", "item", "rating"]].to_records(index=False).tolist())
    return lambda: cornac.models.MF(
        k=like.n_factors,
        max_iter=like.n_epochs,
        learning_rate=like.learning_rate,
        lambda_reg=like.regularization,
        num_threads=1,
        seed=0,
    ).fit(dataset)


def cornac_predictions(fitted: Any, test: pd.DataFrame) -> np.ndarray:
    """As in the course, a stranger gets the terms that are known."""
    u, i = (
        test[side].map(ids).fillna(-1).to_numpy(int)
        for side, ids in (("user", fitted.uid_map), ("item", fitted.iid_map))
    )
    terms = fitted.u_factors, fitted.i_factors, fitted.u_biases, fitted.i_biases
    return factor_scores(u, i, fitted.global_mean, *terms).clip(fitted.min_rating, fitted.max_rating)


def myfm_predictions(data: rh.Dataset, train: pd.DataFrame, test: pd.DataFrame) -> np.ndarray:
    """Regression at rank 10 for 300 sweeps, on the day and the course's groups of user and item features."""
    myfm = import_module("myfm")
    matrix = rh.RatingMatrix.from_frame(train, extra_users=data.users.index, extra_items=data.items.index)
    sides = {
        "user": (matrix.users, matrix.by_user, data.users),
        "item": (matrix.items, matrix.by_item, data.items),
    }
    groups = {
        side: [sparse.eye_array(len(ids)), unit_rows(history), *side_groups(table, ids)]
        for side, (ids, history, table) in sides.items()
    }
    days = pd.Index(data.ratings["timestamp"].dt.floor("D").unique())

    def design(frame: pd.DataFrame) -> tuple[sparse.csr_matrix, list]:
        day = sparse.identity(len(days), format="csr")[days.get_indexer(frame["timestamp"].dt.floor("D"))]
        return day, [
            myfm.RelationBlock(ids.get_indexer(frame[side]), sparse.csr_matrix(sparse.hstack(groups[side])))
            for side, (ids, _, _) in sides.items()
        ]

    day, blocks = design(train)
    sizes = [len(days), *(group.shape[1] for side in groups.values() for group in side)]
    model = myfm.MyFMRegressor(rank=10, random_seed=0)
    model.fit(day, train["rating"].to_numpy(), blocks, n_iter=300, n_kept_samples=295, group_shapes=sizes)
    return model.predict(*design(test)).clip(1, 5)
