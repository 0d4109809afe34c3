"""Shares a long computation among threads, in pieces short enough for Ctrl-C to get through.

Numba's own `parallel=True` aborts the process when two threads use it at once, and kills a child
that uses it after a fork. A plain pool over functions that release the GIL does neither.
"""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import joblib
import numba

WORTH_A_THREAD = 200e-6
LONGEST_PIECE = 20e-3


@cache
def usable_cores() -> int:
    """joblib sets NUMBA_NUM_THREADS in its workers to each one's share of the cores."""
    return int(min(joblib.cpu_count(), numba.config.NUMBA_NUM_THREADS))  # type: ignore[attr-defined]


def thread_count(n_jobs: int | None) -> int:
    """Threads for `n_jobs`, read as scikit-learn reads it, except that None means all cores."""
    if n_jobs is None:
        return usable_cores()
    return n_jobs if n_jobs > 0 else max(1, usable_cores() + 1 + n_jobs)


@cache
def _pool() -> ThreadPoolExecutor:
    """One pool for the process, so that simultaneous fits share the spare cores."""
    return ThreadPoolExecutor(max(1, usable_cores() - 1), "svm-widgets")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)


def share(
    work: Callable[[int, int], None], count: int, unit: int, seconds: float, threads: int
) -> None:
    """Call work(start, stop) over range(count), cut at multiples of `unit`.

    `seconds` is a rough guess at the whole. Which thread takes a piece changes no result.
    """
    threads = max(1, min(threads, int(seconds / WORTH_A_THREAD) + 1))
    n_pieces = max(threads, int(seconds / LONGEST_PIECE))
    if n_pieces == 1:
        return work(0, count)
    if threads > 1:  # Smaller pieces even out a late start or a busy core.
        n_pieces = max(n_pieces, threads * min(4, 1 + int(seconds / (10 * WORTH_A_THREAD))))
    size = unit * -(-count // (unit * n_pieces))
    starts = deque(range(0, count, size))

    def drain() -> None:
        while True:
            try:
                start = starts.popleft()
            except IndexError:
                return
            work(start, min(start + size, count))

    helpers = [_pool().submit(drain) for _ in range(min(threads, len(starts)) - 1)]
    try:
        drain()
    finally:
        starts.clear()
        for helper in helpers:
            if not helper.cancel():
                helper.result()
