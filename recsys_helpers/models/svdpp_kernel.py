"""The training loop of SVD++ and timeSVD++."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..compiled import FAST_SUMS, Sparse, cached_njit
from .lanes import LANES, added_up, load, padded, store, zeros


class Parameters(NamedTuple):
    P: np.ndarray
    Q: np.ndarray
    Y: np.ndarray
    b_u: np.ndarray
    b_i: np.ndarray


class Rates(NamedTuple):
    """γ and λ for each kind of parameter. A γ of 0 switches its kind off."""

    gamma: np.float32
    gamma_bias: np.float32
    gamma_y: np.float32
    lam_u: np.float32
    lam_i: np.float32
    lam_y: np.float32


class When(NamedTuple):
    """For each rating: dev_u(t), the position of its user's day, and its period."""

    dev: np.ndarray
    day: np.ndarray
    period: np.ndarray


class TimeTerms(NamedTuple):
    """What timeSVD++ adds."""

    when: When
    alpha_u: np.ndarray
    b_day: np.ndarray
    b_bin: np.ndarray
    A: np.ndarray
    lam_user: np.float32
    lam_bin: np.float32


def svdpp_epoch(
    ratings: Sparse, parameters: Parameters, rates: Rates, time: TimeTerms | None
) -> Callable[[np.ndarray, bool], float]:
    """An `Epoch` that is first told in which order to visit the users."""
    tables = [parameters.P, parameters.Q, parameters.Y, *([time.A] if time else [])]
    wide = [padded(table) for table in tables]
    wide_parameters = parameters._replace(P=wide[0], Q=wide[1], Y=wide[2])
    wide_time = time._replace(A=wide[3]) if time else None

    def run_epoch(users: np.ndarray, copy_back: bool) -> float:
        squared_error = _steps(users, ratings, wide_parameters, rates, wide_time)
        if copy_back:
            for table, trained in zip(tables, wide):
                table[:] = trained[:, : table.shape[1]]
        return squared_error

    return run_epoch


@cached_njit(fastmath=FAST_SUMS, nogil=True)
def _steps(
    users: np.ndarray, ratings: Sparse, parameters: Parameters, rates: Rates, time: TimeTerms | None
) -> float:
    """One pass, user by user, over the residuals r − μ. Returns the sum of the squared errors met.

    With `time=None` the compiler leaves the time terms' lines out.
    """
    starts, items, residuals = ratings
    P, Q, Y, b_u, b_i = parameters
    gamma, gamma_bias, gamma_y, lam_u, lam_i, lam_y = rates
    if time is not None:
        (devs, days, periods), alpha_u, b_day, b_bin, A, lam_t, lam_bin = time
    total = 0.0
    for u in users:
        rated = items[starts[u] : starts[u + 1]]
        z_before = implicit_taste(rated, Y)
        Z = z_before.copy().reshape(1, len(z_before))
        for n in range(starts[u], starts[u + 1]):
            i = items[n]
            e = residuals[n] - b_u[u] - b_i[i]
            if time is not None:
                dev, day, period = devs[n], days[n], periods[n]
                e -= alpha_u[u] * dev + b_day[day] + b_bin[i, period]
            products = zeros()
            for f in range(0, Q.shape[1], LANES):
                taste = load(P, u, f) + load(Z, 0, f)
                if time is not None:
                    taste += load(A, u, f) * dev
                products += load(Q, i, f) * taste
            e -= added_up(products)

            b_u[u] += gamma_bias * (e - lam_u * b_u[u])
            b_i[i] += gamma_bias * (e - lam_i * b_i[i])
            if time is not None:
                alpha_u[u] += gamma_bias * (e * dev - lam_t * alpha_u[u])
                b_day[day] += gamma_bias * (e - lam_t * b_day[day])
                b_bin[i, period] += gamma_bias * (e - lam_bin * b_bin[i, period])
            for f in range(0, Q.shape[1], LANES):
                p, q, z = load(P, u, f), load(Q, i, f), load(Z, 0, f)
                taste = p + z
                if time is not None:
                    a = load(A, u, f)
                    taste += a * dev
                    store(A, u, f, a + gamma * (e * dev * q - lam_t * a))
                store(P, u, f, p + gamma * (e * q - lam_u * p))
                store(Q, i, f, q + gamma * (e * taste - lam_i * q))
                store(Z, 0, f, z + gamma_y * (e * q - lam_y * z))  # What a step on every y_j would do to z.
            total += e * e
        catch_up(rated, Y, z_before, Z[0], float(gamma_y * lam_y))
    return total


@cached_njit(fastmath=FAST_SUMS, nogil=True)
def implicit_taste(rated: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """z = Σ y_j / √|N| over the rated items."""
    z = np.zeros(Y.shape[1], np.float32)
    for j in rated:
        for f in range(len(z)):
            z[f] += Y[j, f]
    z /= np.float32(np.sqrt(len(rated)))
    return z


@cached_njit(fastmath=FAST_SUMS, nogil=True)
def catch_up(rated: np.ndarray, Y: np.ndarray, z_before: np.ndarray, z: np.ndarray, decay: float) -> None:
    """Give each y_j the |N| steps that it missed: its own shrinking, and a share of z's other moves."""
    kept = np.float32((1.0 - decay) ** len(rated))
    share = (z - kept * z_before) / np.float32(np.sqrt(len(rated)))
    for j in rated:
        for f in range(len(z)):
            Y[j, f] = kept * Y[j, f] + share[f]


@cached_njit(nogil=True)
def implicit_tastes(starts: np.ndarray, items: np.ndarray, Y: np.ndarray) -> np.ndarray:
    Z = np.empty((len(starts) - 1, Y.shape[1]), np.float32)
    for u in range(len(Z)):
        Z[u] = implicit_taste(items[starts[u] : starts[u + 1]], Y)
    return Z
