"""Groups of items, each as the sum of its items' vectors, and which of them are worth comparing."""

import numpy as np
from scipy.sparse import csr_array

from aggregator.grouping.scoring.bags import Floats, Ints, ranks
from aggregator.grouping.topics.steps import REACH
from aggregator.grouping.topics.vectors import Vectors, without_light

_STRONG = 0.04  # of a cluster's unit vector
_LEAST_ECHO = 0.03
_LEAST_COSINE = 0.04
_CANDIDATES = 3  # for a lone item; a larger cluster has more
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
        self.rows = np.repeat(np.arange(len(self.sizes)), np.diff(self.sums.indptr))
        self.norms: Floats = np.sqrt(np.bincount(self.rows, self.sums.data**2, len(self.sizes))) + 1e-6

    def echoes(self, chosen: Ints) -> csr_array:
        """For each chosen cluster, roughly its cosine with each item that it resembles."""
        units = self.sums[chosen]
        units.data /= np.repeat(self.norms[chosen], np.diff(units.indptr))
        return without_light(without_light(units, _STRONG) @ self.vectors.postings, _LEAST_ECHO)

    def candidates(self, chosen: Ints) -> tuple[Ints, Ints]:
        """Pairs of a chosen cluster and one of its nearest, each once and the smaller first."""
        near = (self.echoes(chosen) @ self.items.T).tocoo()
        first, second, cosines = chosen[near.row], near.col, near.data / self.norms[near.col]
        close = (
            (first != second) & (cosines >= _LEAST_COSINE) & (self._pauses(first, second) <= _LONGEST_PAUSE)
        )
        first, second, cosines = first[close], second[close], cosines[close]
        best = ranks(first, cosines) < _CANDIDATES + 2 * np.sqrt(self.sizes[first] - 1)
        first, second = first[best], second[best]
        cells = np.unique(np.maximum(first, second).astype(np.int64) << 32 | np.minimum(first, second))
        return self.smaller_first(cells >> 32, cells & 0xFFFFFFFF)

    def _pauses(self, first: Ints, second: Ints) -> Floats:
        hours, starts = self.vectors.hours[self.items.indices], self.items.indptr[:-1]
        begins, ends = np.minimum.reduceat(hours, starts), np.maximum.reduceat(hours, starts)
        pauses: Floats = np.maximum(begins[first] - ends[second], begins[second] - ends[first])
        return pauses

    def smaller_first(self, first: Ints, second: Ints) -> tuple[Ints, Ints]:
        swap = self.sizes[first] > self.sizes[second]
        return np.where(swap, second, first), np.where(swap, first, second)

    def mean(self, of_items: Floats | Ints) -> Floats:
        return np.bincount(self.labels, of_items) / self.sizes

    def shares(self, of_items: Ints) -> Floats:
        """For each cluster, the share of its items that have each value."""
        width = int(of_items.max()) + 1
        counts = np.bincount(self.labels * width + of_items, minlength=len(self.sizes) * width)
        return counts.reshape(-1, width) / self.sizes[:, None]
