"""One bag of keys for each item of a window, as a sparse matrix."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from aggregator.cores import side_by_side

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
Signals = dict[str, NDArray[Any]]  # by name, a value for each pair

_PAIRS_AT_ONCE = 2048
_ENTRIES_AT_ONCE, _SHORTEST_ROW = 200_000, 25


def records(packed: Sequence[bytes], dtype: np.dtype[Any]) -> tuple[Ints, NDArray[Any]]:
    """All items' records in one array, after the row of the item that each belongs to."""
    counts = np.fromiter(map(len, packed), np.int64, len(packed)) // dtype.itemsize
    return np.repeat(np.arange(len(packed), dtype=np.int32), counts), np.frombuffer(b"".join(packed), dtype)


def concatenated(parts: Sequence[Signals]) -> Signals:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def spans(starts: Ints, counts: Ints) -> Ints:
    """The ranges of `counts` numbers from `starts`, end to end."""
    return np.repeat(starts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())


def cells_of(first: Ints, second: Ints) -> Ints:
    """A number for each pair."""
    cells = first.astype(np.int64)
    cells <<= 32
    cells |= second
    return cells


def sorted_with_order(keys: Ints) -> tuple[Ints, Ints]:
    """Keys of up to 32 bits in order, and where each came from. Far quicker than a stable `argsort`."""
    packed = keys.astype(np.uint64)
    packed <<= np.uint64(32)
    packed |= np.arange(len(keys), dtype=np.uint32)
    packed.sort()
    return (packed >> np.uint64(32)).astype(np.uint32), packed.astype(np.int32)


def distinct_keys(keys: Ints) -> tuple[Ints, Ints, Ints]:
    """`np.unique` with the inverse and the counts, for keys of up to 32 bits, in a third of its time."""
    keys, order = sorted_with_order(keys)
    counts = run_lengths(keys)
    inverse = np.empty(len(keys), np.intp)
    inverse[order] = np.repeat(np.arange(len(counts)), counts)
    return keys[np.cumsum(counts) - counts], inverse, counts


def run_lengths(*columns: Ints) -> Ints:
    """The lengths of the runs in which no column changes."""
    begins = np.ones(len(columns[0]) + 1, bool)
    begins[1:-1] = np.any([column[1:] != column[:-1] for column in columns], axis=0)
    return np.diff(np.flatnonzero(begins))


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


def totals(groups: Ints, values: Floats | Bools, count: int) -> Floats:
    """In slices, since `bincount` first copies its arguments into wider numbers."""
    found = np.zeros(count)
    for at in slices(len(groups), 1 << 19):
        found += np.bincount(groups[at], values[at], count)
    return found


def row_products(matrix: csr_array, first: Ints, second: Ints) -> Floats:
    """Of a complex matrix, the real parts' product plus the imaginary parts'."""

    def products(at: slice) -> Floats:
        sums: Floats = matrix[first[at]].multiply(matrix[second[at]].conj(copy=False)).sum(axis=1).real
        return sums

    row_length = max(matrix.nnz // len(matrix.indptr), _SHORTEST_ROW)
    return np.concatenate(side_by_side(products, slices(len(first), 1 + _ENTRIES_AT_ONCE // row_length)))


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


@dataclass(frozen=True)
class Bags:
    """Entries in order of row, then key."""

    size: int
    keys: Ints  # by column
    counts: Ints  # by column: the rows that have it
    columns: Ints
    starts: Ints  # by row

    @classmethod
    def of(cls, size: int, rows: Ints, keys: Ints) -> tuple[Self, Ints]:
        """With each entry's place among the records: the first, for a key that a row repeats.

        `rows` must not fall.
        """
        keys, order = sorted_with_order(keys)
        rows = rows[order]
        repeats = run_lengths(keys, rows)
        first = np.cumsum(repeats) - repeats
        counts = run_lengths(keys[first])
        bounds = np.append(0, np.cumsum(counts)).astype(np.int32)
        by_row = csc_array((order[first], rows[first], bounds), shape=(size, len(counts))).tocsr()
        return cls(size, keys[first[bounds[:-1]]], counts, by_row.indices, by_row.indptr), by_row.data

    @cached_property
    def rows(self) -> Ints:
        return np.repeat(np.arange(self.size), np.diff(self.starts))

    def entries_of(self, rows: Ints) -> Ints:
        return spans(self.starts[rows], self.starts[rows + 1] - self.starts[rows])

    def where(self, entries: Ints | slice) -> Self:
        """With only these entries. Rows and columns keep their numbers."""
        if isinstance(entries, slice):
            starts = np.clip(self.starts, entries.start, entries.stop) - entries.start
        else:
            starts = np.searchsorted(entries, self.starts)
        return replace(self, columns=self.columns[entries], starts=starts.astype(np.int32))

    def matrix(self, values: NDArray[Any]) -> csr_array:
        return csr_array((values, self.columns, self.starts), shape=(self.size, max(len(self.keys), 1)))

    def row_totals(self, values: Floats | Bools) -> Floats:
        return totals(self.rows, values, self.size)

    def unit(self, weights: Floats) -> Floats:
        """The weights, scaled so that each row has length 1."""
        lengths = np.sqrt(self.row_totals(weights**2)).astype(np.float32)
        return ratio(weights, lengths[self.rows]).astype(np.float32, copy=False)

    def cosines(self, weights: Floats, first: Ints, second: Ints) -> Floats:
        return row_products(self.matrix(self.unit(weights)), first, second)

    def matches(self, first: Ints, second: Ints) -> Matches:
        numbered = self.matrix(np.arange(1, len(self.columns) + 1, dtype=np.int64))
        found = []
        for part in slices(len(first)):
            left, right = numbered[first[part]], numbered[second[part]]
            left.data <<= 32  # so that a sum holds the numbers of both entries
            both = left + right
            at = np.flatnonzero((both.data >> 32 > 0) & (both.data.astype(np.int32) > 0))
            pair, sums = np.searchsorted(both.indptr, at, "right") - 1 + part.start, both.data[at]
            found.append((pair, (sums >> 32).astype(np.int32) - 1, sums.astype(np.int32) - 1))
        return Matches(len(first), *map(np.concatenate, zip(*found, strict=True)))

    def in_group(self, groups: Ints) -> Ints:
        """For each entry, how many items of its own item's group have the key."""
        # Turning a matrix sorts its entries by column in one pass, and keeps the rows' order.
        by_group = np.argsort(groups, kind="stable")
        turned = self.matrix(np.arange(len(self.columns), dtype=np.int32))[by_group].tocsc()
        lengths = run_lengths(self.columns[turned.data], groups[by_group][turned.indices])
        found = np.empty(len(self.columns), np.int32)
        found[turned.data] = np.repeat(lengths, lengths)
        return found
