"""The training loop of BPR: as the formula reads, and the same steps made quicker."""

import numpy as np

from ..compiled import FAST_SUMS, Sparse, cached_njit
from .lanes import LANES, added_up, load, store, zeros


@cached_njit(fastmath=FAST_SUMS, nogil=True)
def bpr_epoch(
    users: np.ndarray,
    items: np.ndarray,
    others: np.ndarray,
    P: np.ndarray,
    Q: np.ndarray,
    b: np.ndarray,
    gamma: float,
    lam: float,
) -> float:
    """One step for each triple. Returns the mean loss met on the way."""
    total = 0.0
    for n in range(len(users)):
        u, i, j = users[n], items[n], others[n]
        lead = b[i] - b[j]
        for f in range(P.shape[1]):
            lead += P[u, f] * (Q[i, f] - Q[j, f])
        # In this form neither σ(−lead) nor the loss can overflow.
        small = np.exp(-abs(lead))
        e = (small if lead > 0 else np.float32(1)) / (np.float32(1) + small)
        total += np.log(np.float32(1) + small) - min(lead, 0)
        b[i] += gamma * (e - lam * b[i])
        b[j] += gamma * (-e - lam * b[j])
        for f in range(P.shape[1]):
            p, q_i, q_j = P[u, f], Q[i, f], Q[j, f]
            P[u, f] = p + gamma * (e * (q_i - q_j) - lam * p)
            Q[i, f] = q_i + gamma * (e * p - lam * q_i)
            Q[j, f] = q_j + gamma * (-e * p - lam * q_j)
    return total / max(len(users), 1)


@cached_njit(fastmath=FAST_SUMS, nogil=True, error_model="numpy")
def bpr_epoch_in_lanes(
    users: np.ndarray,
    items: np.ndarray,
    others: np.ndarray,
    P: np.ndarray,
    Q: np.ndarray,
    b: np.ndarray,
    gamma: float,
    lam: float,
) -> float:
    """`bpr_epoch` for padded P and Q."""
    one = np.float32(1)
    kept, total, product = one - gamma * lam, 0.0, 1.0
    for n in range(len(users)):
        u, i, j = users[n], items[n], others[n]
        products = zeros()
        for f in range(0, P.shape[1], LANES):
            products += load(P, u, f) * (load(Q, i, f) - load(Q, j, f))
        lead = b[i] - b[j] + added_up(products)
        small = np.exp(-abs(lead))
        step = gamma * (small if lead > 0 else one) / (one + small)
        b[i], b[j] = kept * b[i] + step, kept * b[j] - step
        for f in range(0, P.shape[1], LANES):
            p, q_i, q_j = load(P, u, f), load(Q, i, f), load(Q, j, f)
            store(P, u, f, kept * p + step * (q_i - q_j))
            store(Q, i, f, kept * q_i + step * p)
            store(Q, j, f, kept * q_j - step * p)
        # One logarithm serves a product of many terms.
        total, product = total - min(lead, 0), product * (one + small)
        if product > 1e300:
            total, product = total + np.log(product), 1.0
    return (total + np.log(product)) / max(len(users), 1)


@cached_njit(nogil=True)
def is_unseen(others: np.ndarray, step_of_cell: np.ndarray, seen: Sparse, n_items: int) -> np.ndarray:
    """Whether each step's other item is new to its user. Each cell of `seen` has one step."""
    unseen, is_own = np.empty(len(others), np.bool_), np.zeros(n_items, np.bool_)
    for u in range(len(seen.starts) - 1):
        cells = range(seen.starts[u], seen.starts[u + 1])
        for cell in cells:
            is_own[seen.others[cell]] = True
        for cell in cells:
            unseen[step_of_cell[cell]] = not is_own[others[step_of_cell[cell]]]
        for cell in cells:
            is_own[seen.others[cell]] = False
    return unseen
