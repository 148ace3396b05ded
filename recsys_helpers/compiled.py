"""What the compiled loops share."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from scipy import sparse

# Lets sums run in SIMD lanes, but unlike fastmath=True keeps NaN and infinity, which signal divergence.
FAST_SUMS = {"reassoc", "contract"}


def cached_njit(**options: Any) -> Callable[[Callable], Any]:
    """numba's `njit`, with the compiled code kept on disk wherever numba finds a folder to write to."""

    def decorate(function: Callable) -> Any:
        try:
            return njit(cache=True, **options)(function)
        except RuntimeError:
            return njit(**options)(function)

    return decorate


class Sparse(NamedTuple):
    """A sparse matrix, line by line. Line n has its cells from `starts[n]` up to `starts[n + 1]`.

    `others` holds each cell's position along its line.
    """

    starts: np.ndarray
    others: np.ndarray
    values: np.ndarray

    @property
    def n_lines(self) -> int:
        return len(self.starts) - 1

    def as_csr(self, length: int) -> sparse.csr_array:
        return sparse.csr_array((self.values, self.others, self.starts), (self.n_lines, length))

    def only_at(self, is_kept: np.ndarray) -> "Sparse":
        """Without the cells at the other positions along a line."""
        cells = np.flatnonzero(is_kept[self.others])
        return Sparse(
            cells.searchsorted(self.starts).astype(np.uint32), self.others[cells], self.values[cells]
        )


def as_sparse(matrix: sparse.csr_array | sparse.csc_array) -> Sparse:
    # Unsigned positions spare the loops a test for negative indices.
    return Sparse(matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32), matrix.data)


@cached_njit()
def picked(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """`values[rows]`, for which NumPy would first widen the row numbers to 64 bits."""
    result = np.empty(len(rows), values.dtype)
    for n in range(len(rows)):
        result[n] = values[rows[n]]
    return result
