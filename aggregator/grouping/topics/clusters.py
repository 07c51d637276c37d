"""Groups of items, each as the sum of its items' vectors, and which of them are worth comparing."""

import numpy as np
from scipy.sparse import csr_array

from aggregator.cores import side_by_side
from aggregator.grouping.scoring.bags import Bools, Floats, Ints, ranks, slices, spans
from aggregator.grouping.topics.steps import REACH
from aggregator.grouping.topics.vectors import Vectors

_STRONG = 0.04  # of a cluster's unit vector
_LEAST_ECHO = 0.03
_LEAST_COSINE = 0.06
_CANDIDATES = 3  # for a lone item; a larger cluster has more
_AT_ONCE = 256
_LONGEST_PAUSE = REACH.total_seconds() / 3600


class Clusters:
    def __init__(self, vectors: Vectors, labels: Ints) -> None:
        """`labels` give each item's cluster, from 0 with no gaps."""
        self.vectors, self.labels = vectors, labels
        self.sizes = np.bincount(labels)
        starts = np.append(0, np.cumsum(self.sizes))
        cells = np.ones(len(labels), np.float32), np.argsort(labels, kind="stable"), starts
        self.items = csr_array(cells, shape=(len(self.sizes), len(labels)))
        self.sums = self.items @ vectors.matrix
        rows = np.repeat(np.arange(len(self.sizes)), np.diff(self.sums.indptr))
        self.norms: Floats = np.sqrt(np.bincount(rows, self.sums.data**2, len(self.sizes))) + 1e-6

    def echoes(self, chosen: Ints) -> Floats:
        """For each chosen cluster, roughly its cosine with each item that it resembles."""
        units = self.sums[chosen]
        units.data /= np.repeat(self.norms[chosen], np.diff(units.indptr))
        units.data[units.data < _STRONG] = 0
        units.eliminate_zeros()
        # A quarter of the cost of `units @ postings`: `toarray` adds up the cells that are repeated.
        read = self.vectors.postings[units.indices]
        read.data *= np.repeat(units.data, np.diff(read.indptr))
        cells = read.data, read.indices, read.indptr[units.indptr]
        cosines: Floats = csr_array(cells, shape=(len(chosen), self.vectors.size)).toarray()
        cosines *= cosines >= _LEAST_ECHO
        return cosines

    def candidates(self, chosen: Ints) -> tuple[Ints, Ints]:
        """Pairs of a chosen cluster and one of its nearest, each once and the smaller first."""
        first, second = np.hstack(
            side_by_side(self._nearest, (chosen[at] for at in slices(len(chosen), _AT_ONCE)))
        )
        cells = np.unique(np.maximum(first, second) << 32 | np.minimum(first, second))
        return self.smaller_first(cells >> 32, cells & 0xFFFFFFFF)

    def _nearest(self, chosen: Ints) -> Ints:
        near = (self.items @ self.echoes(chosen).T) / self.norms[:, None].astype(np.float32)
        second, at = np.nonzero(near >= _LEAST_COSINE)
        first, cosines = chosen[at], near[second, at]
        close = (first != second) & (self._pauses(first, second) <= _LONGEST_PAUSE)
        first, second, cosines = first[close], second[close], cosines[close]
        best = ranks(first, cosines) < _CANDIDATES + 2 * np.sqrt(self.sizes[first] - 1)
        return np.array([first[best], second[best]], np.int64)

    def _pauses(self, first: Ints, second: Ints) -> Floats:
        hours, starts = self.vectors.hours[self.items.indices], self.items.indptr[:-1]
        begins, ends = np.minimum.reduceat(hours, starts), np.maximum.reduceat(hours, starts)
        pauses: Floats = np.maximum(begins[first] - ends[second], begins[second] - ends[first])
        return pauses

    def smaller_first(self, first: Ints, second: Ints) -> tuple[Ints, Ints]:
        swap = self.sizes[first] > self.sizes[second]
        return np.where(swap, second, first), np.where(swap, first, second)

    def mean(self, of_items: Floats | Bools) -> Floats:
        return np.bincount(self.labels, of_items) / self.sizes

    def shares(self, of_items: Ints, chosen: Ints) -> Floats:
        """For each chosen cluster, the share of its items that have each value."""
        width, sizes = int(of_items.max()) + 1, self.sizes[chosen]
        values = of_items[self.items.indices[spans(self.items.indptr[chosen], sizes)]]
        cells = np.repeat(np.arange(len(chosen)), sizes) * width + values
        return np.bincount(cells, minlength=len(chosen) * width).reshape(-1, width) / sizes[:, None]
