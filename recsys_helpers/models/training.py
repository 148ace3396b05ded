"""What models trained by gradient descent share: learning curves, divergence and progress."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from ..compiled import FAST_SUMS, cached_njit
from ..evaluation.held_out import warn_of_overlap
from ..validation import rating_values
from .contract import Recommender

STEPS_WORTH_A_PROGRESS_BAR = 200_000_000
# An error this many times the largest rating never recovers.
BLOW_UP = 100

# Trains a working copy of the parameters for one epoch, and copies them back if its argument says so.
# Returns the sum of the squared errors that it met, or NaN after a blow-up.
Epoch = Callable[[bool], float]


class DivergenceError(ValueError):
    """Training blew up in `epoch`; `learning_curve` holds the epochs before it."""

    def __init__(self, message: str, epoch: int = 0, learning_curve: pd.DataFrame | None = None) -> None:
        super().__init__(message)
        self.epoch = epoch
        self.learning_curve = learning_curve


def epochs(n_epochs: int, n_ratings: int) -> Iterable[int]:
    """1 to n_epochs, with a progress bar if the run is a long one."""
    numbers = range(1, n_epochs + 1)
    if n_epochs * n_ratings < STEPS_WORTH_A_PROGRESS_BAR:
        return numbers
    from tqdm import tqdm

    return tqdm(numbers, desc="Training", unit="epoch")


def all_finite(*parameters: np.ndarray) -> bool:
    # A finite sum of squares also means that no product p · q can overflow.
    with np.errstate(over="ignore", invalid="ignore"):
        return all(np.isfinite(np.vdot(x, x)) for x in parameters)


def diverged(epoch: int, learning_rate: float, curve: pd.DataFrame | None = None) -> DivergenceError:
    return DivergenceError(
        f"Training diverged in epoch {epoch}: learning_rate={learning_rate:g} is too large "
        "for these ratings. Lower it.",
        epoch,
        curve,
    )


@dataclass(eq=False, repr=False)
class EpochRecommender(Recommender):
    """A model whose `learn` hands one epoch of training to `_run_epochs`."""

    def fit(self, ratings: pd.DataFrame, y: Any = None, *, validation: pd.DataFrame | None = None) -> Self:
        """Learn from the ratings. `validation` is only watched, never learned from.

        With it, `learning_curve_` holds the train and validation RMSE after each epoch, from epoch 0.
        """
        self._validation = validation
        try:
            return super().fit(ratings, y)
        finally:
            del self._validation

    def _run_epochs(self, run_epoch: Epoch, n_epochs: int, learning_rate: float) -> None:
        train = self.train_
        watched = self._watched_ratings()
        history = [self._errors(watched)]
        limit = len(train.r) * (BLOW_UP * max(1, *np.abs(self.scale_))) ** 2

        def curve() -> pd.DataFrame | None:
            return pd.DataFrame(history).rename_axis("epoch") if watched else None

        for epoch in epochs(n_epochs, len(train.r)):
            if not run_epoch(bool(watched) or epoch == n_epochs) < limit:
                raise diverged(epoch, learning_rate, curve())
            history.append(self._errors(watched))
        self.learning_curve_ = curve()

    def _watched_ratings(self) -> dict[str, tuple]:
        if self._validation is None:
            return {}
        train, held_out = self.train_, self._validation
        r = rating_values(held_out).copy()  # A read-only or strided array would be compiled for anew.
        warn_of_overlap(train.holds(held_out))
        times = held_out.get("timestamp") if self._asks_for_times() else None
        return {
            "train": (train.u, train.i, train.timestamps, train.r),
            "validation": (*train.locate(held_out), times, r),
        }

    def _errors(self, watched: dict[str, tuple]) -> dict[str, float]:
        return {
            name: _clipped_rmse(self.estimate_pairs(u, i, times), r, *self.scale_)
            for name, (u, i, times, r) in watched.items()
        }


@cached_njit(fastmath=FAST_SUMS)
def _clipped_rmse(estimates: np.ndarray, r: np.ndarray, lowest: float, highest: float) -> float:
    total = 0.0
    for n in range(len(r)):
        total += (min(max(estimates[n], lowest), highest) - r[n]) ** 2
    return np.sqrt(total / len(r))
