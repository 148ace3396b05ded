"""The training loop of matrix factorization: as the formula reads, and the same steps made quicker."""

import numpy as np

from ..compiled import FAST_SUMS, cached_njit
from .lanes import LANES, added_up, load, padded, store, zeros
from .training import Epoch


@cached_njit(fastmath=FAST_SUMS, nogil=True)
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


def epoch_in_lanes(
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
) -> Epoch:
    """A function that does what `sgd_epoch` does with these arguments, each time that it is called.

    The biases become factors: (b_u, 1, p_u) · (1, b_i, q_i) = b_u + b_i + q_i · p_u. The ones never move.
    """
    X, Y = padded(b_u, np.ones_like(b_u), P), padded(np.ones_like(b_i), b_i, Q)
    gamma_x = np.array([gamma_bias, 0] + [gamma] * (LANES - 2))
    gamma_y = np.array([0, gamma_bias] + [gamma] * (LANES - 2))
    rates = padded(np.array([gamma_x, gamma_y, 1 - gamma_x * lam_u, 1 - gamma_y * lam_i]))
    factors = slice(2, 2 + P.shape[1])

    def run_epoch(copy_back: bool) -> float:
        squared_error = _steps(users, items, residuals, X, Y, rates)
        if copy_back:
            P[:], Q[:], b_u[:], b_i[:] = X[:, factors], Y[:, factors], X[:, 0], Y[:, 1]
        return squared_error

    return run_epoch


@cached_njit(fastmath=FAST_SUMS, nogil=True)
def _steps(
    users: np.ndarray, items: np.ndarray, r: np.ndarray, X: np.ndarray, Y: np.ndarray, rates: np.ndarray
) -> float:
    """x_u ← γ e y_i + (1 − γλ) x_u, and y_i likewise. The first eight columns have a γ and a 1 − γλ each."""
    gamma_x, gamma_y = load(rates, 0, 0), load(rates, 1, 0)
    kept_x, kept_y = load(rates, 2, 0), load(rates, 3, 0)
    gamma, kept_p, kept_q = rates[0, -1], rates[2, -1], rates[3, -1]
    total, products = np.float32(0), zeros()
    for f in range(0, X.shape[1], LANES):
        products += load(X, users[0], f) * load(Y, items[0], f)
    for n in range(len(r)):
        following = np.uint64(min(n + 1, len(r) - 1))
        u, i, next_u, next_i = users[n], items[n], users[following], items[following]
        e = r[n] - added_up(products)
        total += e * e
        x, y = load(X, u, 0), load(Y, i, 0)
        store(X, u, 0, gamma_x * e * y + kept_x * x)
        store(Y, i, 0, gamma_y * e * x + kept_y * y)
        # The next step's product is worked out during this one, so that it need not be waited for.
        products, f = load(X, next_u, 0) * load(Y, next_i, 0), LANES
        while f < X.shape[1]:
            p, q = load(X, u, f), load(Y, i, f)
            store(X, u, f, gamma * e * q + kept_p * p)
            store(Y, i, f, gamma * e * p + kept_q * q)
            products += load(X, next_u, f) * load(Y, next_i, f)
            f += rates.shape[1]  # Eight. Told so, the compiler would unroll a loop that is too short for it.
    return float(total)
