"""The loops behind user and item kNN.

They are written for user kNN, where rows are users and columns are items; item kNN passes the
transpose. Similarities are computed a row at a time, so no square matrix is ever stored.
"""

import numpy as np

from ..compiled import Sparse, cached_njit
from .top_n import insert_ranked

# Equal similarities must tie exactly on every processor, so that the lower id wins.
GRID = 2**32
# A neighbour is one whole number, its key: (1 − similarity) on the grid, and then its row in the lowest bits.
# Sorted keys have the most similar first.
ROW_BITS = 31


@cached_njit()
def unpacked(key: int) -> tuple[np.uint32, float]:
    """A neighbour's row and similarity."""
    return np.uint32(key & (2**ROW_BITS - 1)), (GRID - (key >> ROW_BITS)) / GRID


def workspace(n_rows: int) -> tuple[np.ndarray, np.ndarray]:
    """What `neighbour_keys` adds up in. It clears what it used, so a call costs nothing for distant rows."""
    return np.zeros((n_rows, 4)), np.empty(n_rows + 1, np.int64)


@cached_njit(error_model="numpy")
def neighbour_keys(a: np.int32, rows: Sparse, columns: Sparse, shrinkage: float, space: tuple) -> np.ndarray:
    """The rows with a positive similarity to row a, valid until the next call.

    It is the cosine over the n columns that both have, times (n − 1) / (n − 1 + shrinkage).
    """
    sums, met = space
    n_met = n_kept = 0
    if rows.starts[a + 1] - rows.starts[a] < 2:
        return met[:0]
    for cell in range(rows.starts[a], rows.starts[a + 1]):
        column, x = rows.others[cell], rows.values[cell]
        for other in range(columns.starts[column], columns.starts[column + 1]):
            b, y = columns.others[other], columns.values[other]
            met[np.uint64(n_met)] = b
            xy, xx, yy, n = sums[b, 0], sums[b, 1], sums[b, 2], sums[b, 3]
            n_met += n == 0  # It stays only if it is new. An `if` would be mispredicted.
            sums[b, 0], sums[b, 1], sums[b, 2], sums[b, 3] = xy + x * y, xx + x * x, yy + y * y, n + 1
    for m in range(n_met):
        b = np.uint32(met[m])
        xy, xx, yy, n = sums[b, 0], sums[b, 1], sums[b, 2], sums[b, 3]
        sums[b, 0] = sums[b, 1] = sums[b, 2] = sums[b, 3] = 0
        s = np.rint(GRID * xy * (n - 1) / (np.sqrt(xx * yy) * (n - 1 + shrinkage)))
        is_neighbour = (s > 0) & (b != a)  # 0 / 0 is not.
        met[np.uint64(n_kept)] = (GRID - np.int64(s if is_neighbour else 0.0)) << ROW_BITS | b
        n_kept += is_neighbour
    return met[:n_kept]


@cached_njit()
def nearest(s: np.ndarray, column: int, columns: Sparse, weights: np.ndarray, cells: np.ndarray) -> int:
    """Fill `weights` and `cells` with the column's most similar rows, if positive. Returns how many."""
    found, to_beat = 0, 0.0
    for cell in range(columns.starts[column], columns.starts[column + 1]):
        if s[columns.others[cell]] > to_beat:
            found = insert_ranked(weights, cells, found, s[columns.others[cell]], cell)
            if found == len(weights):
                to_beat = weights[-1]
    return found


@cached_njit()
def pair_offsets(
    a: np.ndarray,
    c: np.ndarray,
    rows: Sparse,
    columns: Sparse,
    k: int,
    shrinkage: float,
    damping: float,
    space: tuple,
) -> np.ndarray:
    """Σ s·x / (Σ s + damping) over the k nearest, for cells (a[n], c[n]) grouped by row."""
    offsets = np.zeros(len(a))
    weights, cells, s = np.empty(k), np.empty(k, np.int64), np.zeros(len(rows.starts) - 1)
    keys = space[1][:0]
    for n in range(len(a)):
        if n == 0 or a[n] != a[n - 1]:
            for key in keys:
                s[unpacked(key)[0]] = 0
            keys = neighbour_keys(a[n], rows, columns, shrinkage, space)
            for key in keys:
                b, similarity = unpacked(key)
                s[b] = similarity
        votes, weight = 0.0, 0.0
        for m in range(nearest(s, c[n], columns, weights, cells)):
            votes += weights[m] * columns.values[cells[m]]
            weight += weights[m]
        if weight > 0:
            offsets[n] = votes / (weight + damping)
    return offsets


@cached_njit()
def row_offsets(keys: np.ndarray, rows: Sparse, k: int, damping: float, offsets: np.ndarray) -> None:
    """The same for all of one row's columns at once: walk down its neighbours, from the most similar."""
    votes, weights, voters = np.zeros(len(offsets)), np.zeros(len(offsets)), np.zeros(len(offsets), np.int32)
    for key in keys:
        b, s = unpacked(key)
        for cell in range(rows.starts[b], rows.starts[b + 1]):
            c = rows.others[cell]
            vote, weight, n = votes[c] + s * rows.values[cell], weights[c] + s, voters[c] + 1
            votes[c], weights[c], voters[c] = vote, weight, n
            # Reading the sums off at the k-th voter is quicker than keeping the later voters out.
            if n == k:
                offsets[c] = vote / (weight + damping)
    for c in range(len(offsets)):
        if 0 < voters[c] < k:
            offsets[c] = votes[c] / (weights[c] + damping)
