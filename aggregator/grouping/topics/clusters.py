"""Groups of items, each as the sum of its items' vectors, and which of them are worth comparing."""

import numpy as np
from scipy.sparse import csr_array

from aggregator.cores import side_by_side
from aggregator.grouping.scoring.bags import Bools, Floats, Ints, cells_of, ranks, slices, spans
from aggregator.grouping.scoring.candidates import distinct
from aggregator.grouping.topics.steps import REACH
from aggregator.grouping.topics.vectors import Vectors

_STRONG = 0.04  # of a cluster's unit vector
_LEAST_ECHO = 0.03
_LEAST_COSINE = 0.06
_CANDIDATES = 3  # for a lone item; a larger cluster has more
_CELLS_AT_ONCE = 1 << 20
_LONGEST_PAUSE = REACH.total_seconds() / 3600


class Clusters:
    def __init__(self, vectors: Vectors, labels: Ints) -> None:
        """`labels` give each item's cluster, from 0 with no gaps."""
        self.vectors, self.labels = vectors, labels
        self.sizes = np.bincount(labels)
        starts = np.append(0, np.cumsum(self.sizes))
        order = np.argsort(labels, kind="stable").astype(np.int32)
        cells = np.ones(len(labels), np.float32), order, starts.astype(np.int32)
        self.items = csr_array(cells, shape=(len(self.sizes), len(labels)))
        self._membership = self.items.T.tocsr()
        self.sums = self.items @ vectors.matrix
        rows = np.repeat(np.arange(len(self.sizes)), np.diff(self.sums.indptr))
        self.norms: Floats = np.sqrt(np.bincount(rows, self.sums.data**2, len(self.sizes))) + 1e-6

    def echoes(self, chosen: Ints) -> csr_array:
        """For each chosen cluster, roughly its cosine with each item that it resembles."""
        units = self.sums[chosen]
        units.data /= np.repeat(self.norms[chosen], np.diff(units.indptr))
        units.data[units.data < _STRONG] = 0
        units.eliminate_zeros()
        read = self.vectors.postings[units.indices]
        read.data *= np.repeat(units.data, np.diff(read.indptr))
        # A quarter of the cost of `units @ postings`: `toarray` adds up the cells that are repeated.
        shape = rows, width = len(chosen), self.vectors.size
        cosines = csr_array((read.data, read.indices, read.indptr[units.indptr]), shape).toarray().ravel()
        cells = np.flatnonzero(cosines >= _LEAST_ECHO).astype(np.int32)
        starts = np.searchsorted(cells, np.arange(rows + 1) * width).astype(np.int32)
        return csr_array((cosines[cells], cells % width, starts), shape)

    def in_parts(self, chosen: Ints) -> list[Ints]:
        """Small enough for their `echoes` to stay in the processor's cache."""
        return [chosen[at] for at in slices(len(chosen), max(_CELLS_AT_ONCE // self.vectors.size, 1))]

    def candidates(self, chosen: Ints) -> tuple[Ints, Ints]:
        """Pairs of a chosen cluster and one of its nearest, each once and the smaller first."""
        lower, higher = distinct(side_by_side(self._nearest, self.in_parts(chosen)))
        return self.smaller_first(higher, lower)

    def _nearest(self, chosen: Ints) -> Ints:
        near = self.echoes(chosen) @ self._membership
        near.data /= self.norms[near.indices].astype(np.float32)
        near.data[near.data < _LEAST_COSINE] = 0
        near.eliminate_zeros()
        near.sort_indices()
        first, second, cosines = np.repeat(chosen, np.diff(near.indptr)), near.indices, near.data
        close = (first != second) & (self._pauses(first, second) <= _LONGEST_PAUSE)
        first, second, cosines = first[close], second[close], cosines[close]
        best = ranks(first, cosines) < _CANDIDATES + 2 * np.sqrt(self.sizes[first] - 1)
        return cells_of(np.minimum(first, second)[best], np.maximum(first, second)[best])

    def _pauses(self, first: Ints, second: Ints) -> Floats:
        hours, starts = self.vectors.hours[self.items.indices], self.items.indptr[:-1]
        begins, ends = np.minimum.reduceat(hours, starts), np.maximum.reduceat(hours, starts)
        pauses: Floats = np.maximum(begins[first] - ends[second], begins[second] - ends[first])
        return pauses

    def smaller_first(self, first: Ints, second: Ints) -> tuple[Ints, Ints]:
        swap = self.sizes[first] > self.sizes[second]
        return np.where(swap, second, first), np.where(swap, first, second)

    def members(self, chosen: Ints) -> tuple[Ints, Ints]:
        """The items of the chosen clusters, each after its cluster's place among those."""
        items, sizes = self.items, self.sizes[chosen]
        return np.repeat(np.arange(len(chosen)), sizes), items.indices[spans(items.indptr[chosen], sizes)]

    def mean(self, of_items: Floats | Bools) -> Floats:
        return np.bincount(self.labels, of_items) / self.sizes

    def shares(self, of_items: Ints, chosen: Ints) -> Floats:
        """For each chosen cluster, the share of its items that have each value."""
        width, sizes = int(of_items.max()) + 1, self.sizes[chosen]
        places, items = self.members(chosen)
        cells = places * width + of_items[items]
        return np.bincount(cells, minlength=len(chosen) * width).reshape(-1, width) / sizes[:, None]
