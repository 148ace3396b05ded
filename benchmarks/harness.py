"""What the jobs share: a stopwatch and Markdown rows."""

import time
from collections.abc import Callable
from typing import Any

MAX_ROUNDS, ENOUGH_SECONDS = 25, 6


def timed(job: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    """Processor seconds, which other programs disturb less than the clock's, and the job's answer."""
    start = time.process_time()
    answer = job(*arguments)
    return time.process_time() - start, answer


def best_times(*jobs: Callable[[], Any]) -> list[tuple[float, Any]]:
    """Each job's shortest time and its answer. They take turns, so that a busy moment hits them alike."""
    best = [timed(job) for job in jobs]
    rounds = min(MAX_ROUNDS, int(ENOUGH_SECONDS / sum(seconds for seconds, _ in best)))
    for _ in range(rounds):
        best = [(min(seconds, timed(job)[0]), answer) for job, (seconds, answer) in zip(jobs, best)]
    return best


def print_header(*names: str, n_text: int = 1) -> None:
    print_row(*names)
    print("|" + "---|" * n_text + "---:|" * (len(names) - n_text))


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
