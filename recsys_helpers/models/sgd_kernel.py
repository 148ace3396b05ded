"""The training loop of matrix factorization: as the formula reads, and the same steps made quicker."""

import numpy as np
from numba import njit

from ..compiled import FAST_SUMS
from .lanes import LANES, added_up, load, store, zeros


@njit(cache=True, fastmath=FAST_SUMS, nogil=True)
def sgd_epoch(
    users: np.ndarray,
    items: np.ndarray,
    residuals: np.ndarray,
    P: np.ndarray,
    Q: np.ndarray,
    b_u: np.ndarray,
    b_i: np.ndarray,
    gamma: float,
    gamma_bias: float,
    lam_u: float,
    lam_i: float,
) -> float:
    """One pass over the residuals r − μ. Returns the sum of the squared errors met on the way."""
    total = 0.0
    for n in range(len(residuals)):
        u, i = users[n], items[n]
        e = residuals[n] - b_u[u] - b_i[i]
        for f in range(P.shape[1]):
            e -= P[u, f] * Q[i, f]
        b_u[u] += gamma_bias * (e - lam_u * b_u[u])
        b_i[i] += gamma_bias * (e - lam_i * b_i[i])
        for f in range(P.shape[1]):
            p, q = P[u, f], Q[i, f]
            P[u, f] = p + gamma * (e * q - lam_u * p)
            Q[i, f] = q + gamma * (e * p - lam_i * q)
        total += e * e
    return total


@njit(cache=True, fastmath=FAST_SUMS, nogil=True)
def sgd_epoch_in_lanes(
    users: np.ndarray,
    items: np.ndarray,
    residuals: np.ndarray,
    P: np.ndarray,
    Q: np.ndarray,
    b_u: np.ndarray,
    b_i: np.ndarray,
    gamma: float,
    gamma_bias: float,
    lam_u: float,
    lam_i: float,
) -> float:
    """`sgd_epoch` for padded P and Q. Each step also works out the next one's q_i · p_u, so none waits."""
    kept_u, kept_i = np.float32(1 - gamma * lam_u), np.float32(1 - gamma * lam_i)
    total, products = 0.0, zeros()
    for f in range(P.shape[1] // LANES):
        products += load(P, users[0], f) * load(Q, items[0], f)
    for n in range(len(residuals)):
        following = np.uint64(min(n + 1, len(residuals) - 1))
        u, i, next_u, next_i = users[n], items[n], users[following], items[following]
        e = residuals[n] - b_u[u] - b_i[i] - added_up(products)
        b_u[u] += gamma_bias * (e - lam_u * b_u[u])
        b_i[i] += gamma_bias * (e - lam_i * b_i[i])
        products = zeros()
        for f in range(P.shape[1] // LANES):
            p, q = load(P, u, f), load(Q, i, f)
            store(P, u, f, gamma * e * q + kept_u * p)
            store(Q, i, f, gamma * e * p + kept_i * q)
            products += load(P, next_u, f) * load(Q, next_i, f)
        total += e * e
    return total
