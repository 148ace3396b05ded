"""Picking each user's best items from a block of scores."""

import numpy as np

from ..compiled import cached_njit


@cached_njit()
def insert_ranked(scores: np.ndarray, labels: np.ndarray, length: int, score: float, label: int) -> int:
    """Insert into a descending list, behind its equals, dropping the last if full. Returns the length."""
    slot = min(length, len(scores) - 1)
    while slot > 0 and scores[slot - 1] < score:
        scores[slot], labels[slot] = scores[slot - 1], labels[slot - 1]
        slot -= 1
    scores[slot], labels[slot] = score, label
    return min(length + 1, len(scores))


@cached_njit()
def keep_best(
    scores: np.ndarray, first_column: int, best_columns: np.ndarray, best_scores: np.ndarray
) -> None:
    """Let a block of scores into each row's list, which starts as all −inf. Ties go to the earlier column."""
    n = best_scores.shape[1]
    for row in range(len(scores)):
        length, to_beat = 0, best_scores[row, n - 1]
        while length < n and best_scores[row, length] > -np.inf:
            length += 1
        for column in range(scores.shape[1]):
            if scores[row, column] > to_beat:
                length = insert_ranked(
                    best_scores[row], best_columns[row], length, scores[row, column], first_column + column
                )
                to_beat = best_scores[row, n - 1]
