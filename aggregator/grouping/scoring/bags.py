"""One bag of keys for each item of a window, as a sparse matrix."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
Signals = dict[str, NDArray[Any]]  # by name, a value for each pair

_PAIRS_AT_ONCE = 4096


def records(packed: Sequence[bytes], dtype: np.dtype[Any]) -> tuple[Ints, NDArray[Any]]:
    """All items' records in one array, after the row of the item that each belongs to."""
    counts = np.fromiter(map(len, packed), np.int64, len(packed)) // dtype.itemsize
    return np.repeat(np.arange(len(packed), dtype=np.int32), counts), np.frombuffer(b"".join(packed), dtype)


def spans(starts: Ints, counts: Ints) -> Ints:
    """The ranges of `counts` numbers from `starts`, end to end."""
    return np.repeat(starts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())


def ranks(groups: Ints, values: Floats) -> Ints:
    """Each value's place in its group, from 0 for the largest."""
    order = np.lexsort((-values, groups))
    sizes = np.bincount(groups)
    places = np.empty(len(order), np.int64)
    places[order] = np.arange(len(order)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return places


def ratio(above: Floats, below: Floats) -> Floats:
    return above / np.maximum(below, 1e-9)


def damped(amounts: Floats | Ints, most: float = 20) -> Floats:
    """Counts on a scale from 0 to about 1. The cap keeps large windows within what was fitted on."""
    return np.log1p(np.minimum(amounts, most)) / 3


def largest(groups: Ints, values: Floats, count: int) -> Floats:
    found = np.zeros(count, values.dtype)
    np.maximum.at(found, groups, values)
    return found


def slices(count: int, size: int = _PAIRS_AT_ONCE) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, max(count, 1), size))


def row_products(matrix: csr_array, first: Ints, second: Ints) -> Floats:
    parts = [matrix[first[part]].multiply(matrix[second[part]]).sum(axis=1) for part in slices(len(first))]
    return np.concatenate(parts)


def dense_products(vectors: Floats, first: Ints, second: Ints) -> Floats:
    return np.concatenate(
        [np.vecdot(vectors[first[part]], vectors[second[part]]) for part in slices(len(first))]
    )


@dataclass(frozen=True, slots=True)
class Matches:
    """Every key that the two items of a pair share: the pair's position, and the key's entry in each."""

    count: int
    pair: Ints
    first: Ints
    second: Ints

    def total(self, values: Floats | Bools) -> Floats:
        return np.bincount(self.pair, values, self.count).astype(np.float64)


class Bags:
    """Entries in order of row, then key. A key that is repeated in a row keeps its first entry."""

    def __init__(self, size: int, rows: Ints, keys: Ints) -> None:
        self.size = size
        self.kept = np.unique(rows.astype(np.int64) << 32 | keys, return_index=True)[1].astype(np.int32)
        self.rows = rows[self.kept]
        self.keys, columns, self.counts = np.unique(keys[self.kept], return_inverse=True, return_counts=True)
        self.columns = columns.astype(np.int32)
        self.starts = np.searchsorted(self.rows, np.arange(size + 1)).astype(np.int32)

    def matrix(self, values: NDArray[Any]) -> csr_array:
        return csr_array((values, self.columns, self.starts), shape=(self.size, max(len(self.keys), 1)))

    def row_totals(self, values: Floats | Bools) -> Floats:
        return np.bincount(self.rows, values, self.size).astype(np.float64)

    def unit(self, weights: Floats) -> Floats:
        """The weights, scaled so that each row has length 1."""
        return ratio(weights, np.sqrt(self.row_totals(weights**2))[self.rows]).astype(np.float32)

    def cosines(self, weights: Floats, first: Ints, second: Ints) -> Floats:
        return row_products(self.matrix(self.unit(weights)), first, second)

    def matches(self, first: Ints, second: Ints) -> Matches:
        numbered = self.matrix(np.arange(1, len(self.rows) + 1, dtype=np.int32))
        found = []
        for part in slices(len(first)):
            left, right = numbered[first[part]], numbered[second[part]]
            in_left, in_right = left.multiply(right.sign()), right.multiply(left.sign())
            pair = np.repeat(np.arange(left.shape[0]) + part.start, np.diff(in_left.indptr))
            found.append((pair, in_left.data - 1, in_right.data - 1))
        return Matches(len(first), *map(np.concatenate, zip(*found, strict=True)))

    def in_group(self, groups: Ints, among: Bools | None = None) -> Floats:
        """For each entry, how many items of its own item's group have the key."""
        _, index = np.unique(groups[self.rows].astype(np.int64) << 32 | self.columns, return_inverse=True)
        return np.bincount(index, among).astype(np.float32)[index]
