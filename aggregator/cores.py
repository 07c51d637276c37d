"""Using the machine's cores within one process."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")

_MAX_THREADS = 4  # each holds its part's arrays


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def side_by_side(work: Callable[[Part], Result], parts: Iterable[Part]) -> list[Result]:
    """Each part's result, in order. Only for work in NumPy and SciPy, which let other threads run."""
    parts = list(parts)
    threads = min(len(parts), usable_cores(), _MAX_THREADS)
    if threads < 2:
        return list(map(work, parts))
    with ThreadPoolExecutor(threads, "part") as pool:
        return list(pool.map(work, parts))
