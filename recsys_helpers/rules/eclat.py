"""ECLAT: a depth-first search in which an itemset carries one bit for each basket that holds it.

Items are numbered from the commonest, and an itemset grows only by items commoner than all of its own.
So each set is met once, and the search under item `a` needs bits only for the baskets that hold `a`,
which keeps the rows short on sparse data.
"""

import numpy as np

from ..compiled import Sparse, cached_njit

NO_PARENT = -1


@cached_njit()
def eclat(by_basket: Sparse, by_item: Sparse, min_count: int, max_size: int, limit: int) -> np.ndarray:
    """One row for each frequent itemset: its parent's row, the item added, its size and its count.

    Every item must be frequent itself, and each line's positions must rise.
    The search gives up once it has more than `limit` rows.
    """
    item_starts, holders, _ = by_item
    tally = np.zeros(len(item_starts) - 1, np.int64)
    found, n = np.empty((limit + 1, 4), np.int64), 0
    for a in range(len(tally)):
        baskets = holders[item_starts[a] : item_starts[a + 1]]
        found[n] = NO_PARENT, a, 1, len(baskets)
        n += 1
        if n > limit:
            return found
        if max_size == 1:
            continue
        items, counts, bits = _partners(a, baskets, by_basket, min_count, tally)
        stack = [(n - 1, 2, j, items, counts, bits) for j in range(len(items) - 1, -1, -1)]
        while stack:
            parent, size, j, items, counts, bits = stack.pop()
            found[n] = parent, items[j], size, counts[j]
            n += 1
            if n > limit:
                return found
            if size < max_size and j > 0:
                items, counts, bits = _extensions(j, items, bits, min_count)
                for j in range(len(items) - 1, -1, -1):
                    stack.append((n - 1, size + 1, j, items, counts, bits))
    return found[:n]


@cached_njit()
def _partners(
    a: int, baskets: np.ndarray, by_basket: Sparse, min_count: int, tally: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The items before `a` that are frequent with it, their counts, and their bits over its baskets.

    `tally` is scratch space, all zeros before and after.
    """
    starts, contents, _ = by_basket
    met, n_met = np.empty(a, np.int64), 0
    for basket in baskets:
        cell = starts[basket]
        while contents[cell] != a:
            if tally[contents[cell]] == 0:
                met[n_met] = contents[cell]
                n_met += 1
            tally[contents[cell]] += 1
            cell += 1

    # From here `tally` gives an item's row of bits. Row 0 collects the infrequent ones, and is dropped.
    items, counts, n = np.empty(n_met, np.int64), np.empty(n_met, np.int64), 0
    for item in met[:n_met]:
        count, tally[item] = tally[item], 0
        if count >= min_count:
            items[n], counts[n], tally[item] = item, count, n + 1
            n += 1
    bits = np.zeros((n + 1, (len(baskets) + 63) // 64), np.uint64)
    for place, basket in enumerate(baskets):
        cell = starts[basket]
        while contents[cell] != a:
            bits[tally[contents[cell]], place // 64] |= np.uint64(1) << np.uint64(place % 64)
            cell += 1
    for item in items[:n]:
        tally[item] = 0
    return items[:n], counts[:n], bits[1:]


@cached_njit()
def _extensions(
    j: int, items: np.ndarray, bits: np.ndarray, min_count: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Intersect row j with each row before it, and keep the intersections that are frequent."""
    kept, counts, n = np.empty(j, np.int64), np.empty(j, np.int64), 0
    both = np.empty((j, bits.shape[1]), np.uint64)
    for k in range(j):
        count = 0
        for word in range(bits.shape[1]):
            shared = bits[j, word] & bits[k, word]
            both[n, word] = shared
            count += _count_ones(shared)
        if count >= min_count:
            kept[n], counts[n] = items[k], count
            n += 1
    return kept[:n], counts[:n], both[:n]


@cached_njit()
def _count_ones(word: np.uint64) -> int:
    """The compiler turns this loop into the processor's own bit count."""
    ones = 0
    while word:
        word &= word - np.uint64(1)
        ones += 1
    return ones
