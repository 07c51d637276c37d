"""Keeping statements within what both databases accept."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

MAX_ID = 2**63 - 1


def batches(values: Iterable[T], size: int = 900) -> Iterator[list[T]]:
    """Lists short enough for one `IN (...)`."""
    remaining = iter(values)
    while batch := list(islice(remaining, size)):
        yield batch


def id_batches(ids: Iterable[int]) -> Iterator[list[int]]:
    """Distinct ids in order, less any that no row could have and that would overflow the driver."""
    return batches(sorted({each for each in ids if 0 < each <= MAX_ID}))
