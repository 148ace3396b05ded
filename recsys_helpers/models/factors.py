"""What the models with latent factors share."""

import numpy as np
from numpy.typing import ArrayLike

from ..compiled import FAST_SUMS, cached_njit
from ..ids import UNKNOWN
from ..validation import check_size
from .rating_matrix import RatingMatrix

MAX_PARAMETERS = 1_000_000_000


def random_factors(
    rng: np.random.Generator, train: RatingMatrix, n_factors: int, std: float
) -> tuple[np.ndarray, np.ndarray]:
    """Small random P and Q to start from."""
    size = (train.n_users + train.n_items) * int(n_factors)
    check_size(f"n_factors={n_factors}", size, MAX_PARAMETERS, "parameters", "Lower it.")
    factors = rng.standard_normal((train.n_users + train.n_items, n_factors), dtype=np.float32)
    factors *= std
    return factors[: train.n_users], factors[train.n_users :]


def ridge(X: np.ndarray, y: np.ndarray, penalty: float) -> np.ndarray:
    """The w that minimizes |y − X w|² + penalty |w|²; with no penalty, the shortest such w."""
    X = X.astype(np.float64)
    return np.linalg.lstsq(X.T @ X + penalty * np.eye(X.shape[1]), X.T @ y)[0]


def with_row(table: np.ndarray, row: ArrayLike) -> np.ndarray:
    """A copy with one more row, in the same precision."""
    return np.concatenate([table, np.asarray([row], table.dtype)])


def dot_products(u: np.ndarray, i: np.ndarray, P: np.ndarray, Q: np.ndarray) -> np.ndarray:
    """q_i · p_u for each pair."""
    return factor_scores(u, i, 0.0, P, Q, np.zeros(len(P), np.float32), np.zeros(len(Q), np.float32))


@cached_njit(fastmath=FAST_SUMS, nogil=True)
def factor_scores(
    users: np.ndarray,
    items: np.ndarray,
    mu: float,
    P: np.ndarray,
    Q: np.ndarray,
    b_u: np.ndarray,
    b_i: np.ndarray,
) -> np.ndarray:
    """μ + b_u + b_i + q_i · p_u for each pair, without the terms of an unknown user or item."""
    scores = np.empty(len(users))
    for n in range(len(users)):
        knows_user, knows_item = users[n] != UNKNOWN, items[n] != UNKNOWN
        u, i = np.uint32(users[n]), np.uint32(items[n])  # Unsigned, as in `as_sparse`.
        score = np.float32(0)
        if knows_user:
            score += b_u[u]
        if knows_item:
            score += b_i[i]
        if knows_user and knows_item:
            for f in range(P.shape[1]):
                score += P[u, f] * Q[i, f]
        scores[n] = mu + score
    return scores
