"""Gibbs sampling for a factorization machine whose design matrix comes in blocks.

All of a user's ratings share that user's features, so a block stores them once, as one row of X. A sweep
then costs (ratings + stored features) × factors, however many features a single rating has.
"""

import numpy as np
from scipy import sparse

from ..compiled import FAST_SUMS, Sparse, as_sparse, cached_njit

# A chain that starts near 0 draws tight priors, and takes hundreds of sweeps to loosen them.
INITIAL_STD = 0.15
# A user's or item's noise is believed to be the usual until about this many ratings say otherwise.
USER_NOISE_PRIOR, ITEM_NOISE_PRIOR = 10, 30


class Block:
    """Rating n has the features in row `rows[n]` of X, which is the `groups` side by side.

    The first group is the identity: a row's own id.
    `theta[0]` holds each feature's bias and `theta[f]` its factor f; `totals[f]` is X · theta[f].
    """

    def __init__(
        self, rows: np.ndarray, groups: list[sparse.sparray], n_factors: int, rng: np.random.Generator
    ) -> None:
        X = sparse.hstack(groups, format="csc", dtype=np.float32)
        self.rows = rows.astype(np.uint32)
        self.X = as_sparse(X)
        self.sizes = np.array([group.shape[1] for group in groups])
        self.theta = INITIAL_STD * rng.standard_normal((1 + n_factors, X.shape[1]), dtype=np.float32)
        self.totals = np.ascontiguousarray(self.theta @ X.T)

    def draw_prior_precisions(self, f: int, rng: np.random.Generator) -> np.ndarray:
        """Each feature's λ, which its group shares: the smaller the group's weights, the larger."""
        squares = np.add.reduceat(self.theta[f] ** 2, self.sizes.cumsum() - self.sizes)
        return draw_precision(self.sizes, squares, rng).astype(np.float32).repeat(self.sizes)

    def draw(self, f: int, h: np.ndarray, alpha: np.ndarray, e: np.ndarray, rng: np.random.Generator) -> None:
        """Redraw theta[f], where rating n's prediction multiplies its row's total by h[n]. Updates e."""
        lam = self.draw_prior_precisions(f, rng)
        hh, he = row_sums(self.rows, self.totals.shape[1], h, alpha, e)
        z = rng.standard_normal(len(lam), dtype=np.float32)
        change = draw_weights(self.X, self.theta[f], lam, hh, he, z)
        self.totals[f] += change
        correct_errors(self.rows, change, h, e)
        if len(self.sizes) > 1:
            self._trade_with_ids(self.theta[f], lam, rng)

    def _trade_with_ids(self, theta: np.ndarray, lam: np.ndarray, rng: np.random.Generator) -> None:
        """Redraw the shared features with every row's total held still: its id's weight takes up the slack.

        Where many ratings pin a total down, one weight alone can hardly move, so without this step a
        pattern that belongs to a genre would stay with its films' ids for thousands of sweeps.
        """
        n = self.sizes[0]
        shared = self.X._replace(starts=self.X.starts[n:])
        z = rng.standard_normal(len(theta) - n, dtype=np.float32)
        theta[:n] -= draw_weights(shared, theta[n:], lam[n:], lam[:n], lam[:n] * theta[:n], z)


class Chain:
    """One Markov chain for y = Σ the blocks' biases + the users' factors · the items' factors + noise."""

    def __init__(
        self,
        y: np.ndarray,
        users: Block,
        items: Block,
        others: list[Block],
        varying_noise: bool,
        rng: np.random.Generator,
    ) -> None:
        self.users, self.items, self.blocks = users, items, [users, items, *others]
        self.varying_noise, self.rng = varying_noise, rng
        self.alpha_u, self.alpha_i = np.ones(users.totals.shape[1]), np.ones(items.totals.shape[1])
        self.e = y.astype(np.float32)
        for block in self.blocks:
            self.e -= block.totals[0].take(block.rows)
        for p, q in zip(users.totals[1:], items.totals[1:]):
            self.e -= p.take(users.rows) * q.take(items.rows)

    def sweep(self) -> None:
        """Redraw every unknown once, each given all the others."""
        users, items, e, rng = self.users, self.items, self.e, self.rng
        alpha, ones = self._draw_noise_precisions(), np.ones_like(e)
        for block in self.blocks:
            block.draw(0, ones, alpha, e, rng)
        for f in range(1, len(users.theta)):
            users.draw(f, per_rating(items.totals[f], items.rows), alpha, e, rng)
            items.draw(f, per_rating(users.totals[f], users.rows), alpha, e, rng)

    def _draw_noise_precisions(self) -> np.ndarray:
        """Each rating's α = α_0 α_u α_i."""
        u, i, squares = self.users.rows, self.items.rows, self.e.astype(np.float64) ** 2
        alpha_0 = draw_precision(len(u), self.alpha_u.take(u) * self.alpha_i.take(i) @ squares, self.rng)
        if self.varying_noise:
            squares *= alpha_0
            self.alpha_u = self._draw_per_row(self.users, squares * self.alpha_i.take(i), USER_NOISE_PRIOR)
            self.alpha_i = self._draw_per_row(self.items, squares * self.alpha_u.take(u), ITEM_NOISE_PRIOR)
        return (alpha_0 * self.alpha_u.take(u) * self.alpha_i.take(i)).astype(np.float32)

    def _draw_per_row(self, block: Block, squares: np.ndarray, prior: float) -> np.ndarray:
        size = block.totals.shape[1]
        counts, sums = np.bincount(block.rows, minlength=size), np.bincount(block.rows, squares, size)
        return draw_precision(counts, sums, self.rng, prior)


def draw_precision(
    n: np.ndarray | int, squares: np.ndarray, rng: np.random.Generator, prior: float = 1
) -> np.ndarray:
    """1 / variance, given n normal values with this sum of squares and `prior` imagined ones of size 1."""
    return np.asarray(rng.gamma((prior + n) / 2, 2 / (prior + squares)))


@cached_njit(fastmath=FAST_SUMS, nogil=True)
def row_sums(
    rows: np.ndarray, n_rows: int, h: np.ndarray, alpha: np.ndarray, e: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Σ α h² and Σ α h e over each row's ratings: all that its features need to know of them."""
    hh, he = np.zeros(n_rows, np.float32), np.zeros(n_rows, np.float32)
    for n in range(len(e)):
        hh[rows[n]] += alpha[n] * h[n] * h[n]
        he[rows[n]] += alpha[n] * h[n] * e[n]
    return hh, he


@cached_njit(fastmath=FAST_SUMS, nogil=True, error_model="numpy")
def draw_weights(
    X: Sparse, theta: np.ndarray, lam: np.ndarray, hh: np.ndarray, he: np.ndarray, z: np.ndarray
) -> np.ndarray:
    """Draw each θ_j from its normal posterior, given the rest. Returns the change in each row's total."""
    change = np.zeros_like(hh)
    for j in range(len(theta)):
        precision, pull = lam[j], -lam[j] * theta[j]
        for cell in range(X.starts[j], X.starts[j + 1]):
            row, x = X.others[cell], X.values[cell]
            precision += x * x * hh[row]
            pull += x * (he[row] - change[row] * hh[row])
        step = pull / precision + z[j] / np.sqrt(precision)
        theta[j] += step
        for cell in range(X.starts[j], X.starts[j + 1]):
            change[X.others[cell]] += step * X.values[cell]
    return change


@cached_njit(fastmath=FAST_SUMS, nogil=True)
def correct_errors(rows: np.ndarray, change: np.ndarray, h: np.ndarray, e: np.ndarray) -> None:
    for n in range(len(e)):
        e[n] -= change[rows[n]] * h[n]


@cached_njit(nogil=True)
def per_rating(totals: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """totals[rows], without NumPy's conversion and check of every position."""
    values = np.empty(len(rows), np.float32)
    for n in range(len(rows)):
        values[n] = totals[rows[n]]
    return values
